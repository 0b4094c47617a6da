//! Carrying a reviewer's values over to a new extraction.

use super::compare::same;
use crate::engine::record::Amendment;
use crate::json::Json;

/// Puts the amended parts of `reviewed` into the model's new `answer`, and marks each amendment that it disputes.
///
/// Where an amendment has no certain place, as in a list whose items have moved, the nearest value around it that
/// `fits` the type is kept whole. Amendments that fit nowhere are taken out, and their pointers given back.
pub(super) fn carry_over(
    reviewed: &Json,
    answer: &Json,
    amendments: &mut Vec<Amendment>,
    fits: impl Fn(&Json) -> bool,
) -> (Json, Vec<String>) {
    let (mut merged, mut dropped) = (answer.clone(), Vec::new());
    amendments.retain_mut(|amendment| {
        let ends = amendment.path.match_indices('/').map(|(end, _)| end).skip(1);
        let mut places: Vec<&str> =
            ends.filter_map(|end| amendment.path.get(..end)).chain([&*amendment.path]).collect();
        let moved = places.iter().position(|place| has_moved(reviewed, answer, place));
        places.truncate(moved.unwrap_or(places.len()));
        let placed = places.into_iter().rev().find_map(|place| {
            let mut candidate = merged.clone();
            *candidate.pointer_mut(place)? = reviewed.pointer(place)?.clone();
            fits(&candidate).then_some((place, candidate))
        });
        let Some((place, candidate)) = placed else {
            dropped.push(amendment.path.clone());
            return false;
        };
        merged = candidate;
        amendment.disputed = (!same(reviewed.pointer(place), answer.pointer(place))).then(|| place.to_owned());
        true
    });
    (merged, dropped)
}

/// Whether `place` is a list's item whose index may now mean another item.
fn has_moved(reviewed: &Json, answer: &Json, place: &str) -> bool {
    let list = place.rsplit_once('/').map_or("", |(list, _)| list);
    let Some(before) = reviewed.pointer(list).and_then(Json::as_array) else { return false };
    let after = answer.pointer(list).and_then(Json::as_array).unwrap_or_default();
    let (Some(item), Some(successor)) = (reviewed.pointer(place), answer.pointer(place)) else { return true };
    let likeness_in_place = likeness(item, successor);
    // An item that was amended beyond recognition is known by its neighbours.
    let is_anothers = |other: &Json| !std::ptr::eq(other, item) && likeness(other, successor) > likeness_in_place;
    // The amendment accounts for one member that differs. If most of the others do too, it is another row.
    let other_members = item.as_object().map_or(0, |members| members.len().saturating_sub(1));
    before.len() != after.len()
        || 2 * likeness_in_place < other_members
        || after.iter().any(|other| likeness(item, other) > likeness_in_place)
        || before.iter().any(is_anothers)
}

/// How many members two items share.
fn likeness(a: &Json, b: &Json) -> usize {
    match a.as_object() {
        Some(members) => members.iter().filter(|(key, value)| same(Some(value), b.get(key))).count(),
        None => usize::from(same(Some(a), Some(b))),
    }
}
