//! PDFs and failed calls, as the commands show them.

use std::fs;
use std::path::Path;
use std::process::Command;

use extract_tests::loopback::{Reply, Server};
use serde_json::{Value, json};

use crate::calling::KEY;
use crate::pdf_writer::{SCAN, pdf, text_at};

/// The exit status, the JSON lines and standard error.
fn xtask(folder: &Path, arguments: &[&str]) -> (i32, Vec<Value>, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_test-xtask"));
    let output = command.args(arguments).arg("--json").env("OPENAI_API_KEY", KEY).current_dir(folder).output().unwrap();
    let lines = str::from_utf8(&output.stdout).unwrap().lines().map(|line| serde_json::from_str(line).unwrap());
    (output.status.code().unwrap(), lines.collect(), String::from_utf8(output.stderr).unwrap())
}

fn receipt(total: f64) -> String {
    json!({"company": null, "date": "2025-03-14", "address": null, "total": total}).to_string()
}

fn printed() -> Vec<u8> {
    pdf(&[&text_at(72, 700, "14 March 2025"), &text_at(72, 700, "Total 8.25")])
}

#[test]
fn validate_grounds_values_in_a_pdf() {
    let folder = tempfile::tempdir().unwrap();
    let cases = [
        (printed(), 8.25, 0, Value::Null),
        (printed(), 8.75, 1, json!("not_in_source")),
        (pdf(&[SCAN]), 8.25, 1, json!("unchecked")),
    ];
    for (source, total, status, code) in cases {
        fs::write(folder.path().join("a.pdf"), source).unwrap();
        fs::write(folder.path().join("a.json"), receipt(total)).unwrap();
        let (found, lines, stderr) = xtask(folder.path(), &["validate", "receipt", "a.json", "--source", "a.pdf"]);
        assert_eq!((found, &lines[0]["findings"][0]["code"]), (status, &code), "{stderr}");
        assert_eq!(stderr.contains("scanned pages (1)"), code == "unchecked");
    }
}

#[test]
fn run_passes_the_reasoning_effort_on_and_stops_if_it_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["a.txt", "b.txt", "c.txt"] {
        fs::write(folder.path().join(name), name).unwrap();
    }
    let server = Server::script([Reply::json(400, json!({"error": {"message": "Unsupported reasoning_effort"}}))]);
    let url = server.url();
    let mut run = vec!["run", "receipt", "a.txt", "b.txt", "c.txt", "--model", "chat:small:cloud", "--base-url", &url];
    run.extend(["--store", "s.db", "--concurrency", "1", "--reasoning-effort", "xhigh"]);
    let (status, _, stderr) = xtask(folder.path(), &run);
    assert_eq!((status, server.count()), (2, 1), "{stderr}");
    assert_eq!(server.received()[0].json()["reasoning_effort"], "xhigh");
    assert!(stderr.contains("this reasoning effort") && stderr.contains("warning: Ollama's cloud"), "{stderr}");
}

#[test]
fn a_bad_file_or_answer_fails_alone_and_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let files: [(_, &[u8]); 5] = [
        ("broken.pdf", &printed()[..900]),
        ("good.pdf", &printed()),
        ("good.pdf.layout.json", b"{"),
        ("refused.md", b"DOCUMENT-MARKER"),
        ("scan.pdf", &pdf(&[SCAN])),
    ];
    fs::create_dir(folder.path().join("in")).unwrap();
    for (name, bytes) in files {
        fs::write(folder.path().join("in").join(name), bytes).unwrap();
    }
    let server = Server::start(|request| match request.body.contains("MARKER") {
        true => Reply::json(200, json!({"choices": [{"message": {"refusal": format!("REPLY-MARKER {KEY}")}}]})),
        false => Reply::chat(&receipt(8.25)),
    });
    let run = ["run", "receipt", "in", "--model", "chat:small", "--base-url", &server.url(), "--store", "s.db"];
    let (status, mut lines, stderr) = xtask(folder.path(), &run);
    lines.sort_by_key(|line| line["input"].to_string());
    let outcomes: Vec<_> = lines.iter().map(|line| line.pointer("/error/code").unwrap_or(&line["outcome"])).collect();
    assert_eq!(outcomes, ["unreadable", "flagged", "refused", "needs_files"], "{stderr}");
    assert_eq!((status, server.count()), (1, 2));
    assert!(stderr.contains("the layout file is not used"), "{stderr}");
    assert!(!format!("{lines:?}{stderr}").contains("MARKER"));
}
