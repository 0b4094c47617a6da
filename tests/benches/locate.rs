//! How long `locate` takes on a source that it has not seen, and how that grows with the rows.

use std::fmt::Write as _;
use std::hint::black_box;
use std::time::{Duration, Instant};

use extract_core::Source;
use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "statement", providers())]
struct Statement {
    lines: Vec<Line>,
}

#[derive(Extract)]
struct Line {
    date: Date,
    description: String,
    quantity: u32,
    amount: Decimal,
}

const ROWS_A_PAGE: usize = 50;

/// A statement's text, and every `step`th of its rows as a value. Rows that are `alike` print the same values.
fn statement(rows: usize, step: usize, alike: bool) -> (String, Statement) {
    let (mut rng, mut text, mut lines) = (fastrand::Rng::with_seed(7), String::new(), Vec::new());
    for row in 0..rows {
        if alike {
            rng.seed(7);
        }
        let date = Date::new(2025, rng.i8(1..=12), rng.i8(1..=28)).unwrap();
        let article = rng.choice(["hex bolt", "flat washer", "lock nut", "hose clamp"]).unwrap();
        let description = format!("Stainless steel {article} M{} part {}", rng.u8(3..20), rng.u32(10_000..99_999));
        let (quantity, amount) = (rng.u32(1..20), Decimal::new(rng.i64(100..999_999), 2));
        let end = if (row + 1) % ROWS_A_PAGE == 0 { '\u{c}' } else { '\n' };
        write!(text, "{}  {description}  {quantity}  € {amount}{end}", date.strftime("%d/%m/%Y")).unwrap();
        lines.extend((row % step == 0).then_some(Line { date, description, quantity, amount }));
    }
    (text, Statement { lines })
}

fn once((text, statement): &(String, Statement)) -> Duration {
    let start = Instant::now();
    let locations = black_box(statement.locate(&Source::new(text)));
    let elapsed = start.elapsed();
    assert_eq!(locations.iter().filter(|location| location.count() > 0).count(), 4 * statement.lines.len());
    elapsed
}

/// The least of several samples of each case, taken in turn: other work on the machine only ever adds time. A sample
/// is the mean of the given number of runs, so that a short case is disturbed as often as a long one.
fn milliseconds<const N: usize>(cases: [((String, Statement), u32); N]) -> [f64; N] {
    let mut least = [f64::MAX; N];
    for _ in 0..20 {
        for (least, (case, runs)) in least.iter_mut().zip(&cases) {
            let mean = (0..*runs).map(|_| once(case)).sum::<Duration>() / *runs;
            *least = least.min(mean.as_secs_f64() * 1e3);
        }
    }
    least
}

fn main() {
    let long = statement(200 * ROWS_A_PAGE, 40, false);
    let kilobytes = long.0.len() / 1000;
    let [time] = milliseconds([(long, 1)]);
    println!("1,000 values in 200 pages ({kilobytes} kB), with the index: {time:.1} ms (target: under 100)");
    for (alike, name) in [(false, "different"), (true, "identical")] {
        let [few, many] =
            milliseconds([(1_000, 10), (10_000, 1)].map(|(rows, runs)| (statement(rows, 1, alike), runs)));
        println!(
            "{name} rows: 1,000 in {few:.1} ms, 10,000 in {many:.1} ms: {:.1} times (target: 11 at most)",
            many / few
        );
    }
}
