//! The scalars of a value, each with its path: what grounding looks for in a source.

use crate::number::Number;
use crate::shape::{Field, Spelling};

/// A scalar of a document that is not null. It is document data, so it has no `Debug`.
#[derive(Clone)]
pub struct Leaf {
    /// Its JSON Pointer.
    pub path: String,
    /// The nearest named field that holds it.
    pub field: &'static Field,
    /// The source must print it.
    pub grounded: bool,
    /// The value.
    pub value: Scalar,
}

/// The value of a [`Leaf`].
#[derive(Clone)]
pub enum Scalar {
    /// A `bool`.
    Bool(bool),
    /// Any number.
    Number(Number),
    /// A `String`, or a `from_str` field as it displays.
    Text(String),
    /// A date.
    Date(jiff::civil::Date),
    /// Another fixed spelling, in its wire form.
    Spelled(Spelling, String),
    /// The wire name of a unit variant.
    Variant(&'static str),
}
