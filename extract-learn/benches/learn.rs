//! How long it takes to learn from 10,000 pages of 50 rows and to score one, beside the time to read a page at all.

#[path = "../tests/reader/claims.rs"]
mod claims;

use std::hint::black_box;
use std::time::{Duration, Instant};

use claims::Claim;
use extract_learn::{Error, Learner};

const ITEMS: usize = 41;

fn median(work: impl Fn(&Claim)) -> Duration {
    let once = |seed| {
        let (claim, start) = (Claim::new(seed, ITEMS), Instant::now());
        work(&claim);
        start.elapsed()
    };
    let mut times: Vec<_> = (20_000..21_000).map(once).collect();
    times.sort();
    times[times.len() / 2]
}

/// The most memory that this process has held, in the words of Linux.
fn peak_memory() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("unknown").trim().to_owned()
}

fn main() -> Result<(), Error> {
    println!("reading a page's words: {:?}", median(|claim| drop(black_box(claim.source().transcript()))));
    let all = ["/loss", "/sums/payable", "/holder", "/reference"];
    for fields in [&all[..2], &all] {
        let learner = Learner::new("claim", 1).with_fields(fields.iter().copied()).with_max_wrong("1%".parse()?);
        let examples: Vec<_> = (0..10_000).map(|seed| Claim::new(seed, ITEMS).example()).collect();
        let start = Instant::now();
        let reader = learner.learn(examples)?;
        let (elapsed, bytes) = (start.elapsed(), reader.to_json().len());
        println!("{fields:?}\n  learning and certifying: {elapsed:?}, peak {}, file {bytes} bytes", peak_memory());
        println!(
            "  scoring a page: {:?}",
            median(|claim| drop(black_box(reader.score(&claim.source(), &claim.right))))
        );
    }
    Ok(())
}
