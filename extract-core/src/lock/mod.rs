//! Fingerprints of a shape, and their comparison with a lock.
//!
//! What is hashed, and how, is lock format 1. It never changes, or an upgrade would fail its users' builds.
//! So an attribute that joins the format adds to a hash only where it is used.

mod compare;
mod hash;
mod rule_text;
mod walk;

use crate::shape::Root;
use walk::{Part, Walk};

#[doc(hidden)]
pub mod __private {
    pub use super::compare::{Locked, drift};
    pub use super::rule_text::rule_text;
    pub use super::{fingerprint, fingerprints};
}

/// One number for all that a lock guards: shape, rules, descriptions, prompt and version. It is the same on every
/// machine and in every release.
pub const fn fingerprint(root: &Root) -> u64 {
    Walk::over(root, &mut []).total.finish()
}

/// The fingerprint and the label of each part of a document, in the order of the lock.
pub fn fingerprints(root: &Root) -> Vec<(u64, String)> {
    let mut parts = vec![Part::NONE; Walk::over(root, &mut []).count];
    Walk::over(root, &mut parts);
    parts.iter().map(|part| (part.fingerprint, part.label(&parts).as_str().to_owned())).collect()
}
