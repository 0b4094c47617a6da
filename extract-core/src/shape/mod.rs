//! The constant description of a type. The derive emits it; schemas, the field guide, fingerprints and limits are
//! functions of it.

mod constraint;
mod description;

pub use constraint::{Bound, Check, Constraint};
pub use description::{Description, DescriptionBytes};

use crate::Dialect;
use crate::number::Number;

/// What a type looks like on the wire. `Box` leaves no trace.
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    /// `bool`.
    Bool,
    /// An integer type, with the least and the greatest value that it holds.
    Integer(Number, Number),
    /// `f64`.
    Float,
    /// `Decimal`.
    Decimal,
    /// `String`.
    Text,
    /// A string that a `from_str` field parses.
    Parsed,
    /// A string with a fixed spelling, read into a type of its own.
    Spelled(Spelling),
    /// `Option`.
    Nullable(&'static Shape),
    /// `Vec`.
    List(&'static Shape),
    /// A type that derives `Extract`.
    Named(&'static Named),
    /// The target of a `recursive` field.
    Link(Link),
}

/// The fixed spellings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// `2026-04-13`: `format: date`.
    Date,
    /// `2026-04-13T09:30:00+02:00`: `format: date-time`.
    Instant,
    /// `2026-04-13T09:30:00`, with no offset. The seconds may be absent, or have up to nine decimals.
    LocalDateTime,
    /// `09:30:00`, with no offset. The seconds may be absent, or have up to nine decimals.
    LocalTime,
    /// `2026-04`.
    YearMonth,
    /// `format: uuid`.
    Uuid,
}

/// An edge back to an ancestor. A constant cannot contain itself, so the target is behind a function; constant code
/// finds it among the ancestors, by `id`.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    /// The target's [`Named::id`].
    pub id: u64,
    /// Gives the target, a [`Shape::Named`].
    pub target: fn() -> &'static Shape,
}

/// A struct, newtype or enum that derives `Extract`.
#[derive(Debug)]
pub struct Named {
    /// Tells types apart within one build, namesakes and generic instances too. It changes when the source moves, so
    /// it is never stored.
    pub id: u64,
    /// The Rust name, without its generic arguments.
    pub name: &'static str,
    /// The generic arguments. A derived type among them is a [`Shape::Link`].
    pub arguments: &'static [&'static Shape],
    /// The doc comment.
    pub description: Description,
    /// What it holds.
    pub body: Body,
    /// Its own rules, in declaration order.
    pub rules: &'static [Rule],
}

/// What a derived type holds.
#[derive(Clone, Copy, Debug)]
pub enum Body {
    /// An object. Skipped fields are absent.
    Struct(&'static [Field]),
    /// A newtype or a `transparent` struct: on the wire, its one field. Constraints on the type are on that field.
    Newtype(&'static Field),
    /// One of several variants. Skipped variants are absent.
    Enum(Tagging, &'static [Variant]),
}

/// How an enum's variant is told, as in serde.
#[derive(Clone, Copy, Debug)]
pub enum Tagging {
    /// `"Unit"`, or `{"Variant": data}`. A plain enum is this with unit variants alone.
    External,
    /// `{"TAG": "Variant", ...fields}`. A newtype variant holds a struct.
    Internal(&'static str),
    /// `{"TAG": "Variant", "CONTENT": data}`. A unit variant has no content key.
    Adjacent(&'static str, &'static str),
    /// The data alone, and the first variant that fits. A unit variant is `null`.
    Untagged,
}

/// A variant of an enum.
#[derive(Debug)]
pub struct Variant {
    /// The wire name.
    pub name: &'static str,
    /// The doc comment.
    pub description: Description,
    /// Its data.
    pub data: Data,
}

/// What a variant holds.
#[derive(Clone, Copy, Debug)]
pub enum Data {
    /// Nothing.
    Unit,
    /// One unnamed field.
    Newtype(&'static Field),
    /// Named fields.
    Struct(&'static [Field]),
}

/// A field of a struct or a variant.
#[derive(Debug)]
pub struct Field {
    /// The wire name. It means nothing for a newtype's field, or with `flatten`.
    pub name: &'static str,
    /// The Rust name, without `r#`; `0` for an unnamed field.
    pub ident: &'static str,
    /// The doc comment.
    pub description: Description,
    /// Its type.
    pub shape: &'static Shape,
    /// Its own constraints. Those of a newtype inside it apply as well.
    pub constraints: &'static [Constraint],
    /// Null or blank blocks with `not_found`.
    pub needed: bool,
    /// The source must print the value; in a list, each item.
    pub grounded: bool,
    /// The keys of this struct stand in the enclosing object.
    pub flatten: bool,
    /// The version that added the field; 0 if it was always there.
    pub since: u32,
}

/// A rule of gate 3.
#[derive(Debug)]
pub struct Rule {
    /// The code of its findings.
    pub name: &'static str,
    /// `warn` rather than `rule`.
    pub advisory: bool,
    /// An unknown result is skipped, and does not block.
    pub if_known: bool,
    /// The expression and its `within`, spaced the same however the source is formatted; or `with = FUNCTION`.
    pub text: &'static str,
    /// The author's message.
    pub message: Option<&'static str>,
    /// The Rust names that lead to the field at which it points; none for its own object.
    pub at: &'static [&'static str],
    /// The Rust names of the fields that it reads; none if it may read the whole object.
    pub reads: &'static [&'static str],
}

/// A document type.
#[derive(Debug)]
pub struct Root {
    /// The name given by `document`.
    pub name: &'static str,
    /// The contract's version.
    pub version: u32,
    /// The prompt as written, carriage returns included; empty if absent.
    pub prompt: &'static str,
    /// The dialects that are checked and exported, besides the full one.
    pub providers: &'static [Dialect],
    /// The build fails when the exported files are stale.
    pub locked: bool,
    /// The input limit.
    pub max_bytes: usize,
    /// The type's shape, a [`Shape::Named`] struct.
    pub shape: &'static Shape,
    /// The package that declares it.
    pub package: &'static str,
    /// The Rust path of the type.
    pub rust_path: &'static str,
}

impl Shape {
    /// The shape behind any newtypes.
    pub const fn unwrapped(&self) -> &Shape {
        match self {
            Shape::Named(Named { body: Body::Newtype(field), .. }) => field.shape.unwrapped(),
            other => other,
        }
    }

    /// The shape behind any newtypes and `Option`s: the one that a constraint applies to.
    pub const fn value(&self) -> &Shape {
        match self.unwrapped() {
            Shape::Nullable(inner) => inner.value(),
            other => other,
        }
    }

    /// The fields, if this is a struct behind any newtypes.
    pub const fn fields(&self) -> Option<&'static [Field]> {
        match self.unwrapped() {
            Shape::Named(Named { body: Body::Struct(fields), .. }) => Some(fields),
            _ => None,
        }
    }

    /// The variants, if this is an enum.
    #[inline]
    pub const fn variants(&self) -> &'static [Variant] {
        if let Shape::Named(Named { body: Body::Enum(_, variants), .. }) = self { variants } else { &[] }
    }

    /// The fields that this derived type declares itself; for an enum, those of the variant at that index.
    #[inline]
    pub const fn own_fields(&self, variant: usize) -> &'static [Field] {
        match self {
            Shape::Named(Named { body: Body::Struct(fields), .. }) => fields,
            Shape::Named(Named { body: Body::Newtype(field), .. }) => std::slice::from_ref(field),
            _ if variant < self.variants().len() => self.variants()[variant].data.fields(),
            _ => &[],
        }
    }
}

impl Data {
    /// The variant's fields, named or not.
    pub const fn fields(&self) -> &'static [Field] {
        match *self {
            Data::Unit => &[],
            Data::Newtype(field) => std::slice::from_ref(field),
            Data::Struct(fields) => fields,
        }
    }
}

/// The fields that give an object its keys, in order: flattened structs are replaced by their own fields.
pub fn keyed(fields: &'static [Field]) -> Vec<&'static Field> {
    let expand = |field: &'static Field| match field.shape.fields() {
        Some(inner) if field.flatten => keyed(inner),
        _ => vec![field],
    };
    fields.iter().flat_map(expand).collect()
}
