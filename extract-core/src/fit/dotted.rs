//! Whether a dotted name, such as `supplier.vat_id`, leads to a field.

use super::refuse;
use crate::shape::{Body, Data, Named, Shape, Tagging};

/// Checks the `at` of a rule.
#[track_caller]
pub const fn at(shape: &Shape, idents: &[&str]) {
    follow("at", shape, idents);
}

/// Checks one name in the `reads` of a rule.
#[track_caller]
pub const fn reads(shape: &Shape, idents: &[&str]) {
    follow("reads", shape, idents);
}

/// Checks one part of a `key`.
#[track_caller]
pub const fn key(shape: &Shape, idents: &[&str]) {
    let mut variants = match follow("key", shape, idents) {
        Shape::Named(Named { body: Body::Enum(Tagging::External, variants), .. }) => *variants,
        Shape::Named(Named { body: Body::Struct(_), .. }) => {
            return refuse(&[
                "a part of a `key` is one value; name a field inside this struct, as in `supplier.vat_id`",
            ]);
        }
        Shape::Named(_) | Shape::List(_) | Shape::Link(_) => return refuse(&[NO_SCALAR]),
        _ => return,
    };
    while let [variant, rest @ ..] = variants {
        if !matches!(variant.data, Data::Unit) {
            refuse(&[NO_SCALAR]);
        }
        variants = rest;
    }
}

const NO_SCALAR: &str = "a part of a `key` is one value; name a string, a number, a date or a plain enum";

/// The value that the names lead to. Constant code cannot follow a link, so it stops at one.
#[track_caller]
const fn follow<'s>(attribute: &str, mut shape: &'s Shape, mut idents: &[&str]) -> &'s Shape {
    while let [ident, rest @ ..] = idents
        && !matches!(shape.value(), Shape::Link(_))
    {
        match (shape.field(ident), shape.value().fields()) {
            (Some(field), _) => shape = field.shape,
            (None, Some(_)) => refuse(&["`", attribute, "` names no field: there is no `", ident, "` in that struct"]),
            (None, None) => refuse(&[
                "`",
                attribute,
                "` cannot reach `",
                ident,
                "`: it leads only through structs and `Option`s of them",
            ]),
        }
        idents = rest;
    }
    shape.value()
}
