//! The constant description of a type. The derive emits it; schemas, the field guide, fingerprints and limits are
//! functions of it.

mod constraint;
mod description;
mod history;
mod identifier;
mod rule;

pub use constraint::{Bound, Check, Constraint};
pub use description::{Description, DescriptionBytes};
pub use history::{Migration, Renamed};
pub use identifier::Identifier;
pub use rule::{Rule, Waive};

use crate::Dialect;
use crate::const_text::same;
use crate::json::push_segment;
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
    /// What a person sees in place of its name.
    pub label: Option<&'static str>,
    /// Its earlier wire names, the oldest first.
    pub renamed_from: &'static [Renamed],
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
    /// What a person sees in place of its name.
    pub label: Option<&'static str>,
    /// The kind of code that the value is; in a list, each item.
    pub identifier: Option<Identifier>,
    /// `grounded(any_sign)`: the source may print the number with the other sign.
    pub any_sign: bool,
    /// `grounded(any_year)`: the source may print the date's day and month alone.
    pub any_year: bool,
    /// The root's list that may be asked for in parts.
    pub long: bool,
    /// The source must print no row like those of this list's items that none of them covers.
    pub complete: bool,
    /// Its earlier wire names, the oldest first.
    pub renamed_from: &'static [Renamed],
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
    /// For each part of `key`, the Rust names that lead to it. [`Root::key_pointers`] has them in wire names.
    pub key: &'static [&'static [&'static str]],
    /// The `migrate` steps, the oldest first.
    pub migrations: &'static [Migration],
}

impl Root {
    /// The value of each member that a declaration does not state.
    pub const PLAIN: Root = Root {
        name: "",
        version: 1,
        prompt: "",
        providers: &[],
        locked: false,
        max_bytes: 8 << 20,
        shape: &Shape::Bool,
        package: "",
        rust_path: "",
        key: &[],
        migrations: &[],
    };

    /// The JSON Pointer of each part of `key`. Each leads to a scalar, or to or through a null.
    pub fn key_pointers(&self) -> Vec<String> {
        self.key.iter().map(|idents| self.shape.pointer(idents.iter().copied())).collect()
    }
}

impl Variant {
    /// The value of each member that a declaration does not state.
    pub const PLAIN: Variant =
        Variant { name: "", description: Description(""), data: Data::Unit, label: None, renamed_from: &[] };
}

impl Field {
    /// The value of each member that a declaration does not state.
    pub const PLAIN: Field = Field {
        name: "",
        ident: "",
        description: Description(""),
        shape: &Shape::Bool,
        constraints: &[],
        needed: false,
        grounded: false,
        flatten: false,
        since: 0,
        label: None,
        identifier: None,
        any_sign: false,
        any_year: false,
        long: false,
        complete: false,
        renamed_from: &[],
    };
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

    /// The field with this Rust name, if this is a struct behind any newtypes and `Option`s.
    pub(crate) const fn field(&self, ident: &str) -> Option<&'static Field> {
        let Some(mut fields) = self.value().fields() else { return None };
        while let [field, rest @ ..] = fields {
            if same(field.ident, ident) {
                return Some(field);
            }
            fields = rest;
        }
        None
    }

    /// The shape behind any newtypes, `Option`s and links.
    pub(crate) fn resolved(&self) -> &Shape {
        match self.value() {
            Shape::Link(link) => (link.target)().resolved(),
            other => other,
        }
    }

    /// The JSON Pointer, from a value of this shape, of the field that these Rust names lead to.
    pub(crate) fn pointer<'a>(&self, idents: impl IntoIterator<Item = &'a str>) -> String {
        let (mut shape, mut pointer) = (self, String::new());
        for ident in idents {
            let Some(field) = shape.resolved().field(ident) else { break };
            if !field.flatten {
                push_segment(&mut pointer, field.name);
            }
            shape = field.shape;
        }
        pointer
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
