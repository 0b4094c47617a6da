//! Schemas, as functions of a shape. `tree` turns the shape into nodes that belong to no dialect, `support` says what
//! each provider takes, and `render` writes the two together as JSON.

mod dialect;
mod enforcement;
mod form;
mod guide;
mod json_schema;
mod keyword;
mod limits;
mod measure;
mod names;
mod narrow;
mod render;
mod support;
mod tree;

use std::fmt;
use std::sync::OnceLock;

use jiff::civil::Date;
use serde_core::ser::{Error as _, Serialize, Serializer};

pub use dialect::Dialect;
use enforcement::Unenforced;
pub use guide::instructions;
pub use limits::SchemaError;
use narrow::Narrowing;
use render::Renderer;
use tree::Tree;

use crate::json::Json;
use crate::number::Number;
use crate::shape::Root;

/// What the crate's root exports.
pub(crate) mod public {
    pub use super::dialect::ParseDialectError;
    pub use super::enforcement::Unenforced;
    pub use super::form::Form;
    pub use super::{Dialect, Schema, SchemaError};
}

#[doc(hidden)]
pub mod __private {
    pub use super::enforcement::{Row, rows};
    #[cfg(feature = "schemars")]
    pub use super::json_schema::{json_schema, schemars};
    pub use super::limits::build_error;
    pub use super::{instructions, narrowed, schema};
    pub use crate::__json_schema_impl as json_schema_impl;

    /// Every dialect, the full one first.
    pub const DIALECTS: &[super::Dialect] = &super::Dialect::ALL;

    /// A schema as a tree.
    pub fn json(schema: &super::Schema) -> &crate::json::Json {
        &schema.json
    }

    /// What a document takes up of OpenAI's and Anthropic's limits.
    pub fn usage(root: &'static crate::shape::Root) -> super::measure::Usage {
        super::measure::at_run_time(root, super::Extent::Whole)
    }
}

/// How much of a document a schema asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Extent {
    Whole,
    /// Some pages of it. The root's keys beside its `long` list are nullable.
    Part,
    /// So are the keys of each struct under those that is used nowhere else, as its values may be on different pages.
    #[cfg_attr(not(feature = "engine"), allow(dead_code))]
    DeepPart,
}

impl Extent {
    /// How many levels of structs have nullable keys.
    const fn open_levels(self) -> usize {
        match self {
            Extent::Whole => 0,
            Extent::Part => 1,
            Extent::DeepPart => usize::MAX,
        }
    }
}

/// The schema of a document.
pub fn schema(root: &'static Root, dialect: Dialect) -> Result<Schema, SchemaError> {
    narrowed(root, dialect, &[])
}

/// The declared schema, with each `grounded` date narrowed to these dates. A field stays as declared if none of them
/// is in its range, or if they would take the schema past the provider's limits.
pub fn narrowed(root: &'static Root, dialect: Dialect, dates: &[Date]) -> Result<Schema, SchemaError> {
    build(root, Extent::Whole, dialect, dates)
}

/// The schema of a part of a document with a `long` list.
#[cfg(feature = "engine")]
pub(crate) fn of_part(root: &'static Root, dialect: Dialect, dates: &[Date]) -> Result<Schema, SchemaError> {
    build(root, Extent::DeepPart, dialect, dates).or_else(|_| build(root, Extent::Part, dialect, dates))
}

/// The instructions for such a part.
#[cfg(feature = "engine")]
pub(crate) fn part_instructions(root: &'static Root) -> String {
    guide::of_extent(root, Extent::DeepPart)
}

fn build(root: &'static Root, extent: Extent, dialect: Dialect, dates: &[Date]) -> Result<Schema, SchemaError> {
    let usage = measure::at_run_time(root, extent);
    limits::check(root, extent, dialect, &usage)?;
    let tree = Tree::of(root).for_extent(extent);
    let json = Renderer::new(&tree, dialect, Narrowing::new(dates, dialect, usage)).document(root.name);
    Ok(Schema { text: json.to_string(), json, root, dialect, unenforced: OnceLock::new() })
}

/// A document's JSON Schema, in one [`Dialect`].
///
/// A model writes keys in the order of the schema, so a schema displays and serializes with its properties in
/// declaration order. `{}` writes it compactly, and `{:#}` with an indent.
#[derive(Clone)]
pub struct Schema {
    json: Json,
    text: String,
    root: &'static Root,
    dialect: Dialect,
    unenforced: OnceLock<Vec<Unenforced>>,
}

impl Schema {
    /// The schema as compact JSON.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The schema for a client that takes a `Value`. A `Value` sorts its keys unless the feature `preserve_order` is
    /// on, and the model then writes the fields in alphabetical order.
    pub fn to_value(&self) -> serde_json::Value {
        // Every key is a string and every number is finite, so this cannot fail.
        serde_json::to_value(self).unwrap_or_default()
    }

    /// Whose rules it follows.
    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// The declared constraints that this dialect leaves to gate 2 alone, in declaration order.
    pub fn unenforced(&self) -> &[Unenforced] {
        self.unenforced.get_or_init(|| enforcement::unenforced(self.root, self.dialect))
    }
}

impl PartialEq for Schema {
    fn eq(&self, other: &Schema) -> bool {
        self.dialect == other.dialect && self.text == other.text
    }
}

impl Eq for Schema {}

impl fmt::Display for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.json.fmt(f)
    }
}

impl fmt::Debug for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Schema").field(&self.dialect).field(&format_args!("{}", self.text)).finish()
    }
}

impl Serialize for Schema {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        InOrder(&self.json).serialize(serializer)
    }
}

/// Serializes a tree with its keys in order.
struct InOrder<'a>(&'a Json);

impl Serialize for InOrder<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Json::Null => serializer.serialize_unit(),
            Json::Bool(value) => serializer.serialize_bool(*value),
            Json::String(text) => serializer.serialize_str(text),
            Json::Array(items) => serializer.collect_seq(items.iter().map(InOrder)),
            Json::Object(members) => serializer.collect_map(members.iter().map(|(key, value)| (key, InOrder(value)))),
            Json::Number(digits) => match (digits.parse(), digits.parse(), digits.parse::<f64>()) {
                (Ok(whole), ..) => serializer.serialize_u64(whole),
                (_, Ok(whole), _) => serializer.serialize_i64(whole),
                (.., Ok(float)) if Number::parse(&float.to_string()) == Number::parse(digits) => {
                    serializer.serialize_f64(float)
                }
                // Only serde_json can carry more digits than an `f64` has.
                _ => serde_json::value::RawValue::from_string(digits.clone())
                    .map_err(S::Error::custom)?
                    .serialize(serializer),
            },
        }
    }
}
