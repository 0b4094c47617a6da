//! Schemas in each dialect: their form, the providers' rules and limits, and proof against other people's validators.

// The types here are declared for their schemas, and their fields are never read.
#![allow(dead_code)]

#[cfg(feature = "projects")]
mod build;
mod command;
mod enforcement;
mod form;
mod guide;
#[cfg(feature = "integrations")]
mod json_schema;
mod limits;
mod narrowing;
mod ollama;
#[cfg(feature = "oracles")]
mod oracles;
mod provider_rules;
mod snapshot;
mod types;

use extract_core::{Dialect, Document};
use serde_json::Value;

/// The part of a document's schema at a JSON Pointer.
#[track_caller]
fn at<T: Document>(dialect: Dialect, pointer: &str) -> Value {
    let schema = T::schema(dialect).unwrap().to_value();
    schema.pointer(pointer).unwrap_or_else(|| panic!("no {pointer} in {schema:#}")).clone()
}

/// The schema of one of a document's own fields.
#[track_caller]
fn field<T: Document>(dialect: Dialect, key: &str) -> Value {
    at::<T>(dialect, &format!("/properties/{key}"))
}

/// Calls `visit` on a schema and each schema inside it, with the depth that OpenAI's Java SDK gives it.
fn each_schema(schema: &Value, depth: usize, visit: &mut impl FnMut(&Value, usize)) {
    visit(schema, depth);
    let named =
        ["properties", "$defs"].into_iter().filter_map(|key| schema[key].as_object()).flat_map(|it| it.values());
    let listed = schema["anyOf"].as_array().into_iter().flatten();
    named.chain(listed).chain(schema.get("items")).for_each(|inner| each_schema(inner, depth + 1, visit));
}
