//! The providers' limits, as `Err` from `schema`, and the count behind them against the schemas' JSON.

use extract_core::__private::schema::{schema, usage};
use extract_core::Dialect::{Anthropic, Basic, Full, Gemini, LlamaCpp, OpenAi};
use extract_core::prelude::*;
use serde_json::Value;

use crate::each_schema;
use crate::types::{CASES, Outline, Parts};

fn error<T: Document>(dialect: Dialect) -> String {
    T::schema(dialect).unwrap_err().to_string()
}

#[derive(Extract)]
struct Four<T> {
    a: T,
    b: T,
    c: T,
    d: T,
}

#[derive(Extract)]
struct In<T> {
    inner: T,
}

macro_rules! document {
    ($type:ident $name:literal { $($field:ident: $shape:ty),* }) => {
        #[derive(Extract)]
        #[extract(document = $name, providers())]
        struct $type { $($field: $shape),* }
    };
}

#[test]
fn anthropic_takes_16_unions_counted_at_each_use() {
    document!(Sixteen "sixteen" { all: Four<Four<Option<bool>>> });
    document!(Seventeen "seventeen" { all: Four<Four<Option<bool>>>, more: Option<Vec<bool>> });
    assert!(Sixteen::schema(Anthropic).is_ok() && Seventeen::schema(OpenAi).is_ok());
    let message = error::<Seventeen>(Anthropic);
    assert!(
        message.starts_with("the document `seventeen` has 17 unions, and the limit of `anthropic` is 16: "),
        "{message}"
    );
    assert_eq!(Seventeen::schema(Anthropic).unwrap_err().dialect(), Anthropic);
}

#[test]
fn depth_is_limited_and_the_error_names_the_field() {
    type Five<T> = In<In<In<In<In<T>>>>>;
    document!(Ten "ten" { top: Five<In<In<Option<In<bool>>>>> });
    document!(Eleven "eleven" { top: Five<Five<bool>> });
    assert!(Ten::schema(OpenAi).is_ok() && Eleven::schema(Gemini).is_ok());
    assert!(
        error::<Eleven>(OpenAi).contains("11 levels of nesting at the field `inner`, and the limit of `openai` is 10")
    );
    assert!(error::<Ten>(Basic).contains("10 levels of nesting at the field `inner`, and the limit of `basic` is 5"));
}

#[test]
fn recursion_is_refused_where_the_provider_has_none() {
    assert!(error::<Outline>(Anthropic).contains("recursion at the field `sections`, and `anthropic` takes none"));
    assert!(error::<Parts>(Gemini).contains("recursion at the field `replaces`"));
}

#[test]
fn openai_refuses_an_object_without_keys() {
    #[derive(Extract)]
    struct Nothing {}
    document!(Hollow "hollow" { nothing: Nothing });
    assert!(error::<Hollow>(OpenAi).contains("an object with no keys in `Nothing`"));
    assert!([Full, Anthropic, Gemini, LlamaCpp].into_iter().all(|dialect| Hollow::schema(dialect).is_ok()));
}

#[test]
fn the_count_from_the_shape_is_that_of_the_json() {
    let examples = extract_core::__private::documents().into_iter().map(|document| document.root);
    let mut counted = 0;
    for root in examples {
        let Ok(json) = schema(root, OpenAi).map(|schema| schema.to_value()) else { continue };
        let (mut properties, mut depth, mut values, mut characters) = (0, 0, 0, 0);
        each_schema(&json, 0, &mut |node, level| {
            let keys = |of: &str| node[of].as_object().into_iter().flat_map(|map| map.keys().map(String::as_str));
            let set = || node["enum"].as_array().into_iter().flatten();
            (properties, values) = (properties + keys("properties").count(), values + set().count());
            let names = keys("properties").chain(keys("$defs")).chain(set().filter_map(Value::as_str));
            characters += names.map(|name| name.chars().count()).sum::<usize>();
            depth = depth.max(level);
        });
        let usage = usage(root);
        assert_eq!((usage.properties, usage.depth, usage.enum_values), (properties, depth, values), "{}", root.name);
        // The name of a generic instance is counted generously.
        let generic = json["$defs"].as_object().is_some_and(|defs| defs.keys().any(|name| name.contains('_')));
        assert!(usage.characters == characters || (generic && usage.characters > characters), "{}", root.name);
        counted += 1;
    }
    assert!(counted >= CASES.len());
}

#[test]
fn the_count_of_unions_is_that_of_the_json() {
    fn unions(schema: &Value, root: &Value) -> usize {
        let mut count = 0;
        each_schema(schema, 0, &mut |node, _| {
            count += usize::from(node.get("anyOf").is_some() || node["type"].is_array());
            count += node["$ref"].as_str().map_or(0, |to| unions(root.pointer(&to[1..]).unwrap(), root));
        });
        count
    }
    for case in CASES.iter().filter(|case| case.root.providers.contains(&Anthropic)) {
        let root = schema(case.root, Anthropic).unwrap().to_value();
        let mut body = root.clone();
        body.as_object_mut().unwrap().remove("$defs");
        assert_eq!(usage(case.root).unions, unions(&body, &root), "{}", case.root.name);
    }
}

#[test]
fn a_type_is_checked_once_however_many_paths_lead_to_it() {
    type Four4<T> = Four<Box<Four<Box<Four<Box<Four<Box<T>>>>>>>>;
    // 4^9 paths: constant code that followed each would take minutes.
    document!(Shared "shared" { all: Four<Box<Four4<Four4<bool>>>> });
    assert_eq!(usage(Shared::__ROOT).properties, 1 + 9 * 4);
}
