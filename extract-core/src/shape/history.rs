//! What a type says of its earlier versions.

use crate::migrate::{MigrationError, StoredValue};

/// One `renamed_from` of a field or a variant.
#[derive(Clone, Copy, Debug)]
pub struct Renamed {
    /// The earlier wire name.
    pub name: &'static str,
    /// The first version that no longer used it.
    pub before: u32,
}

/// One `migrate` step of a root.
#[derive(Clone, Copy, Debug)]
pub struct Migration {
    /// The version that it takes to the next.
    pub from: u32,
    /// The function's path, as it is written.
    pub function: &'static str,
    /// The function.
    pub run: fn(&mut StoredValue) -> Result<(), MigrationError>,
}
