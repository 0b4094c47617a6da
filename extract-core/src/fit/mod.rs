//! Whether a declaration fits its types. The derive sees only how a type is spelled, so these checks run on the shape,
//! during constant evaluation. A refusal is a build error on the tokens that the derive gave the call.

mod constraint;
mod cycle;

pub use constraint::{Limit, constraint};
pub use cycle::cycles;

use crate::const_text::{ConstText, same};
use crate::shape::{Body, Field, Named, Shape, Spelling, Tagging};

#[track_caller]
#[allow(clippy::panic, reason = "it runs only while compiling, where a panic is the way to give an error")]
const fn refuse(parts: &[&str]) {
    panic!("{}", ConstText::of(parts).as_str());
}

/// Refuses a null that could mean two things.
#[track_caller]
pub const fn field(field: &Field) {
    let mut shape = field.shape;
    while let Shape::Nullable(inner) | Shape::List(inner) = shape {
        if matches!(shape, Shape::Nullable(_)) && matches!(inner.unwrapped(), Shape::Nullable(_)) {
            refuse(&[
                "JSON has one null, so it cannot tell the two levels of `Option<Option<T>>` apart; write `Option<T>`, or an enum that names both cases",
            ]);
        }
        shape = inner;
    }
}

/// Checks `needed`.
#[track_caller]
pub const fn needed(field: &Field) {
    if !matches!(field.shape.unwrapped(), Shape::Nullable(_)) {
        refuse(&[
            "`needed` goes on an `Option`, so that the model can answer null rather than invent a value; write `Option<T>`",
        ]);
    }
}

/// Checks `since`.
#[track_caller]
pub const fn since(field: &Field) {
    if !matches!(field.shape.unwrapped(), Shape::Nullable(_) | Shape::List(_)) {
        refuse(&[
            "`since` goes on an `Option` or a `Vec`, because older data has no value for the field; write `Option<T>`",
        ]);
    }
}

/// Checks `grounded`.
#[track_caller]
pub const fn grounded(field: &Field) {
    let mut shape = field.shape.value();
    while let Shape::List(item) = shape {
        shape = item.value();
    }
    let is_number = matches!(shape, Shape::Integer(..) | Shape::Float | Shape::Decimal);
    if !is_number && !matches!(shape, Shape::Text | Shape::Parsed | Shape::Spelled(Spelling::Date)) {
        refuse(&[
            "`grounded` goes on a string, a number or a `Date`, and not on a `DateTime`, an enum or any other type; for a struct, put it on the fields inside",
        ]);
    }
}

/// Checks that the `at` of a rule leads to a field.
#[track_caller]
pub const fn at(mut shape: &Shape, mut idents: &[&str]) {
    while let [ident, rest @ ..] = idents
        && !matches!(shape.value(), Shape::Link(_))
    {
        let Some(mut fields) = shape.value().fields() else {
            return refuse(&["`at` cannot reach `", ident, "`: it leads only through structs and `Option`s of them"]);
        };
        while let [first, others @ ..] = fields
            && !same(first.ident, ident)
        {
            fields = others;
        }
        let [found, ..] = fields else {
            return refuse(&["`at` names no field: there is no `", ident, "` in that struct"]);
        };
        (shape, idents) = (found.shape, rest);
    }
}

/// Checks a field whose keys stand in the enclosing object: one with `flatten`, or a newtype variant under `tag`.
/// `index` is its place among the fields of `variant`.
#[track_caller]
pub const fn merged(owner: &Shape, variant: usize, index: usize) {
    let siblings = owner.own_fields(variant);
    let Some((before, [field, after @ ..])) = siblings.split_at_checked(index) else { return };
    let Some(fields) = field.shape.fields() else {
        return refuse(&[if field.flatten {
            "`flatten` takes a struct; for an `Option` or an enum, leave `flatten` out and let it be a key of its own"
        } else {
            "under `tag`, a newtype variant holds a struct; name the field, as in `Variant { value: T }`, or add `content = \"...\"`"
        }]);
    };
    if let Shape::Named(Named { body: Body::Enum(Tagging::Internal(tag), _), .. }) = owner
        && has_key(fields, tag)
    {
        refuse(&["the key `", tag, "` is both the tag and a field of this struct; rename one of them"]);
    }
    if let Some(key) = shared_key(fields, before, after) {
        refuse(&["the key `", key, "` stands twice in this object, once through `flatten`; rename one of them"]);
    }
}

const fn shared_key(mut fields: &[Field], before: &[Field], after: &[Field]) -> Option<&'static str> {
    while let [field, rest @ ..] = fields {
        match field.shape.fields() {
            Some(inner) if field.flatten => {
                if let Some(key) = shared_key(inner, before, after) {
                    return Some(key);
                }
            }
            _ if has_key(before, field.name) || has_key(after, field.name) => return Some(field.name),
            _ => {}
        }
        fields = rest;
    }
    None
}

const fn has_key(mut fields: &[Field], key: &str) -> bool {
    while let [field, rest @ ..] = fields {
        let found = match field.shape.fields() {
            Some(inner) if field.flatten => has_key(inner, key),
            _ => same(field.name, key),
        };
        if found {
            return true;
        }
        fields = rest;
    }
    false
}
