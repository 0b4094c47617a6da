//! A reader in the engine: as a check on records, and learning from those that people have reviewed.

mod check;
mod reviewed;

pub use check::SecondReader;
pub use reviewed::reviewed_examples;
