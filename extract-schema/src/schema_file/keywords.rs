//! The vocabulary of JSON Schema, drafts 4 to 2020-12: which keywords there are, and which of them hold schemas.

use extract_core::__private::{Format, Json};

/// Keywords whose schemas apply to the same value as the schema around them.
const IN_PLACE: &[&str] = &["allOf", "anyOf", "oneOf", "not", "if", "then", "else"];

/// Keywords whose schemas apply to a part of the value.
const DESCENDING: &[&str] = &[
    "items",
    "prefixItems",
    "additionalItems",
    "unevaluatedItems",
    "contains",
    "additionalProperties",
    "unevaluatedProperties",
    "propertyNames",
    "contentSchema",
];

/// Keywords that hold schemas by name.
const NAMING: &[&str] =
    &["properties", "patternProperties", "$defs", "definitions", "dependentSchemas", "dependencies"];

/// Keywords that refer to another schema. Within one file, the dynamic ones lead where `$ref` would.
pub(crate) const REFERENCES: &[&str] = &["$ref", "$dynamicRef", "$recursiveRef"];

const ASSERTIONS: &[&str] = &[
    "type",
    "enum",
    "const",
    "nullable",
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
    "minLength",
    "maxLength",
    "pattern",
    "format",
    "formatMinimum",
    "formatMaximum",
    "formatExclusiveMinimum",
    "formatExclusiveMaximum",
    "minItems",
    "maxItems",
    "uniqueItems",
    "minContains",
    "maxContains",
    "required",
    "dependentRequired",
    "minProperties",
    "maxProperties",
];

/// Keywords that identify or organize schemas, and say nothing of a value.
const STRUCTURAL: &[&str] =
    &["$schema", "$id", "id", "$anchor", "$dynamicAnchor", "$recursiveAnchor", "$vocabulary", "$defs", "definitions"];

const ANNOTATIONS: &[&str] = &[
    "title",
    "description",
    "default",
    "examples",
    "deprecated",
    "readOnly",
    "writeOnly",
    "$comment",
    "contentEncoding",
    "contentMediaType",
    "contentSchema",
];

/// The formats that the reader asserts.
pub(crate) const FORMATS: [Format; 10] = [
    Format::DateTime,
    Format::Time,
    Format::Date,
    Format::Duration,
    Format::Email,
    Format::Hostname,
    Format::Ipv4,
    Format::Ipv6,
    Format::Uuid,
    Format::Uri,
];

pub(crate) fn format_named(name: &str) -> Option<Format> {
    FORMATS.into_iter().find(|format| format.name() == name)
}

pub(super) fn is_standard(key: &str) -> bool {
    constrains(key) || is_structural(key) || ANNOTATIONS.contains(&key)
}

pub(crate) fn is_structural(key: &str) -> bool {
    STRUCTURAL.contains(&key)
}

/// Whether the keyword bears on which values are valid.
pub(crate) fn constrains(key: &str) -> bool {
    [ASSERTIONS, IN_PLACE, DESCENDING, NAMING, REFERENCES].iter().any(|group| group.contains(&key))
        && !is_structural(key)
        && !ANNOTATIONS.contains(&key)
}

/// The schemas directly inside a schema, each with whether it applies to the same value.
pub(crate) fn subschemas(schema: &Json) -> Vec<(&Json, bool)> {
    let mut found = Vec::new();
    for (key, value) in schema.as_object().unwrap_or_default() {
        let in_place = IN_PLACE.contains(&key.as_str());
        if NAMING.contains(&key.as_str()) {
            found.extend(value.as_object().unwrap_or_default().iter().map(|(_, inner)| (inner, false)));
        } else if in_place || DESCENDING.contains(&key.as_str()) {
            let listed = value.as_array().unwrap_or(std::slice::from_ref(value));
            found.extend(listed.iter().map(|inner| (inner, in_place)));
        }
    }
    found
}

/// A kind of JSON value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Null,
    Boolean,
    Integer,
    Number,
    String,
    Array,
    Object,
}

/// What a value of `type` names, in either case (Gemini writes capitals). Azure's `date` and `time` are strings.
pub(crate) fn type_named(name: &str) -> Option<Kind> {
    Some(match name.to_ascii_lowercase().as_str() {
        "null" => Kind::Null,
        "boolean" => Kind::Boolean,
        "integer" => Kind::Integer,
        "number" => Kind::Number,
        "string" | "date" | "time" => Kind::String,
        "array" => Kind::Array,
        "object" => Kind::Object,
        _ => return None,
    })
}

/// The kind of value that a keyword speaks of.
pub(crate) fn kind_implied_by(key: &str) -> Option<Kind> {
    Some(match key {
        "properties" | "required" | "additionalProperties" | "patternProperties" | "propertyNames" => Kind::Object,
        "items" | "prefixItems" | "minItems" | "maxItems" | "uniqueItems" => Kind::Array,
        "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" | "multipleOf" => Kind::Number,
        "minLength" | "maxLength" | "pattern" | "format" => Kind::String,
        _ => return None,
    })
}
