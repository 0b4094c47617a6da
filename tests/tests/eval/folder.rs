//! A scratch folder with a small set, and the command run in it.

use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

pub struct Folder(pub TempDir);

pub const TEXT: &str = "Corner Cafe\n03/04/2025\nTotal 9.00\nCash 10.00";

pub fn reply(date: &str, total: f64) -> Value {
    json!({"company": "CORNER  CAFE", "date": date, "address": null, "total": total})
}

pub fn case(name: &str) -> Value {
    json!({"name": name, "text": TEXT, "expected": {"company": "Corner Cafe", "date": "2025-04-03", "total": 9}})
}

impl Folder {
    /// `set.jsonl` has a receipt under each of the names.
    pub fn with_set(names: &[&str]) -> Folder {
        let folder = Folder(TempDir::new().unwrap());
        folder.write_lines("set.jsonl", names.iter().map(|name| case(name)));
        folder
    }

    pub fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.0.path().join(file), content).unwrap();
    }

    pub fn write_lines(&self, file: &str, lines: impl IntoIterator<Item = Value>) {
        self.write(file, lines.into_iter().map(|line| format!("{line}\n")).collect::<String>());
    }

    pub fn write_replies(&self, file: &str, replies: &[(&str, Value)]) {
        self.write_lines(file, replies.iter().map(|(name, reply)| json!({"name": name, "reply": reply})));
    }

    /// The exit status, and the output followed by the errors. `args` is split at spaces.
    pub fn eval(&self, args: &str) -> (i32, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_test-xtask"));
        let output = command.current_dir(self.0.path()).arg("eval").args(args.split(' ')).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    }

    #[track_caller]
    pub fn figures(&self, args: &str) -> Value {
        let (status, output) = self.eval(&format!("{args} --json"));
        assert_eq!(status, 0, "{output}");
        serde_json::from_str(output.lines().next().unwrap()).unwrap()
    }
}

/// Documents: accepted and wrong, accepted, stopped and wrong, stopped and right.
pub fn headline(figures: &Value) -> [u64; 4] {
    ["accepted_wrong", "accepted", "stopped_wrong", "stopped_right"].map(|key| figures[key].as_u64().unwrap())
}

/// A field's values: right, caught, warned, missed, and right ones flagged.
#[track_caller]
pub fn field(figures: &Value, name: &str) -> [u64; 5] {
    let field = figures["fields"].as_array().unwrap().iter().find(|field| field["field"] == name).unwrap();
    ["right", "caught", "warned", "missed", "right_flagged"].map(|key| field[key].as_u64().unwrap())
}
