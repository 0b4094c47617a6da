//! Where the tests work: an engine on a script, and a folder with the commands and a model on loopback.

use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use extract_core::engine::model::Scripted;
use extract_core::engine::source::Input;
use extract_core::engine::store::Sqlite;
use extract_core::engine::{Engine, Error, Record, RecordedFinding};
use extract_tests::loopback::{Received, Reply, Server};
use serde_json::Value;

use crate::documents::{Bill, bill, number_in, reply};

pub fn engine(model: &Scripted) -> Engine<Bill> {
    Engine::new(Sqlite::in_memory().unwrap()).with_model(model.clone())
}

pub fn script(replies: &[String]) -> Scripted {
    replies.iter().fold(Scripted::new(), Scripted::reply)
}

/// Extracts bill 1 under the id `a`.
pub async fn extract(engine: &Engine<Bill>) -> Result<Record, Error> {
    engine.extract("a", Input::text(bill(1)), "robot").await
}

pub async fn actions<T: extract_core::Document>(engine: &Engine<T>) -> Vec<&'static str> {
    engine.records().trail(&engine.key("a")).await.unwrap().iter().map(|entry| entry.action().name()).collect()
}

pub fn codes(findings: &[RecordedFinding]) -> Vec<String> {
    findings.iter().map(|finding| format!("{} {}", finding.code(), finding.path())).collect()
}

/// The right answer to a request about a bill.
pub fn read_bill(request: &Received) -> Reply {
    Reply::chat(&reply(number_in(&request.body)))
}

pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(120), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(1));
    }
}

pub struct Desk {
    folder: tempfile::TempDir,
    pub server: Server,
}

pub struct Printed {
    pub out: String,
    pub err: String,
}

impl Printed {
    /// Waits for a command, which must end with `status`.
    #[track_caller]
    pub fn of(child: Child, status: i32) -> Printed {
        let output = child.wait_with_output().unwrap();
        let (out, err) = (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
        assert_eq!(output.status.code(), Some(status), "{out}{err}");
        Printed { out, err }
    }

    pub fn lines(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub fn says(&self, words: &str) -> &Printed {
        assert!(self.out.contains(words) || self.err.contains(words), "no `{words}` in:\n{}{}", self.out, self.err);
        self
    }
}

impl Desk {
    /// A folder whose `in` holds bills 0 to `bills - 1`.
    pub fn new(bills: usize, respond: impl Fn(&Received) -> Reply + Send + Sync + 'static) -> Desk {
        let desk = Desk { folder: tempfile::tempdir().unwrap(), server: Server::start(respond) };
        (0..bills).for_each(|number| desk.write(&format!("in/{number}.txt"), bill(number)));
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    /// Arguments are split at spaces. `run` and `inbox` get the model on loopback.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_test-engine-xtask"));
        command.args(line.split(' ')).current_dir(self.path("")).env("NO_PROXY", "127.0.0.1");
        if line.starts_with("run ") || line.starts_with("inbox ") {
            command.args(["--base-url", &format!("{}/v1", self.server.url())]);
            command.args(if line.contains("--model") { &[][..] } else { &["--model", "chat:test"] });
        }
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    #[track_caller]
    pub fn xtask(&self, status: i32, line: &str) -> Printed {
        Printed::of(self.command(line).spawn().unwrap(), status)
    }

    #[track_caller]
    pub fn records(&self) -> Vec<Value> {
        self.xtask(0, "records --json").lines()
    }

    /// The id of the first record.
    #[track_caller]
    pub fn id(&self) -> String {
        self.records()[0]["id"].as_str().unwrap().to_owned()
    }

    /// Whether any file of the store `name` holds `marker`.
    pub fn stores(&self, name: &str, marker: &str) -> bool {
        extract_tests::store_files::store_holds(&self.path(name), marker)
    }
}
