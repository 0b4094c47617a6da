//! `diff`, run as a user runs it.

#[cfg(feature = "data")]
mod corpus;
mod files;
mod keywords;
#[cfg(feature = "oracles")]
mod random;
#[cfg(feature = "oracles")]
mod soundness;

use std::process::{Command, Output};

use serde_json::Value;

const RECORDS: &str = "breaks-records";
const CONSUMERS: &str = "breaks-consumers";

fn run(old: impl AsRef<[u8]>, new: impl AsRef<[u8]>, options: &[&str]) -> Output {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("old.json"), old).unwrap();
    std::fs::write(folder.path().join("order.schema.json"), new).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_test-cargo-extract"));
    command.current_dir(&folder).args(["diff", "old.json", "order.schema.json"]).args(options).output().unwrap()
}

/// The lines of `diff --json`, whose status must agree with them.
fn diff(old: impl ToString, new: impl ToString) -> Vec<Value> {
    let (old, new) = (old.to_string(), new.to_string());
    let output = run(&old, &new, &["--json"]);
    let lines = String::from_utf8(output.stdout).unwrap();
    let changes: Vec<Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let breaks = has(&changes, RECORDS) || has(&changes, CONSUMERS);
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(breaks.into()), "{old}\n{new}\n{stderr}");
    changes
}

fn classes(change: &Value) -> Vec<&str> {
    change["classes"].as_array().unwrap().iter().map(|class| class.as_str().unwrap()).collect()
}

fn has(changes: &[Value], class: &str) -> bool {
    changes.iter().any(|change| classes(change).contains(&class))
}
