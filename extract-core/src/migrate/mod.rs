//! Bringing data that was written under an earlier version up to today's.

use std::fmt;

/// A stored document, as the function of a `migrate` step sees it.
#[non_exhaustive]
pub struct StoredValue {}

/// Why a `migrate` step failed.
#[derive(Debug)]
#[non_exhaustive]
pub struct MigrationError {}

impl fmt::Display for MigrationError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a migration failed")
    }
}

impl std::error::Error for MigrationError {}
