//! Names in hexadecimal: the hash of some content, or one that nobody else has.

use std::hash::{BuildHasher as _, RandomState};

use sha2::{Digest as _, Sha256};

pub(super) fn sha256(content: impl AsRef<[u8]>) -> String {
    Sha256::digest(content).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// `fastrand` would not do: its seed is the clock, and a program may set it.
pub(super) fn unique() -> String {
    let random = || RandomState::new().hash_one(std::process::id());
    format!("{:016x}{:016x}", random(), random())
}
