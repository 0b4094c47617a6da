//! The JSON Schema Test Suite, through types that derive `Extract`.
#![cfg(feature = "data")]

mod groups;

use std::collections::BTreeMap;

use extract_core::__private::Json;
use extract_core::Rejection;

/// How a group's schema is declared.
enum Declared {
    /// A field of this JSON type; the function reads `{"v": DATA}`.
    As(&'static str, fn(&str) -> Result<(), Rejection>),
    /// No declaration gives such a schema, for this reason.
    Never(&'static str),
}

fn type_name(data: &Json) -> &'static str {
    match data {
        Json::Null => "null",
        Json::Bool(_) => "boolean",
        Json::Number(_) => "number",
        Json::String(_) => "string",
        Json::Array(_) => "array",
        Json::Object(_) => "object",
    }
}

/// Why a declaration must refuse `data`, which the suite's schema allows; the findings have to bear the reason out.
fn stricter(schema: &Json, declared: &str, data: &Json, rejection: &Rejection) -> Option<&'static str> {
    let only = |codes: &[&str]| rejection.report().findings().iter().all(|finding| codes.contains(&finding.code()));
    let has = |keyword| schema.get(keyword).is_some();
    match data {
        _ if declared != "any" && declared != type_name(data) => {
            (only(&["type"]) && !["type", "enum", "const"].into_iter().any(has)).then_some("a value of another type")
        }
        Json::Object(_) if !has("const") && only(&["missing_key", "unknown_key"]) => Some("an absent or extra key"),
        _ => None,
    }
}

#[test]
fn every_case_that_can_be_declared_gets_the_suites_verdict() {
    let (mut tally, mut faults) = (BTreeMap::<&str, usize>::new(), Vec::new());
    for (file, declarations) in groups::by_file() {
        let path = extract_tests::data(&format!("json-schema-test-suite/draft2020-12/{file}.json"));
        let groups = Json::parse(std::fs::read(path).unwrap()).unwrap();
        assert_eq!(groups.as_array().unwrap().len(), declarations.len(), "{file}");
        for (group, declared) in groups.as_array().unwrap().iter().zip(declarations) {
            for case in group.get("tests").and_then(Json::as_array).unwrap() {
                let (data, valid) = (case.get("data").unwrap(), case.get("valid") == Some(&Json::Bool(true)));
                let outcome = match declared {
                    Declared::Never(reason) => Some(reason),
                    Declared::As(declared, parse) => match parse(&format!(r#"{{"v":{data}}}"#)) {
                        Err(rejection) if valid => stricter(group.get("schema").unwrap(), declared, data, &rejection),
                        verdict => (verdict.is_ok() == valid).then_some("the same verdict"),
                    },
                };
                match outcome {
                    Some(outcome) => *tally.entry(outcome).or_default() += 1,
                    None => faults.push(format!("{file}: {}: {case}", group.get("description").unwrap())),
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    // The figures of docs/agreement.md.
    let expected = [
        ("the same verdict", 817),
        ("a value of another type", 89),
        ("an absent or extra key", 5),
        ("a map: keys that are not declared", 51),
        ("a tuple", 26),
        ("a schema that takes any value or none", 13),
    ];
    assert_eq!(tally, BTreeMap::from(expected));
}
