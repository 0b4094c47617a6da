//! Compares a shape with its lock during constant evaluation, and words the first difference.

use super::walk::{Kind, Part, Walk};
use crate::const_text::{ConstText, same};
use crate::shape::{Root, Shape};

/// A lock, as the derive read it.
#[derive(Clone, Copy, Debug)]
pub struct Locked {
    /// Each part's fingerprint and label.
    pub parts: &'static [(u64, &'static str)],
    /// What is wrong with the lock or the files beside it; empty if nothing is.
    pub fault: &'static str,
    /// What to do about a difference.
    pub advice: &'static str,
}

/// The message of the build error, if there is drift. `ROOM` is one more than the lock has parts, so the first
/// difference is among that many.
pub const fn drift<const ROOM: usize>(root: &Root, lock: Locked) -> Option<ConstText> {
    let type_name = if let Shape::Named(named) = root.shape { named.name } else { root.name };
    if !lock.fault.is_empty() {
        return Some(ConstText::of(&["`", type_name, "` is locked, and ", lock.fault]));
    }
    let mut parts = [Part::NONE; ROOM];
    let count = Walk::over(root, &mut parts).count;
    let (mut index, mut locked) = (0, lock.parts);
    while let [(fingerprint, _), rest @ ..] = locked
        && index < count
        && parts[index].fingerprint == *fingerprint
    {
        (index, locked) = (index + 1, rest);
    }
    if index == count && locked.is_empty() {
        return None;
    }

    let text = ConstText::of(&["`", type_name, "` no longer matches schemas/", root.name, ".lock: "]);
    let part = &parts[index];
    let label = part.label(&parts);
    let text = match locked {
        [(_, expected), ..] if same(expected, label.as_str()) => name(text, part, &label).and(" changed"),
        [(_, expected), ..] if index == count || lists(locked, label.as_str()) => {
            text.and(expected).and(" was removed or moved")
        }
        _ => name(text, part, &label).and(" is new"),
    };
    Some(text.and(". ").and(lock.advice))
}

const fn lists(mut locked: &[(u64, &str)], label: &str) -> bool {
    while let [(_, listed), rest @ ..] = locked {
        if same(listed, label) {
            return true;
        }
        locked = rest;
    }
    false
}

/// Appends the part's label, and where it is in Rust.
const fn name(text: ConstText, part: &Part, label: &ConstText) -> ConstText {
    let text = text.and(label.as_str());
    match part.kind {
        Kind::Setting => text,
        Kind::Type | Kind::Rule | Kind::Variant => text.and(" (`").and(part.owner).and("`)"),
        Kind::Field | Kind::Inner => text.and(" (`").and(part.owner).and(".").and(part.ident).and("`)"),
    }
}
