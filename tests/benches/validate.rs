//! `validate --json` on a million lines, of which every tenth is wrong: the time, and the peak of memory.
//!
//! `cargo bench -p extract-tests --bench validate`

use std::fs::{self, File};
use std::io::{self, BufRead as _, BufReader, BufWriter, Write as _};
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

use extract_examples as _;

fn main() -> io::Result<ExitCode> {
    // The measured run is this program again, so that its memory is its own.
    if std::env::args().nth(1).as_deref() == Some("validate") {
        let status = extract_xtask::Xtask::new().run();
        eprint!("{}", extract_tests::peak_memory());
        return Ok(status);
    }
    let sample = |name: &str| fs::read_to_string(extract_tests::repo(&format!("examples/samples/invoice/{name}.json")));
    let [right, wrong] =
        [sample("right")?, sample("wrong")?].map(|text| text.lines().map(str::trim).collect::<String>());
    let scratch = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    let path = scratch.path().join("invoices.jsonl");
    println!("| Lines | File | Time | Peak memory |\n|---|---|---|---|");
    for count in [100_000, 1_000_000] {
        let mut file = BufWriter::new(File::create(&path)?);
        (1..=count).try_for_each(|line| writeln!(file, "{}", if line % 10 == 0 { &wrong } else { &right }))?;
        let megabytes = file.into_inner()?.metadata()?.len() / 1_000_000;

        let mut command = Command::new(std::env::current_exe()?);
        command.args(["validate", "invoice", "invoices.jsonl", "--json"]).current_dir(&scratch);
        let (started, mut run) = (Instant::now(), command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?);
        let mut answered = 0;
        for line in run.stdout.take().into_iter().flat_map(|out| BufReader::new(out).lines()) {
            answered += 1;
            let expected = format!(r#"{{"input":"invoices.jsonl:{answered}","accepted":{}"#, answered % 10 != 0);
            assert!(line?.starts_with(&expected), "line {answered} is out of order, or has the wrong verdict");
        }
        assert_eq!(answered, count);
        let memory = String::from_utf8_lossy(&run.wait_with_output()?.stderr).into_owned();
        println!("| {count} | {megabytes} MB | {:.1} s | {memory} |", started.elapsed().as_secs_f64());
    }
    Ok(ExitCode::SUCCESS)
}
