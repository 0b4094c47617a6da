//! `run` against a loopback server that answers at once: the time a document, the peak of memory, and the size of
//! the store.
//!
//! `cargo bench -p extract-tests --features engine --bench engine`

#[path = "../tests/engine/documents.rs"]
#[expect(dead_code, reason = "the benchmark needs one of the types")]
mod documents;

use std::fs::{self, File};
use std::io::{self, Write as _};
use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::Instant;

use extract_core::Decimal;
use extract_core::engine::Engine;
use extract_core::engine::source::Input;
use extract_core::engine::store::Sqlite;
use extract_tests::loopback::{Reply, Server};

fn main() -> io::Result<ExitCode> {
    // Each measured run is this program again, so that its memory is its own.
    if std::env::args().nth(1).as_deref() == Some("run") {
        let status = extract_xtask::Xtask::new().run();
        eprint!("{}", extract_tests::peak_memory());
        return Ok(status);
    }
    // The build's own disk: the system's temporary folder may be in memory, where no write is durable.
    let scratch = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    println!("one durable write of this disk: {:.2} ms", durable_write(scratch.path())?);
    println!("lines  bytes  documents  concurrency  ms a document  peak memory  stored bytes a document");
    for (lines, count, concurrency) in [(20, 1_000, 1), (20, 1_000, 4), (20, 10_000, 4), (2, 1_000, 4), (200, 1_000, 4)]
    {
        let server =
            Server::start(move |request| Reply::chat(&reply(documents::number_in(&request.body), lines))).forgetful();
        let folder = scratch.path().join(format!("{lines}-{count}-{concurrency}"));
        fs::create_dir_all(folder.join("in"))?;
        (0..count).try_for_each(|number| fs::write(folder.join(format!("in/{number}.txt")), text(number, lines)))?;
        let mut run = Command::new(std::env::current_exe()?);
        run.args(["run", "bill", "in", "--model", "chat:bench", "--base-url", &format!("{}/v1", server.url())]);
        run.args(["--concurrency", &concurrency.to_string()]).current_dir(&folder).env("NO_PROXY", "127.0.0.1");

        let started = Instant::now();
        let output = run.output()?;
        let each = started.elapsed().as_secs_f64() * 1000.0 / count as f64;
        let memory = String::from_utf8_lossy(&output.stderr);
        assert!(String::from_utf8_lossy(&output.stdout).contains(&format!("\n{count} clean")), "{memory}");
        let (bytes, stored) = (text(0, lines).len(), fs::metadata(folder.join("records.db"))?.len() as usize / count);
        let ratio = stored as f64 / bytes as f64;
        println!(
            "{lines:>5}  {bytes:>5}  {count:>9}  {concurrency:>11}  {each:>13.2}  {memory:>11}  {stored} ({ratio:.1} times)"
        );
    }
    amendments(&scratch.path().join("long.db"))?;
    Ok(ExitCode::SUCCESS)
}

/// Prints by how much a store's file grows with each amendment of a long record.
#[tokio::main]
async fn amendments(path: &Path) -> io::Result<()> {
    const ROWS: usize = 2000;
    const AMENDMENTS: usize = 100;
    let open = || Engine::<documents::Bill>::new(Sqlite::open(path).unwrap());
    let mut record = open().add("long", Input::text(text(0, ROWS)), "ada", &reply(0, ROWS)).await.unwrap();
    let (before, engine, started) = (fs::metadata(path)?.len(), open(), Instant::now());
    for row in (0..ROWS).step_by(ROWS / AMENDMENTS) {
        let pointer = format!("/lines/{row}/item");
        record = engine.amend("long", record.revision(), "ada", &pointer, "\"Washer\"").await.unwrap();
    }
    let each = started.elapsed().as_secs_f64() * 1000.0 / AMENDMENTS as f64;
    // Closing the store moves its log into its file.
    drop(engine);
    let grown = (fs::metadata(path)?.len() - before) as usize / AMENDMENTS;
    println!("one amendment of a record of {ROWS} rows: {grown} bytes and {each:.0} ms");
    Ok(())
}

fn text(number: usize, count: usize) -> String {
    let line = |line| format!("Hex bolt, zinc plated, size M{line}    {}\n", amount(line));
    let lines: String = (1..=count).map(line).collect();
    let terms = "Payment is due within thirty days of the date above, without deduction.\n".repeat(count.min(15));
    format!("Bill B{number}X\nDate 13 April 2026\n{lines}Total {}\n{terms}", total(count))
}

fn reply(number: usize, count: usize) -> String {
    let line = |line| format!(r#"{{"item":"Hex bolt, zinc plated, size M{line}","amount":{}}}"#, amount(line));
    documents::reply(number)
        .replace("9.50", &total(count).to_string())
        .replace(documents::LINES, &format!("[{}]", Vec::from_iter((1..=count).map(line)).join(",")))
}

fn amount(line: usize) -> Decimal {
    Decimal::new((line as i64 - 1) % 50 * 100 + 125, 2)
}

fn total(count: usize) -> Decimal {
    (1..=count).map(amount).sum()
}

/// The milliseconds that the disk takes to keep one page, which no store can beat.
fn durable_write(folder: &Path) -> io::Result<f64> {
    let (mut file, started) = (File::create(folder.join("probe"))?, Instant::now());
    for _ in 0..200 {
        file.write_all(&[1; 4096])?;
        file.sync_all()?;
    }
    Ok(started.elapsed().as_secs_f64() * 1000.0 / 200.0)
}
