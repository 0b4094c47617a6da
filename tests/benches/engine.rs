//! `run` against a loopback server that answers at once: the time a document, and the peak of memory.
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

use extract_tests::loopback::{Reply, Server};

const LINES: usize = 20;

fn main() -> io::Result<ExitCode> {
    // Each measured run is this program again, so that its memory is its own.
    if std::env::args().nth(1).as_deref() == Some("run") {
        let status = extract_xtask::Xtask::new().run();
        eprint!("{}", extract_tests::peak_memory());
        return Ok(status);
    }
    let server = Server::start(|request| Reply::chat(&reply(documents::number_in(&request.body)))).forgetful();
    // The build's own disk: the system's temporary folder may be in memory, where no write is durable.
    let scratch = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    println!("a bill of {LINES} lines and {} bytes", text(0).len());
    println!("one durable write of this disk: {:.2} ms", durable_write(scratch.path())?);
    println!("documents  concurrency  ms a document  peak memory  store");
    for (count, concurrency) in [(1_000, 1), (1_000, 4), (10_000, 4)] {
        let folder = scratch.path().join(format!("{count}-{concurrency}"));
        fs::create_dir_all(folder.join("in"))?;
        (0..count).try_for_each(|number| fs::write(folder.join(format!("in/{number}.txt")), text(number)))?;
        let mut run = Command::new(std::env::current_exe()?);
        run.args(["run", "bill", "in", "--model", "chat:bench", "--base-url", &format!("{}/v1", server.url())]);
        run.args(["--concurrency", &concurrency.to_string()]).current_dir(&folder).env("NO_PROXY", "127.0.0.1");

        let started = Instant::now();
        let output = run.output()?;
        let each = started.elapsed().as_secs_f64() * 1000.0 / count as f64;
        let memory = String::from_utf8_lossy(&output.stderr);
        assert!(String::from_utf8_lossy(&output.stdout).contains(&format!("\n{count} clean")), "{memory}");
        let store = fs::metadata(folder.join("records.db"))?.len() / 1_000_000;
        println!("{count:>9}  {concurrency:>11}  {each:>13.2}  {memory:>11}  {store} MB");
    }
    Ok(ExitCode::SUCCESS)
}

fn text(number: usize) -> String {
    let lines: String = (1..=LINES).map(|line| format!("Hex bolt, zinc plated, size M{line}    {line}.25\n")).collect();
    let terms = "Payment is due within thirty days of the date above, without deduction.\n".repeat(15);
    format!("Bill B{number}X\nDate 13 April 2026\n{lines}Total 215.00\n{terms}")
}

fn reply(number: usize) -> String {
    let lines =
        (1..=LINES).map(|line| format!(r#"{{"item":"Hex bolt, zinc plated, size M{line}","amount":{line}.25}}"#));
    documents::reply(number)
        .replace("9.50", "215.00")
        .replace(documents::LINES, &format!("[{}]", lines.collect::<Vec<_>>().join(",")))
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
