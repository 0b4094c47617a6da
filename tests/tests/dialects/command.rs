//! `cargo xtask schema`.

use std::process::Command;

use serde_json::{Value, json};

/// The exit status, standard output and standard error.
fn run(args: &str) -> (i32, String, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_test-xtask")).arg("schema").args(args.split(' ')).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

fn printed(args: &str) -> String {
    let (status, out, err) = run(args);
    assert_eq!((status, err.as_str()), (0, ""));
    out
}

#[test]
fn it_prints_a_bare_schema_in_the_full_dialect_unless_told() {
    let parsed = |args| serde_json::from_str::<Value>(&printed(args)).unwrap();
    assert_eq!(parsed("invoice")["title"], "invoice");
    assert_eq!(parsed("invoice --dialect openai")["properties"]["currency"]["pattern"], "^[A-Z]{3}$");
    assert_eq!(parsed("invoice --dialect basic")["properties"]["currency"].get("pattern"), None);
    assert_eq!(printed("invoice --json").lines().count(), 1);
}

#[test]
fn it_explains_who_enforces_each_constraint() {
    let table = printed("invoice --explain");
    let cells = |start: &str| -> Vec<_> {
        let line = table.lines().find(|line| line.starts_with(start)).unwrap();
        line.split("  ").map(str::trim).filter(|cell| !cell.is_empty()).skip(3).collect()
    };
    assert_eq!(cells("path"), ["openai", "anthropic", "gemini", "llama_cpp", "basic"]);
    assert_eq!(cells("/currency"), ["provider", "provider", "gate 2", "provider", "gate 2"]);
    assert_eq!(cells("/vat_rate"), ["provider", "gate 2", "provider", "gate 2", "gate 2"]);
}

#[test]
fn it_explains_in_json_lines_for_one_dialect() {
    let lines = printed("invoice --explain --dialect anthropic --json");
    let rows: Vec<Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let row = json!({
        "path": "/lines", "keyword": "maxItems", "constraint": "at most 100 items", "local": false,
        "enforced_by": {"anthropic": "gate 2"},
    });
    assert!(rows.contains(&row), "{lines}");
}

#[test]
fn it_prints_the_instructions() {
    assert!(
        printed("invoice --instructions").contains("\n- lines (list of objects, at least 1 item, at most 100 items)")
    );
}

#[test]
fn wrong_use_says_what_there_is() {
    for (args, hint) in [("invoice --dialect gpt", "llama_cpp"), ("invoce", "invoice")] {
        let (status, out, err) = run(args);
        assert!(status == 2 && out.is_empty() && err.contains(hint), "{err}");
    }
}
