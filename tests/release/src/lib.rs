//! The document types and the xtask of a user of release 0.1.0.

pub mod attributes;
pub mod office;
pub mod rules;

/// The commands, for the types of this crate.
pub fn xtask() -> extract_xtask::Xtask {
    extract_xtask::Xtask::new().context::<office::Prices>()
}
