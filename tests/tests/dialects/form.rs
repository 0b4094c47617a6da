//! How each shape and constraint is spelled.

use extract_core::__private::schema::DIALECTS;
use extract_core::Dialect::{Anthropic, Basic, Full, Gemini, LlamaCpp, OpenAi};
use extract_core::prelude::*;
use serde_json::{Value, json};

use crate::types::*;
use crate::{at, field};

fn keys(object: &Value) -> Vec<&str> {
    let mut keys: Vec<_> = object.as_object().unwrap().keys().map(String::as_str).collect();
    keys.sort_unstable();
    keys
}

#[test]
fn a_small_document_in_full() {
    /// A label.
    #[derive(Extract)]
    #[extract(document = "label")]
    struct Label {
        reasoning: String,
        #[doc = concat!("Net ", "weight.")]
        label: Option<Decimal>,
    }
    let body = concat!(
        r#""description":"A label.","type":"object","properties":{"reasoning":{"type":"string"},"#,
        r#""label":{"description":"Net weight.","type":["number","null"]}},"#,
        r#""required":["reasoning","label"],"additionalProperties":false}"#
    );
    assert_eq!(Label::schema(OpenAi).unwrap().as_str(), format!("{{{body}"));
    let head = r#"{"$schema":"https://json-schema.org/draft/2020-12/schema","title":"label","#;
    assert_eq!(Label::schema(Full).unwrap().as_str(), format!("{head}{body}"));
}

#[test]
fn every_way_of_writing_a_schema_gives_the_same_bytes() {
    for schema in CASES.iter().flat_map(Case::schemas) {
        assert_eq!(serde_json::to_string(&schema).unwrap(), schema.as_str());
        assert_eq!(schema.to_string(), schema.as_str());
        assert_eq!(serde_json::to_string_pretty(&schema).unwrap(), format!("{schema:#}"));
        assert_eq!(schema.to_value(), serde_json::from_str::<Value>(schema.as_str()).unwrap());
    }
}

#[cfg(feature = "serde_json_features")]
#[test]
fn a_value_keeps_the_order_under_preserve_order() {
    let schema = Note::schema(OpenAi).unwrap();
    assert_eq!(schema.to_value().to_string(), schema.as_str());
}

#[test]
fn a_dialect_is_read_from_its_name() {
    for dialect in DIALECTS {
        assert_eq!(dialect.to_string().parse(), Ok(*dialect));
    }
    assert!("gpt".parse::<Dialect>().unwrap_err().to_string().contains("full, openai, anthropic"));
}

#[test]
fn integers_carry_the_bounds_of_their_type() {
    for (dialect, key, expected) in [
        (Full, "count", json!({"type": "integer", "minimum": 0, "maximum": u32::MAX})),
        (Full, "wide", json!({"type": "integer", "minimum": i64::MIN, "maximum": i64::MAX})),
        (Full, "widest", json!({"type": "integer", "minimum": 0})),
        (OpenAi, "wide", json!({"type": "integer"})),
        (LlamaCpp, "count", json!({"type": "integer", "minimum": 0})),
        (Anthropic, "count", json!({"type": "integer", "description": "At least 0."})),
        (Basic, "byte", json!({"type": "integer", "description": "At least 0; at most 255."})),
    ] {
        assert_eq!(field::<Numbers>(dialect, key), expected, "{dialect} {key}");
    }
}

#[test]
fn numeric_constraints_are_kept_loosened_or_restated() {
    let price = "Greater than 0; at most 2 decimal places.";
    let steps = "A multiple of 0.07.";
    for (dialect, key, expected) in [
        (OpenAi, "rank", json!({"type": "integer", "minimum": 1, "exclusiveMaximum": 10})),
        (Gemini, "rank", json!({"type": "integer", "minimum": 1, "maximum": 9})),
        (OpenAi, "price", json!({"type": "number", "exclusiveMinimum": 0, "multipleOf": 0.01})),
        (Gemini, "price", json!({"type": "number", "minimum": 0, "description": price})),
        (LlamaCpp, "price", json!({"type": "number", "description": price})),
        (OpenAi, "fine", json!({"type": "number", "minimum": 0, "description": "At most 100.000000000000000001."})),
        (OpenAi, "steps", json!({"type": "number", "multipleOf": 0.1, "description": steps})),
        (Gemini, "vat", json!({"anyOf": [{"type": "integer", "enum": [0, 7, 19]}, {"type": "null"}]})),
        (Gemini, "signed", json!({"type": "boolean", "description": "Exactly true."})),
    ] {
        assert_eq!(field::<Numbers>(dialect, key), expected, "{dialect} {key}");
    }
    assert!(Numbers::schema(Full).unwrap().as_str().contains(r#""maximum":100.000000000000000001"#));
}

#[test]
fn text_constraints_are_kept_or_restated() {
    let name = "The supplier's name.\n\nAt least 1 character; at most 64 characters.";
    for (dialect, key, expected) in [
        (OpenAi, "name", json!({"type": "string", "description": name})),
        (LlamaCpp, "remarks", json!({"type": ["string", "null"], "description": "At most 5000 characters."})),
        (OpenAi, "email", json!({"type": ["string", "null"], "format": "email"})),
        (Gemini, "email", json!({"type": ["string", "null"], "description": "An email address."})),
        (OpenAi, "site", json!({"type": "string", "description": "A URI with its scheme."})),
        (Anthropic, "site", json!({"type": "string", "format": "uri"})),
        (LlamaCpp, "size", json!({"type": ["string", "null"], "description": r#"One of "3/4\"", "20 mm"."#})),
        (Full, "host", json!({"type": "string"})),
    ] {
        assert_eq!(field::<Texts>(dialect, key), expected, "{dialect} {key}");
    }
    assert_eq!(field::<Texts>(LlamaCpp, "name")["maxLength"], 64);
    assert_eq!(field::<Texts>(LlamaCpp, "number")["description"], "At most 8 characters.");
    assert_eq!(field::<Texts>(Anthropic, "grid")["minItems"], 1);
}

#[test]
fn counts_of_items_that_a_provider_fails_on_are_restated() {
    #[derive(Extract)]
    #[extract(document = "long_lists")]
    struct LongLists {
        #[extract(len = 1..=1900)]
        taken: Vec<bool>,
        #[extract(len = 2..=1998)]
        past: Vec<bool>,
    }
    for (dialect, key, counts, words) in [
        (Gemini, "taken", json!([1, null]), json!("At most 1900 items.")),
        (Gemini, "past", json!([1, null]), json!("At least 2 items; at most 1998 items.")),
        (LlamaCpp, "taken", json!([1, 1900]), json!(null)),
        (LlamaCpp, "past", json!([2, null]), json!("At most 1998 items.")),
        (OpenAi, "past", json!([2, 1998]), json!(null)),
    ] {
        let list = field::<LongLists>(dialect, key);
        assert_eq!((json!([list["minItems"], list["maxItems"]]), &list["description"]), (counts, &words), "{dialect}");
    }
}

#[test]
fn each_reaches_as_deep_as_it_is_nested() {
    let words = json!({"type": "array", "items": {"type": "string", "pattern": "^[a-z]+$"}, "maxItems": 2});
    let grid = json!({"type": ["array", "null"], "items": words, "minItems": 2, "maxItems": 3, "uniqueItems": true});
    assert_eq!(field::<Texts>(Full, "grid"), grid);
}

#[test]
fn a_date_range_has_inclusive_ends() {
    let full =
        json!({"type": "string", "format": "date", "formatMinimum": "2000-01-01", "formatMaximum": "2099-12-31"});
    assert_eq!(field::<Times>(Full, "day"), full);
    let words = "A date as YYYY-MM-DD; on or after 2000-01-01; on or before 2099-12-31.";
    assert_eq!(field::<Times>(Basic, "day"), json!({"type": "string", "description": words}));
    assert_eq!(field::<Times>(Gemini, "period")["description"], "A year and month as YYYY-MM.");
}

#[test]
fn a_fields_constraints_intersect_with_its_newtypes() {
    let words = "The discount.\n\nA percentage.";
    let discount = json!({"description": words, "type": ["number", "null"], "minimum": 0, "exclusiveMaximum": 50});
    assert_eq!(field::<Layers>(Full, "discount"), discount);
    let code =
        json!({"type": "string", "pattern": "^.B", "allOf": [{"pattern": "^[A-Z]+$"}], "minLength": 3, "maxLength": 6});
    assert_eq!(field::<Layers>(Full, "codes")["items"], code);
    assert_eq!(field::<Layers>(OpenAi, "currency"), json!({"type": "string", "enum": ["USD", "EUR"]}));
}

#[test]
fn local_constraints_are_in_the_full_schema_alone() {
    assert_eq!(field::<Layers>(Full, "quantity"), json!({"type": "number", "minimum": 17, "maximum": 731}));
    assert_eq!(field::<Layers>(OpenAi, "quantity"), json!({"type": "number", "minimum": 0, "maximum": 1000}));
    let schemas = DIALECTS[1..].iter().map(|dialect| Layers::schema(*dialect).unwrap().to_string());
    for seen in schemas.chain([Layers::instructions()]) {
        assert!(!seen.contains("hidden") && !seen.contains("17") && !seen.contains("731"), "{seen}");
    }
}

#[test]
fn a_nullable_enum_is_an_any_of_that_keeps_every_description() {
    let expected = json!({
        "description": "The terms.\n\nWho bears the freight.\n\n- EXW: Ex works.",
        "anyOf": [{"type": "string", "enum": ["EXW", "FOB"]}, {"type": "null"}],
    });
    for dialect in DIALECTS {
        assert_eq!(field::<Note>(*dialect, "incoterm"), expected);
    }
}

#[test]
fn a_shared_type_is_a_reference_without_siblings() {
    let party = json!({"$ref": "#/$defs/Party"});
    assert_eq!(field::<Note>(OpenAi, "seller"), json!({"description": "Who sends.", "anyOf": [party]}));
    let buyer = json!({"description": "Who receives.", "anyOf": [party, {"type": "null"}]});
    assert_eq!(field::<Note>(OpenAi, "buyer"), buyer);
    assert_eq!(field::<Note>(OpenAi, "carriers")["items"], party);
    assert_eq!(keys(&at::<Note>(OpenAi, "/$defs")), ["Party"]);
    assert_eq!(field::<Note>(Anthropic, "seller")["description"], "Who sends.\n\nA company.");
    assert_eq!(field::<Note>(Anthropic, "seller")["type"], "object");
}

#[test]
fn flattened_keys_stand_in_place_and_skipped_ones_nowhere() {
    let required = json!(["reasoning", "seller", "buyer", "carriers", "incoterm", "page", "contact"]);
    assert_eq!(at::<Note>(Full, "/required"), required);
    assert_eq!(at::<Note>(Full, "/description"), "A delivery note.\n\nWhat is printed in the footer.");
}

#[test]
fn each_tagging_has_its_form() {
    let branches = |pointer: &str, key: &str| -> Value {
        let all = at::<Unions>(OpenAi, &format!("/properties/{pointer}/anyOf"));
        all.as_array().unwrap().iter().map(|branch| branch[key].clone()).collect()
    };
    assert_eq!(branches("external/items", "required"), json!([null, ["Cash"], ["Card"]]));
    assert_eq!(branches("external/items", "enum")[0], json!(["Free", "Later"]));
    assert_eq!(branches("external/items", "description"), json!(["- Free: Nothing is due.", "Paid at once.", null]));
    let internal = json!([["kind"], ["kind", "name", "city"], ["kind", "initials"]]);
    assert_eq!(branches("internal/anyOf/0", "required"), internal);
    assert_eq!(branches("internal/anyOf/0", "description")[1], "A company signed.\n\nA company.");
    assert_eq!(branches("internal/anyOf/0", "properties")[0]["kind"], json!({"type": "string", "enum": ["Nobody"]}));
    assert_eq!(branches("adjacent/items", "required"), json!([["t"], ["t", "c"], ["t", "c"]]));
    assert_eq!(branches("untagged/items", "type"), json!(["number", null, "object", "null"]));
    assert_eq!(branches("untagged/items", "description"), json!(["An amount.", "Somebody.", null, null]));
}

#[test]
fn namesakes_and_generic_instances_have_definitions_of_their_own() {
    assert_eq!(keys(&at::<Names>(Full, "/$defs")), ["Page_Party", "Page_u16", "Party", "Party_2"]);
    assert_eq!(at::<Names>(Full, "/$defs/Party_2/required"), json!(["seats"]));
    assert_eq!(field::<Names>(Full, "description")["required"], json!(["y"]));
}

#[test]
fn fields_named_as_keywords_survive() {
    let expected = ["$defs", "a/b", "description", "format", "properties", "required", "title", "type"];
    for dialect in DIALECTS {
        assert_eq!(keys(&at::<Names>(*dialect, "/properties")), expected);
    }
}

#[test]
fn a_cycle_goes_through_a_reference() {
    assert_eq!(field::<Outline>(OpenAi, "sections")["items"], json!({"$ref": "#"}));
    let outline = json!({"$ref": "#/$defs/Outline"});
    assert_eq!(field::<Outline>(LlamaCpp, "sections")["items"], outline);
    assert_eq!(at::<Outline>(LlamaCpp, "/$defs/Outline/properties/sections/items"), outline);
    assert_eq!(at::<Parts>(OpenAi, "/$defs/Part/properties/replaces/anyOf/0"), json!({"$ref": "#/$defs/Part"}));
}

#[test]
fn a_cycle_may_close_at_a_newtype_or_an_enum() {
    assert_eq!(keys(&at::<Cycles>(Full, "/$defs")), ["Brackets", "Branch", "Formula"]);
    let twigs = at::<Cycles>(Full, "/$defs/Branch/properties/twigs/anyOf/0");
    assert_eq!(twigs, json!({"type": "array", "items": {"$ref": "#/$defs/Branch"}}));
    assert_eq!(at::<Cycles>(Full, "/$defs/Brackets"), json!({"type": "array", "items": {"$ref": "#/$defs/Brackets"}}));
}
