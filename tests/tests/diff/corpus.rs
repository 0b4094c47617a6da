//! Public data: the fixtures of Sentry's json-schema-diff, and schemas that people wrote for documents.

use serde_json::Value;

use crate::{RECORDS, diff, has};

/// Marked breaking, though the new schema accepts all that the old one did.
const HARMLESS: &[(&str, &str)] = &[
    ("any_of/objects_3", "the boolean branch goes, but a branch with no `type` takes every boolean"),
    ("range/redundant_minimum_3", "the lower end goes from 1 to above 0.4"),
];

/// Not marked breaking, and yet `breaks-records`.
const STRICTER: &[(&str, &str)] = &[];

#[test]
fn every_breaking_pair_breaks_records_or_is_explained() {
    let pairs = std::fs::read_to_string(extract_tests::data("schema-diff/pairs.jsonl")).unwrap();
    let (mut breaking, mut caught, mut witnessed, mut differing) = (0, 0, 0, Vec::new());
    for pair in pairs.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let changes = diff(&pair["lhs"], &pair["rhs"]);
        let (marked, found) = (pair["breaking"] == true, has(&changes, RECORDS));
        breaking += usize::from(marked);
        caught += usize::from(marked && found);
        witnessed += usize::from(marked && changes.iter().any(|change| change["witnesses"].get(RECORDS).is_some()));
        if marked != found {
            differing.push((marked, pair["name"].as_str().unwrap().to_owned()));
        }
    }
    println!("{breaking} pairs are marked breaking; {caught} are breaks-records, {witnessed} with a witness");
    for (marked, explained) in [(true, HARMLESS), (false, STRICTER)] {
        let names: Vec<_> = differing.iter().filter(|pair| pair.0 == marked).map(|pair| &pair.1).collect();
        assert_eq!(names, explained.iter().map(|(name, _)| name).collect::<Vec<_>>());
    }
}

/// People's own schemas: one that gains a description breaks nothing, and one that is narrowed shows it.
#[test]
fn real_schemas_raise_no_false_alarm_and_yield_witnesses() {
    let schemas = std::fs::read_to_string(extract_tests::data("document-schemas/schemas.jsonl")).unwrap();
    let (mut compared, mut witnessed, mut refused) = (0, 0, 0);
    for entry in schemas.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let old = &entry["schema"];
        if !old["properties"].is_object() || !crate::run(old.to_string(), old.to_string(), &[]).status.success() {
            refused += 1;
            continue;
        }
        let mut new = old.clone();
        new["description"] = "Reworded.".into();
        let changes = diff(old, &new);
        assert!(changes.len() == 1 && has(&changes, "prompt"), "{old}\n{changes:?}");
        new["maxProperties"] = 0.into();
        let changes = diff(old, &new);
        assert!(has(&changes, RECORDS), "{old}");
        compared += 1;
        witnessed += usize::from(changes.iter().any(|change| change["witnesses"].get(RECORDS).is_some()));
    }
    println!("{compared} real schemas compared, {witnessed} with a witness; {refused} wrapped or refused");
    assert!(compared > refused && witnessed > 0);
}
