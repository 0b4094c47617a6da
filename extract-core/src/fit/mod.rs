//! Whether a declaration fits its types. The derive sees only how a type is spelled, so these checks run on the shape,
//! during constant evaluation. A refusal is a build error on the tokens that the derive gave the call.

mod constraint;
mod cycle;
mod dotted;

pub use constraint::{Limit, constraint};
pub use cycle::cycles;
pub use dotted::{at, key, reads};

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
    let shape = item(field.shape);
    let is_number = matches!(shape, Shape::Integer(..) | Shape::Float | Shape::Decimal);
    let is_date = matches!(shape, Shape::Spelled(Spelling::Date));
    if field.any_sign && !is_number {
        refuse(&["`any_sign` goes on a number; for this field, write `grounded` alone"]);
    }
    if field.any_year && !is_date {
        refuse(&["`any_year` goes on a `Date`; for this field, write `grounded` alone"]);
    }
    if !is_number && !is_date && !matches!(shape, Shape::Text | Shape::Parsed) {
        refuse(&[
            "`grounded` goes on a string, a number or a `Date`, and not on a `DateTime`, an enum or any other type; for a struct, put it on the fields inside",
        ]);
    }
    let mut outer = field;
    while let Some(inner) = newtype_inside(outer.shape) {
        if inner.grounded && (inner.any_sign != field.any_sign || inner.any_year != field.any_year) {
            refuse(&["this field's newtype is `grounded` already, in another way; keep one of the two"]);
        }
        outer = inner;
    }
}

/// Checks `long`.
#[track_caller]
pub const fn long(field: &Field) {
    if !matches!(field.shape.value(), Shape::List(_)) {
        refuse(&["`long` goes on a list, whose items the parts share out; move it to the root's `Vec` of rows"]);
    }
}

/// Checks `complete`.
#[track_caller]
pub const fn complete(field: &Field) {
    let Shape::List(item) = field.shape.value() else {
        return refuse(&["`complete` goes on a list; move it to the `Vec` that has an item for each printed row"]);
    };
    if matches!(item.value(), Shape::Bool) {
        refuse(&[
            "`complete` finds a row by its item's values, and no source prints a `bool`; write a struct for the row",
        ]);
    }
}

/// Checks `identifier`.
#[track_caller]
pub const fn identifier(field: &Field) {
    if !cfg!(feature = "identifiers") {
        refuse(&[
            "`identifier` needs the feature `identifiers` of extract-core; add `features = [\"identifiers\"]` to that dependency",
        ]);
    }
    if !matches!(item(field.shape), Shape::Text | Shape::Parsed) {
        refuse(&["`identifier` goes on a `String`, which keeps leading zeros, or on an `Option` or a `Vec` of them"]);
    }
    let mut outer = field;
    while let Some(inner) = newtype_inside(outer.shape) {
        if inner.identifier.is_some() {
            refuse(&["this field's newtype has an `identifier` already; keep one of the two"]);
        }
        outer = inner;
    }
}

/// The shape behind any newtypes, `Option`s and lists.
const fn item(shape: &Shape) -> &Shape {
    match shape.value() {
        Shape::List(inner) => item(inner),
        other => other,
    }
}

/// The field of the first newtype behind any `Option`s and lists.
const fn newtype_inside(shape: &Shape) -> Option<&'static Field> {
    match shape {
        Shape::Nullable(inner) | Shape::List(inner) => newtype_inside(inner),
        Shape::Named(Named { body: Body::Newtype(field), .. }) => Some(field),
        _ => None,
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
