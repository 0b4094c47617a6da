//! Each kind of change: its path, its words, its classes and its witnesses.

use extract_core::__private::Json;
use serde_json::json;

use crate::{CONSUMERS, RECORDS, diff, has, run};

/// A line of `--json` in short. Each class is followed by its witness.
fn line(change: &str) -> String {
    let change = Json::parse(change).unwrap();
    let class = |class: &str| {
        let witness = change.get("witnesses").unwrap().get(class).map(|witness| format!(" {witness}"));
        format!(" | {}{}", class.trim_start_matches("breaks-"), witness.unwrap_or_default())
    };
    let classes = change.get("classes").and_then(Json::as_array).unwrap().iter().filter_map(Json::as_str);
    let [path, message] = ["path", "message"].map(|key| change.get(key).and_then(Json::as_str).unwrap());
    format!("{path}: {message}{}", classes.map(class).collect::<String>())
}

/// The cases are blocks of lines: a name, the old schema, the new one, and the changes.
#[test]
fn each_change_is_told_by_path_with_its_classes_and_witnesses() {
    let cases = include_str!("cases.txt").replace('\r', "");
    let mut wrong = String::new();
    for case in cases.split("\n\n") {
        let lines: Vec<_> = case.lines().collect();
        let output = run(lines[1], lines[2], &["--json"]);
        let found: Vec<_> = String::from_utf8_lossy(&output.stdout).lines().map(line).collect();
        if found != lines[3..] || !output.stderr.is_empty() {
            wrong += &format!("{}\n{}\n\n", lines[..3].join("\n"), found.join("\n"));
        }
    }
    assert!(wrong.is_empty(), "these cases gave other changes:\n\n{wrong}");
}

#[test]
fn a_type_shared_along_exponentially_many_paths_is_compared_once() {
    let tower = |leaf: &str| {
        let floor = |n: usize| {
            let below = json!({"$ref": format!("#/$defs/{}", n + 1)});
            (n.to_string(), json!({"type": "object", "properties": {"a": below, "b": below}}))
        };
        let floors: serde_json::Map<_, _> = (0..40).map(floor).chain([("40".into(), json!({"type": leaf}))]).collect();
        json!({"$ref": "#/$defs/0", "$defs": floors})
    };
    let changes = diff(tower("integer"), tower("number"));
    assert!(has(&changes, CONSUMERS) && !has(&changes, RECORDS));
    assert!(changes.iter().any(|change| change["message"].as_str().unwrap().contains("more changes than the 1000")));
}

#[test]
fn what_is_too_deep_or_too_branched_to_compare_is_never_called_safe() {
    let chain = |leaf: &str| {
        let link = |n: usize| (n.to_string(), json!({"items": {"$ref": format!("#/$defs/{}", n + 1)}}));
        let links: serde_json::Map<_, _> =
            (0..3000).map(link).chain([("3000".into(), json!({"type": leaf}))]).collect();
        json!({"$ref": "#/$defs/0", "$defs": links})
    };
    let product = |last: usize| {
        let choice = |n| json!({"anyOf": [{"required": [format!("a{n}")]}, {"required": [format!("b{n}")]}]});
        json!({"allOf": (0..30).chain([last]).map(choice).collect::<Vec<_>>()})
    };
    for (old, new) in [(chain("string"), chain("null")), (product(31), product(32))] {
        let changes = diff(old, new);
        assert!(has(&changes, RECORDS) && has(&changes, CONSUMERS), "{changes:?}");
    }
}

#[test]
fn one_change_among_five_thousand_fields_is_found_with_its_witness() {
    let wide = |most: usize| {
        let field = |n| (format!("f{n}"), json!({"type": "integer", "maximum": if n == 4321 { most } else { 9 }}));
        let fields: serde_json::Map<_, _> = (0..5000).map(field).collect();
        json!({"type": "object", "required": fields.keys().collect::<Vec<_>>(), "properties": fields})
    };
    let changes = diff(wide(9), wide(8));
    assert_eq!(changes.len(), 1);
    assert_eq!(changes[0]["witnesses"][RECORDS]["f4321"], 9);
}

#[test]
fn a_variant_added_to_a_long_one_of_breaks_no_record() {
    let union = |count: usize| {
        let variant = |n| json!({"type": "object", "properties": {"kind": {"const": n}}, "required": ["kind"]});
        json!({"oneOf": (0..count).map(variant).collect::<Vec<_>>()})
    };
    let changes = diff(union(150), union(151));
    assert_eq!(changes.len(), 1, "{changes:?}");
    assert_eq!(changes[0]["witnesses"], json!({CONSUMERS: {"kind": 150}}));
}

#[test]
fn a_witness_that_would_be_huge_is_left_out() {
    let lists =
        json!({"type": "array", "minItems": 5000, "uniqueItems": true, "items": {"type": "array", "minItems": 5000}});
    let changes = diff(lists, json!({"type": "string"}));
    assert!(has(&changes, RECORDS));
    assert_eq!(changes[0]["witnesses"], json!({CONSUMERS: "a"}));
}
