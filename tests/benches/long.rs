//! `run` on one long document, a page to a part, against a loopback server that answers at once.
//!
//! `cargo bench -p extract-tests --features engine --bench long`

#[path = "../tests/inbox/ledger.rs"]
#[expect(dead_code, reason = "the benchmark needs the type, its text and its reader")]
mod ledger;

use std::process::{Command, ExitCode};
use std::time::Instant;
use std::{fs, io};

use extract_tests::loopback::{Reply, Server};

const ROWS_A_PAGE: usize = 34;

fn main() -> io::Result<ExitCode> {
    // Each measured run is this program again, so that its memory is its own.
    if std::env::args().nth(1).as_deref() == Some("run") {
        let status = extract_xtask::Xtask::new().run();
        eprint!("{}", extract_tests::peak_memory());
        return Ok(status);
    }
    let server = Server::start(|request| {
        let request = request.json();
        Reply::chat(
            &request["messages"][1]["content"]
                .as_str()
                .and_then(|text| ledger::read(text, ROWS_A_PAGE))
                .unwrap_or_default(),
        )
    });
    let server = server.forgetful();
    println!("pages   rows  median of 5  peak memory");
    for pages in [30, 300] {
        let mut runs = Vec::new();
        for _ in 0..5 {
            let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
            fs::write(folder.path().join("ledger.txt"), ledger::ledger(pages, ROWS_A_PAGE))?;
            let mut run = Command::new(std::env::current_exe()?);
            run.args(["run", "ledger", "ledger.txt", "--part-pages", "1", "--model", "chat:bench", "--base-url"]);
            run.arg(format!("{}/v1", server.url())).current_dir(&folder).env("NO_PROXY", "127.0.0.1");
            let started = Instant::now();
            let output = run.output()?;
            let memory = String::from_utf8_lossy(&output.stderr).into_owned();
            assert!(String::from_utf8_lossy(&output.stdout).contains("\n1 clean"), "{memory}");
            runs.push((started.elapsed(), memory));
        }
        runs.sort();
        let (time, memory) = &runs[2];
        println!("{pages:>5}  {:>5}  {:>8} ms  {memory:>11}", pages * ROWS_A_PAGE, time.as_millis());
    }
    Ok(ExitCode::SUCCESS)
}
