//! Comparing values by what they mean, and walking their leaves.

use std::hash::{DefaultHasher, Hash as _, Hasher as _};

use crate::json::{Json, escape_segment};
use crate::number::Number;

/// Whether two values mean the same: `9.5` and `9.50` do.
pub(super) fn same(a: Option<&Json>, b: Option<&Json>) -> bool {
    match (a, b) {
        (Some(Json::Number(a)), Some(Json::Number(b))) => Number::parse(a).compare(&Number::parse(b)).is_eq(),
        (Some(Json::Array(a)), Some(Json::Array(b))) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(Some(a), Some(b)))
        }
        (Some(Json::Object(a)), Some(object @ Json::Object(b))) => {
            a.len() == b.len() && a.iter().all(|(key, a)| same(Some(a), object.get(key)))
        }
        _ => a == b,
    }
}

/// A hash that is equal for values that are the [`same`].
pub(super) fn digest(value: &Json) -> u64 {
    let mut hasher = DefaultHasher::new();
    match value {
        // Adding zero turns a negative zero into zero.
        Json::Number(digits) => digits.parse::<f64>().map(|number| (number + 0.0).to_bits()).ok().hash(&mut hasher),
        Json::Array(items) => items.iter().for_each(|item| digest(item).hash(&mut hasher)),
        // A sum is blind to the order of the keys.
        Json::Object(members) => {
            members.iter().fold(0_u64, |sum, (_, member)| sum.wrapping_add(digest(member))).hash(&mut hasher);
        }
        other => other.hash(&mut hasher),
    }
    hasher.finish()
}

/// Each scalar and null within `value`, with its pointer. `value` itself stands at `pointer`.
pub(super) fn leaves<'a>(value: &'a Json, pointer: &str) -> Vec<(String, &'a Json)> {
    let (mut found, mut pending) = (Vec::new(), vec![(pointer.to_owned(), value)]);
    while let Some((pointer, value)) = pending.pop() {
        match value {
            Json::Array(items) => {
                pending
                    .extend(items.iter().enumerate().rev().map(|(index, item)| (format!("{pointer}/{index}"), item)));
            }
            Json::Object(members) => pending.extend(
                members.iter().rev().map(|(key, member)| (format!("{pointer}/{}", escape_segment(key)), member)),
            ),
            leaf => found.push((pointer, leaf)),
        }
    }
    found
}
