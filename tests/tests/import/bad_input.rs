//! What is refused, and what is within the limits.

use crate::command::{import, list, run};

fn object(properties: &str) -> String {
    format!(r#"{{"type": "object", "properties": {{{properties}}}}}"#)
}

/// Definitions `D0` to `D{count}`, of which the root is the first and the last is a string.
fn chain(count: usize, definition: impl Fn(&str) -> String) -> String {
    let definitions =
        list(count, |at| format!(r#""D{at}": {}"#, definition(&format!(r##"{{"$ref": "#/$defs/D{}"}}"##, at + 1))));
    format!(r##"{{"$ref": "#/$defs/D0", "$defs": {{{definitions}, "D{count}": {{"type": "string"}}}}}}"##)
}

#[test]
fn a_refusal_names_its_cause_and_prints_no_code() {
    let nested = (0..70).fold(r#"{"type": "string"}"#.to_owned(), |inner, _| object(&format!(r#""a": {inner}"#)));
    let field = |schema: &str| object(&format!(r#""a": {schema}"#));
    for (schema, expected) in [
        (String::new(), "cannot be read as JSON"),
        (r#"{"type": "object","#.to_owned(), "cannot be read as JSON"),
        ("[1]".to_owned(), "#: this is no JSON Schema"),
        (r#"{"total": 12.5, "type": "invoice"}"#.to_owned(), "#: this is no JSON Schema"),
        (r#"{"response_format": {"type": "json_object"}}"#.to_owned(), "#/response_format: this is no JSON Schema"),
        ("{}".to_owned(), "#: the schema says nothing"),
        ("false".to_owned(), "#: the schema allows no value"),
        (field("7"), "#/properties/a: this is no schema"),
        (field(r#"{"type": "strng"}"#), r#"#/properties/a/type: "strng" is no type"#),
        (field(r#"{"anyOf": {}}"#), "#/properties/a/anyOf: expected a list"),
        (field(r#"{"type": "string", "type": "number"}"#), "#/properties/a/type: the key is there twice"),
        (
            field(r#"{"$ref": "https://example.com/a.json"}"#),
            r#"/a/$ref: the reference "https://example.com/a.json" is to another file"#,
        ),
        (field(r#"{"$ref": "address.json#/x"}"#), r#""address.json#/x" is to another file"#),
        (field(r##"{"$ref": "#/$defs/Gone"}"##), r##"#/properties/a/$ref: the reference "#/$defs/Gone" is dangling"##),
        (field(r##"{"$ref": "#/properties/a"}"##), "#/properties/a: the reference is endless"),
        (r##"{"anyOf": [{"$ref": "#"}, {"type": "null"}]}"##.to_owned(), "the reference is endless"),
        (r#"{"$defs": {"A": {"type": "string"}, "B": {"type": "string"}}}"#.to_owned(), "choose one with --name: A, B"),
        (nested, "/properties/a: values nest deeper than the limit of"),
        (chain(45, |next| object(&format!(r#""a": {next}"#))), "deeper than the limit of the compiler"),
        (r#"{"items":"#.repeat(100_000), "deeper than the limit of 256"),
        (chain(5000, |next| next.to_owned()), "more than the limit of 64 references"),
        (chain(5000, |next| object(&format!(r#""a": {next}"#))), "nest deeper than the limit of"),
        (chain(30, |next| format!(r#"{{"anyOf": [{next}, {next}]}}"#)), "once its combinations are multiplied out"),
        (field(&format!(r#"{{"description": "{}"}}"#, "x".repeat(9 << 20))), "larger than the limit of 8 MiB"),
    ] {
        let refused = run(&schema, &[]);
        assert!(
            refused.notices.starts_with("error: ") && refused.notices.contains(expected),
            "{expected}: {}",
            refused.notices
        );
        assert_eq!((refused.status, refused.code.as_str()), (Some(2), ""), "{expected}");
    }
}

#[test]
fn a_name_that_no_document_can_have_is_wrong_use() {
    let refused = run(object(r#""a": {"type": "string"}"#), &["--name", "a\" b"]);
    assert_eq!((refused.status, refused.code.as_str()), (Some(2), ""));
    assert!(refused.notices.contains("ASCII letters, digits"), "{}", refused.notices);
}

#[test]
fn a_file_as_an_editor_saves_it_gives_the_same_code() {
    let schema = "{\n\"properties\": {\"a\": {\"type\": \"string\"}}\n}";
    assert_eq!(import(format!("\u{feff}\r\n{}\r\n", schema.replace('\n', "\r\n")), "a").code, import(schema, "a").code);
    let utf16: Vec<u8> = format!("\u{feff}{schema}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(run(utf16, &[]).notices.contains("save it as UTF-8"));
}

#[test]
fn a_definition_is_converted_once_however_many_paths_lead_to_it() {
    let imported = import(chain(30, |next| object(&format!(r#""a": {next}, "b": {next}"#))), "doubling");
    assert_eq!(imported.code.matches("pub struct").count(), 31);
}

#[test]
fn a_schema_past_the_limits_of_openai_gets_no_providers() {
    let flat = |count| object(&list(count, |at| format!(r#""k{at}": {{"type": "string"}}"#)));
    assert!(!import(flat(5000), "flat").code.contains("providers"));
    let imported = import(flat(5001), "flat");
    assert!(imported.code.contains(r#"#[extract(document = "flat", providers())]"#));
    assert!(imported.notices.contains("has 5001 properties, and the limit of `openai` is 5000"));
}
