//! Printing JSON, and taking a record's value apart without losing a digit or the order of its keys.

use std::io::{self, Write};

use extract_core::engine::Error;
use indexmap::IndexMap;
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use crate::text::printable;

/// Writes `line` as one line of JSON.
pub(super) fn write_line(out: &mut impl Write, line: &impl Serialize) -> io::Result<()> {
    writeln!(out, "{}", serde_json::to_string(line)?)
}

/// The line of a document that an act or an extraction failed on.
#[derive(Serialize)]
pub(super) struct Failure<'a> {
    pub(super) id: Option<&'a str>,
    pub(super) document: &'a str,
    #[serde(flatten)]
    pub(super) error: &'a Error,
}

/// The outermost level of a JSON value.
pub(super) enum Level<'a> {
    Object(IndexMap<String, &'a RawValue>),
    List(Vec<&'a RawValue>),
    Scalar,
}

impl<'a> Level<'a> {
    pub(super) fn of(value: &'a RawValue) -> Level<'a> {
        let object = || serde_json::from_str(value.get()).map(Level::Object);
        serde_json::from_str(value.get()).map(Level::List).or_else(|_| object()).unwrap_or(Level::Scalar)
    }
}

/// The JSON Pointer of the member `key` of the object at `pointer`.
pub(super) fn pointer_to(pointer: &str, key: &str) -> String {
    format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1"))
}

/// JSON text with an indent of two spaces, in which nothing can steer a terminal.
pub(super) fn pretty(json: &str) -> serde_json::Result<String> {
    let text = serde_json::to_string_pretty(&Nested(serde_json::from_str(json)?))?;
    Ok(text.lines().map(printable).collect::<Vec<_>>().join("\n"))
}

/// Serializes level by level, so that each level is indented. A `RawValue` alone is written as it stands.
struct Nested<'a>(&'a RawValue);

impl Serialize for Nested<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match Level::of(self.0) {
            Level::Object(members) => {
                serializer.collect_map(members.into_iter().map(|(key, value)| (key, Nested(value))))
            }
            Level::List(items) => serializer.collect_seq(items.into_iter().map(Nested)),
            Level::Scalar => self.0.serialize(serializer),
        }
    }
}
