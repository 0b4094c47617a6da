//! What `diff` prints for people, and what it makes of files that are damaged or saved another way.

use crate::run;

const OLD: &str =
    "{\n\"type\": \"object\",\n\"properties\": {\"rate\": {\"type\": \"integer\", \"maximum\": 100}}\n}\n";

#[test]
fn a_change_is_shown_in_words_with_its_witness() {
    let output = run(OLD, OLD.replace("100", "50"), &[]);
    let expected = "order: changed\n  /rate: the maximum went from 100 to 50 [breaks-records]\n      \
                    was valid, is not: {\"rate\":51}\n";
    assert_eq!((output.status.code(), String::from_utf8_lossy(&output.stdout).as_ref()), (Some(1), expected));
}

#[test]
fn a_byte_order_mark_and_crlf_are_no_change() {
    let output = run(OLD, format!("\u{feff}{}\r\n\r\n", OLD.replace('\n', "\r\n")), &[]);
    assert_eq!((output.status.code(), output.stdout), (Some(0), b"order: no change\n".to_vec()));
}

#[test]
fn a_file_that_is_no_schema_is_named_with_the_cause() {
    for (text, cause) in [
        ("", "JSON"),
        ("<<<<<<< HEAD\n{}", "JSON"),
        ("[1, 2]", "no JSON Schema"),
        (r#"{"invoice_date": "2026-01-01"}"#, "no JSON Schema"),
        (r#"{"type": "object", "properties": {"a": {"type": "text"}}}"#, "#/properties/a/type"),
        (r#"{"type": "object", "properties": {"a": 5}}"#, "#/properties/a"),
        (r#"{"type": "number", "minimum": "0"}"#, "expected a number"),
        (r#"{"type": "number", "multipleOf": 0}"#, "above 0"),
        (r##"{"$ref": "#/$defs/Gone"}"##, "dangling"),
        (r##"{"$ref": "#"}"##, "endless"),
    ] {
        let output = run(OLD, text, &[]);
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(2), "{text}");
        assert!(stderr.contains("order.schema.json") && stderr.contains(cause), "{text}: {stderr}");
    }
}

#[test]
fn a_schemas_text_cannot_steer_the_terminal() {
    let output = run(OLD, OLD.replace("rate", r"\u001b[2J\n"), &[]);
    let stdout = String::from_utf8_lossy(&output.stdout);
    assert!(stdout.contains(r"/\u001b[2J\u000a: the field was added") && !stdout.contains('\u{1b}'), "{stdout}");
}

#[test]
#[cfg(target_os = "linux")]
fn paths_that_double_at_each_level_are_compared_in_bounded_memory() {
    use serde_json::json;

    let folder = tempfile::tempdir().unwrap();
    for leaf in ["string", "number"] {
        let mut levels = json!({"120": {"type": leaf}});
        for level in 0..120 {
            let next = json!({"$ref": format!("#/$defs/{}", level + 1)});
            levels[level.to_string()] = json!({"type": "object", "properties": {"a": next, "b": next}});
        }
        std::fs::write(folder.path().join(leaf), json!({"$ref": "#/$defs/0", "$defs": levels}).to_string()).unwrap();
    }
    let script = r#"ulimit -v 600000 && exec "$0" diff string number"#;
    let mut command = std::process::Command::new("sh");
    let output =
        command.current_dir(&folder).args(["-c", script, env!("CARGO_BIN_EXE_test-cargo-extract")]).output().unwrap();
    assert_eq!(output.status.code(), Some(1), "{}", String::from_utf8_lossy(&output.stderr));
}
