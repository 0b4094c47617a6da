//! Replays a recorded session in a copy of the folder `files`. The first character of a line says what it is:
//!
//! | Start | The line is |
//! |---|---|
//! | `@ store` | an order to restore the release's store as `records.db` |
//! | `<` | a reply that the model gives during the next command |
//! | `$` | a shell command, which has `xtask`, `extract`, and in `$MODEL` the options for a model on loopback |
//! | `?` | the status that the command ended with |
//! | `>` | a line that it printed, if it was asked for JSON or CSV |
//! | `#` | a comment |

use std::collections::VecDeque;
use std::path::Path;
use std::process::{Command, Output};
use std::sync::{Arc, Mutex};

use extract_tests::loopback::{Reply, Server};
use extract_tests::repo;

use crate::output;

const PRELUDE: &str = r#"xtask() { "$XTASK" "$@"; }; extract() { "$CARGO_EXTRACT" extract "$@"; }; "#;

/// What a release recorded, and today's commands on its types.
pub struct Release {
    folder: &'static str,
    xtask: &'static str,
}

pub const FIRST: Release = Release { folder: "tests/release", xtask: env!("CARGO_BIN_EXE_test-release-xtask") };
pub const SECOND: Release = Release { folder: "tests/release2", xtask: env!("CARGO_BIN_EXE_test-release2-xtask") };

pub fn recorded(release: &Release, file: &str) -> String {
    std::fs::read_to_string(repo(release.folder).join(file)).unwrap()
}

/// The first release's store is kept as SQL. Later ones are kept as files, as their search index cannot be dumped.
fn restore(release: &Release, path: &Path) {
    match std::fs::read(repo(release.folder).join("store.db")) {
        Ok(bytes) => std::fs::write(path, bytes).unwrap(),
        Err(_) => rusqlite::Connection::open(path).unwrap().execute_batch(&recorded(release, "store.sql")).unwrap(),
    }
}

/// Fails at the first command whose outcome a script written against the release would not expect.
pub fn replay(release: &Release, name: &str) {
    let folder = tempfile::tempdir().unwrap();
    let copied = Command::new("cp").arg("-R").arg(repo(release.folder).join("files/.")).arg(folder.path()).status();
    assert!(copied.unwrap().success());

    let replies = Arc::new(Mutex::new(VecDeque::<Reply>::new()));
    let waiting = Arc::clone(&replies);
    let model = Server::start(move |_| waiting.lock().unwrap().pop_front().unwrap_or(Reply::json(400, "{}")));
    let run = |command: &str| {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("{PRELUDE}{command}")]).current_dir(folder.path());
        shell.env("XTASK", release.xtask);
        shell.env("CARGO_EXTRACT", env!("CARGO_BIN_EXE_test-cargo-extract"));
        shell.env("MODEL", format!("--model chat:test --base-url {}/v1", model.url())).env("NO_PROXY", "127.0.0.1");
        shell.output().unwrap()
    };

    let session = recorded(release, &format!("sessions/{name}.txt"));
    let mut lines = session.lines().zip(1..).peekable();
    while let Some((line, number)) = lines.next() {
        match line.split_once(' ') {
            Some(("@", "store")) => restore(release, &folder.path().join("records.db")),
            Some(("<", reply)) => replies.lock().unwrap().push_back(Reply::chat(reply)),
            Some(("$", command)) => {
                let status = lines.next().and_then(|(line, _)| line.strip_prefix("? ")?.parse().ok()).unwrap();
                let printed = std::iter::from_fn(|| Some(&lines.next_if(|(line, _)| line.starts_with("> "))?.0[2..]));
                let place = format!("{}/sessions/{name}.txt:{number}: {command}", release.folder);
                compare(&place, &run(command), status, &printed.collect::<Vec<_>>());
                assert!(replies.lock().unwrap().is_empty(), "{place}\nthe model was asked less often than before");
            }
            _ => assert!(line.is_empty() || line.starts_with('#'), "sessions/{name}.txt:{number} has no meaning"),
        }
    }
}

fn compare(place: &str, today: &Output, status: i32, printed: &[&str]) {
    let (out, err) = (String::from_utf8_lossy(&today.stdout), String::from_utf8_lossy(&today.stderr));
    assert_eq!(today.status.code(), Some(status), "{place}\n{out}{err}");
    if place.contains("--help") || !(place.contains(" --json") || place.contains(" --csv")) {
        return;
    }
    assert_eq!(out.lines().count(), printed.len(), "{place}\nprinted another number of lines:\n{out}");
    for (number, (released, today)) in (1..).zip(printed.iter().zip(out.lines())) {
        let kept = if place.contains(" --csv") { output::keeps_row } else { output::keeps_json };
        kept(released, today).unwrap_or_else(|fault| panic!("{place}\nline {number}: {fault}"));
    }
}
