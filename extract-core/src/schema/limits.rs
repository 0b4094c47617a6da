//! The providers' limits, and the one message that both the build and `schema` give for a type past them.
//!
//! A release may loosen a limit and never tightens one, as that would fail its users' builds.

use std::fmt;

use super::measure::{self, Usage};
use super::{Dialect, Extent};
use crate::const_text::ConstText;
use crate::shape::{Root, Shape};

/// A limit that a type is past.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Breach {
    Count { of: Counted, count: usize, limit: usize },
    Recursion { field: &'static str },
    Keyless { owner: &'static str },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Counted {
    Properties,
    Depth { field: &'static str },
    EnumValues,
    Characters,
    LargeEnum,
    Unions,
}

pub(super) const fn breach(dialect: Dialect, usage: &Usage) -> Option<Breach> {
    let (properties, depth) = match (dialect, usage.recursive) {
        (Dialect::OpenAi, _) => (5000, 10),
        (Dialect::Basic, _) => (100, 5),
        // Gemini unrolls a cycle only under a key that is not required, and every key is.
        (Dialect::Anthropic | Dialect::Gemini, Some(field)) => return Some(Breach::Recursion { field }),
        (Dialect::Anthropic, None) => return first_past(&[(Counted::Unions, usage.unions, 16)]),
        (Dialect::Full | Dialect::Gemini | Dialect::LlamaCpp, _) => return None,
    };
    let counted = first_past(&[
        (Counted::Properties, usage.properties, properties),
        (Counted::Depth { field: usage.deepest }, usage.depth, depth),
        (Counted::EnumValues, usage.enum_values, 1000),
        (Counted::LargeEnum, usage.large_enum, 15_000),
        (Counted::Characters, usage.characters, 120_000),
    ]);
    if let (None, Some(owner)) = (counted, usage.keyless) { Some(Breach::Keyless { owner }) } else { counted }
}

const fn first_past(mut counts: &[(Counted, usize, usize)]) -> Option<Breach> {
    while let &[(of, count, limit), ref rest @ ..] = counts {
        if count > limit {
            return Some(Breach::Count { of, count, limit });
        }
        counts = rest;
    }
    None
}

pub(super) fn check(root: &Root, extent: Extent, dialect: Dialect, usage: &Usage) -> Result<(), SchemaError> {
    breach(dialect, usage).map_or(Ok(()), |breach| Err(SchemaError { document: root.name, extent, dialect, breach }))
}

/// The build error for a document that is past the limits of one of its providers.
pub const fn build_error(root: &Root, dialect: Dialect) -> Option<ConstText> {
    match past_limits(root, Extent::Whole, dialect) {
        None if has_long(root.shape) => past_limits(root, Extent::Part, dialect),
        whole => whole,
    }
}

const fn has_long(shape: &Shape) -> bool {
    let Some(mut fields) = shape.fields() else { return false };
    while let [field, rest @ ..] = fields {
        if field.long || (field.flatten && has_long(field.shape)) {
            return true;
        }
        fields = rest;
    }
    false
}

const fn past_limits(root: &Root, extent: Extent, dialect: Dialect) -> Option<ConstText> {
    if matches!(dialect, Dialect::Full | Dialect::LlamaCpp) {
        return None;
    }
    let Some(usage) = measure::at_build_time(root, extent) else { return None };
    let Some(breach) = breach(dialect, &usage) else { return None };
    let text = SchemaError { document: root.name, extent, dialect, breach }.text();
    Some(text.and(", or declare `providers(...)` without `").and(dialect.name()).and("`"))
}

/// A document type is past a provider's limits. The message gives the count, the limit and a way out.
///
/// For a dialect that the type names in `providers(...)`, the build fails instead.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SchemaError {
    document: &'static str,
    extent: Extent,
    dialect: Dialect,
    breach: Breach,
}

impl SchemaError {
    /// The dialect that cannot hold the type.
    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    const fn text(&self) -> ConstText {
        let has = match self.extent {
            Extent::Whole => "` has ",
            _ => "` is asked for in parts, where each key beside its `long` list is an `Option`; a part has ",
        };
        let (text, dialect) = (ConstText::of(&["the document `", self.document, has]), self.dialect.name());
        match self.breach {
            Breach::Recursion { field } => text
                .and("recursion at the field `")
                .and(field)
                .and("`, and `")
                .and(dialect)
                .and("` takes none: write a flat list whose items name their parent, or a type for each level"),
            Breach::Keyless { owner } => text
                .and("an object with no keys in `")
                .and(owner)
                .and("`, and `")
                .and(dialect)
                .and("` needs at least 1: give it a field"),
            Breach::Count { of, count, limit } => {
                let (what, way_out) = of.words();
                let way_out = match (self.extent, of) {
                    (Extent::Part, Counted::Unions) => "group some of those keys in a struct, remove `long`",
                    _ => way_out,
                };
                let mut text = text.and_number(count).and(" ").and(what);
                if let Counted::Depth { field } = of {
                    text = text.and(" at the field `").and(field).and("`");
                }
                text.and(", and the limit of `").and(dialect).and("` is ").and_number(limit).and(": ").and(way_out)
            }
        }
    }
}

impl Counted {
    /// What was counted, and how to have less of it.
    const fn words(self) -> (&'static str, &'static str) {
        match self {
            Counted::Properties => ("properties", "turn repeated fields into a list, split the document"),
            Counted::Depth { .. } => (
                "levels of nesting",
                "each key, list, enum with data, and `Option` of a struct or an enum is a level, so lift a struct \
                 with `#[serde(flatten)]`, split the document",
            ),
            Counted::EnumValues => {
                ("enum values", "keep a long set from the model with `local(one_of(...))` on a `String`")
            }
            Counted::LargeEnum => (
                "characters in one enum of more than 250 values",
                "shorten the values, keep them from the model with `local(one_of(...))` on a `String`",
            ),
            Counted::Characters => {
                ("characters in its keys, type names and enum values", "shorten them, split the document")
            }
            Counted::Unions => (
                "unions",
                "each `Option` and each enum with data is one, at every use of its type, so make some fields \
                 required, turn some into a `Vec`, split the document",
            ),
        }
    }
}

impl fmt::Display for SchemaError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, or use another dialect", self.text().as_str())
    }
}

impl std::error::Error for SchemaError {}
