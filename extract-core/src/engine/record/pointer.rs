//! JSON Pointers into a record's value.

use crate::json::Json;

/// Whether `pointer` is `outer`, or leads into it.
pub(crate) fn is_within(pointer: &str, outer: &str) -> bool {
    pointer.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Whether one of the two leads into the other.
pub(crate) fn overlaps(a: &str, b: &str) -> bool {
    is_within(a, b) || is_within(b, a)
}

/// Wire text as a tree; null if there is none.
pub(crate) fn parse(text: Option<&str>) -> Json {
    text.and_then(|text| Json::parse(text).ok()).unwrap_or(Json::Null)
}

/// The wire text of the part of `value` at `pointer`.
pub(super) fn text_at(value: Option<&str>, pointer: &str) -> Option<String> {
    Json::parse(value?).ok()?.pointer(pointer).map(Json::to_string)
}
