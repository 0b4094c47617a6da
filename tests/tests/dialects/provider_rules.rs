//! What each provider publishes about the schemas that it takes, checked on every schema's JSON. No oracle has these.

use extract_core::Dialect;
use serde_json::{Value, json};

use crate::each_schema;
use crate::types::{CASES, Case};

const EVERYWHERE: &str = "type description properties required additionalProperties items enum anyOf $ref $defs";

/// The further keywords, and the formats.
fn allowed(dialect: Dialect) -> (&'static str, &'static str) {
    match dialect {
        Dialect::OpenAi => (
            "pattern format minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minItems maxItems",
            "date-time time date duration email hostname ipv4 ipv6 uuid",
        ),
        Dialect::Anthropic => {
            ("pattern format minItems", "date-time time date duration email hostname ipv4 ipv6 uuid uri")
        }
        Dialect::Gemini => ("format minimum maximum minItems", "date-time date time"),
        Dialect::LlamaCpp => {
            ("pattern format minimum maximum minItems maxItems minLength maxLength", "date time date-time uuid")
        }
        _ => ("", ""),
    }
}

fn for_each_provider_schema(mut check: impl FnMut(Dialect, &Value, &Value)) {
    for schema in CASES.iter().flat_map(Case::schemas).filter(|schema| schema.dialect() != Dialect::Full) {
        let root = schema.to_value();
        assert_eq!(root["type"], "object");
        each_schema(&root, 0, &mut |node, _| check(schema.dialect(), node, &root));
    }
}

#[test]
fn only_keywords_and_formats_that_the_provider_takes_appear() {
    for_each_provider_schema(|dialect, node, _| {
        let (keywords, formats) = allowed(dialect);
        for key in node.as_object().unwrap().keys() {
            assert!(EVERYWHERE.split(' ').chain(keywords.split(' ')).any(|it| it == key), "{dialect}: {node}");
        }
        if let Some(format) = node["format"].as_str() {
            assert!(formats.split(' ').any(|it| it == format), "{dialect}: {node}");
        }
    });
}

#[test]
fn objects_are_closed_and_require_every_key() {
    for_each_provider_schema(|dialect, node, _| {
        let Some(properties) = node["properties"].as_object() else {
            return assert!(node["type"] != "object" || dialect == Dialect::LlamaCpp, "{dialect}: {node}");
        };
        assert_eq!(node["additionalProperties"], false);
        assert_eq!(node["required"].as_array().unwrap().len(), properties.len());
        assert!(properties.keys().all(|key| node["required"].as_array().unwrap().contains(&json!(key))));
    });
}

#[test]
fn references_resolve_and_stand_alone_and_an_enum_has_one_type() {
    for_each_provider_schema(|dialect, node, root| {
        let keys = node.as_object().unwrap();
        if let Some(reference) = node["$ref"].as_str() {
            assert!(keys.len() == 1 && root.pointer(&reference[1..]).is_some(), "{dialect}: {node}");
        }
        assert!(!keys.contains_key("anyOf") || keys.keys().all(|key| key == "anyOf" || key == "description"), "{node}");
        assert!(!keys.contains_key("enum") || node["type"].is_string(), "{dialect}: {node}");
    });
}

#[test]
fn nothing_that_harms_llama_cpp_or_that_anthropic_refuses_appears() {
    for_each_provider_schema(|dialect, node, _| {
        let pattern = node["pattern"].as_str().unwrap_or("^$");
        if dialect == Dialect::Anthropic {
            assert!(node["minItems"].as_u64().unwrap_or(0) <= 1 && !pattern.contains(r"\b"), "{node}");
        }
        if dialect == Dialect::LlamaCpp {
            assert!(pattern.starts_with('^') && pattern.ends_with('$'), "{node}");
            assert!([r"\d", r"\w", r"\s", r"\b", r"\/", "(?"].iter().all(|it| !pattern.contains(it)), "{node}");
            assert!(node["maxLength"].as_u64().unwrap_or(0) < 2000 && node["$ref"] != "#", "{node}");
            assert!(!node["enum"].to_string().contains('\\') && !node["required"].to_string().contains('\\'), "{node}");
            assert!(node.get("minimum").is_none() || node["type"].to_string().contains("integer"), "{node}");
        }
    });
}
