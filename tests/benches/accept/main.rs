//! `accept` beside its peers, in one run: `cargo bench -p extract-tests --features peers --bench accept`.
//!
//! The contenders take turns, and each figure is the least of its many short samples, so a busy machine favours none.

mod documents;
mod floats;
mod replies;

use std::hint::black_box;
use std::io::Write as _;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use extract_core::{Dialect, Document};
use serde::de::DeserializeOwned;
use serde_json::Value;

const PEERS: [&str; 4] =
    ["serde_json + garde", "Value + jsonschema", "serde_json, Decimal, no checks", "serde_json, f64, no checks"];

fn main() {
    println!("| Reply | Bytes | accept | {} | pydantic |", PEERS.join(" | "));
    println!("|---|---|---|---|---|---|---|---|");
    for valid in [true, false] {
        compare::<documents::Receipt, floats::Receipt>("receipt", &replies::receipt(valid), valid);
        compare::<documents::Invoice, floats::Invoice>("invoice", &replies::invoice(20, valid), valid);
        compare::<documents::Statement, floats::Statement>("statement", &replies::statement(2000, valid), valid);
    }
    println!("\n| Ten times the rows, from 2,000 | Time |\n|---|---|");
    grow("valid, with `unique` in gates 2 and 3", |rows| replies::references(rows, "\""));
    grow("every row of the wrong type", |rows| replies::references(rows, ""));
    grow("every row breaks a rule", |rows| replies::references(rows, "\"").replace("\"amount\": 1", "\"amount\": 0"));
}

fn compare<T, Floats>(name: &str, reply: &str, valid: bool)
where
    T: Document<Context = ()> + DeserializeOwned + garde::Validate<Context = ()>,
    Floats: DeserializeOwned,
{
    let schema = serde_json::from_str(T::schema(Dialect::Full).unwrap().as_str()).unwrap();
    let validator = jsonschema::options().should_validate_formats(true).build(&schema).unwrap();
    let contenders: [&dyn Fn(&str) -> bool; 5] = [
        &|reply| black_box(T::gate(&()).accept(reply)).is_ok(),
        &|reply| black_box(serde_json::from_str::<T>(reply)).is_ok_and(|value| black_box(value.validate()).is_ok()),
        &|reply| {
            serde_json::from_str::<Value>(reply)
                .is_ok_and(|value| validator.is_valid(&value) || validator.iter_errors(&value).count() == 0)
        },
        &|reply| black_box(serde_json::from_str::<T>(reply)).is_ok(),
        &|reply| black_box(serde_json::from_str::<Floats>(reply)).is_ok(),
    ];
    assert_eq!(contenders.map(|contender| contender(reply)), [valid, valid, valid, true, true], "{name}");
    let [ours, peers @ ..] = least_micros(contenders.map(|contender| (contender, reply)));
    let cell = |micros: f64| format!("{micros:.2} µs ({:.2}x)", micros / ours);
    let pydantic = pydantic(name, reply, valid).map_or_else(|| "not installed".to_owned(), cell);
    let kind = if valid { "valid" } else { "invalid" };
    println!("| {name}, {kind} | {} | {ours:.2} µs | {} | {pydantic} |", reply.len(), peers.map(cell).join(" | "));
}

fn grow(name: &str, reply: impl Fn(usize) -> String) {
    let accept: &dyn Fn(&str) -> bool = &|reply| black_box(documents::References::accept(reply)).is_ok();
    let replies = [reply(2000), reply(20_000)];
    let [short, long] = least_micros(replies.each_ref().map(|reply| (accept, reply.as_str())));
    println!("| {name} | {:.1}x |", long / short);
}

type Contender<'a> = (&'a dyn Fn(&str) -> bool, &'a str);

fn least_micros<const N: usize>(contenders: [Contender<'_>; N]) -> [f64; N] {
    let (mut least, start) = ([f64::INFINITY; N], Instant::now());
    while start.elapsed() < Duration::from_secs(2) {
        for ((run, reply), least) in contenders.iter().zip(&mut least) {
            let (repeats, sample) = ((40_000 / reply.len()).max(1), Instant::now());
            (0..repeats).for_each(|_| _ = black_box(run(black_box(reply))));
            *least = least.min(sample.elapsed().as_secs_f64() * 1e6 / repeats as f64);
        }
    }
    least
}

/// pydantic's time, if `python3` has it.
fn pydantic(name: &str, reply: &str, valid: bool) -> Option<f64> {
    let mut command = Command::new("python3");
    command.args(["-c", include_str!("peer.py"), name, &valid.to_string()]);
    let mut python = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().ok()?;
    python.stdin.take()?.write_all(reply.as_bytes()).ok()?;
    String::from_utf8(python.wait_with_output().ok()?.stdout).ok()?.trim().parse().ok()
}
