//! Runs `cargo extract import` as a user does.

use std::io::Write;
use std::process::{Command, Stdio};

pub struct Imported {
    pub status: Option<i32>,
    pub code: String,
    pub notices: String,
}

/// Imports these bytes from standard input.
pub fn run(schema: impl AsRef<[u8]>, arguments: &[&str]) -> Imported {
    let mut child = Command::new(env!("CARGO_BIN_EXE_test-cargo-extract"))
        .args(["import", "-"])
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // A refusal may come before all the input is read.
    child.stdin.take().unwrap().write_all(schema.as_ref()).ok();
    let output = child.wait_with_output().unwrap();
    let [code, notices] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Imported { status: output.status.code(), code, notices }
}

/// As [`run`], for a schema that must import.
pub fn import(schema: impl AsRef<[u8]>, name: &str) -> Imported {
    let imported = run(schema, &["--name", name]);
    assert_eq!(imported.status, Some(0), "{name}: {}", imported.notices);
    imported
}

/// The schemas of a file in `schemas/`, by name.
pub fn corpus(file: &str) -> Vec<(String, String)> {
    let text = std::fs::read(extract_tests::repo(&format!("tests/tests/import/schemas/{file}.json"))).unwrap();
    let schemas = extract_core::__private::Json::parse(text).unwrap();
    schemas.as_object().unwrap().iter().map(|(name, schema)| (name.clone(), schema.to_string())).collect()
}

pub fn list(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(",")
}
