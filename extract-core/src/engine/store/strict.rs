//! Reading stored JSON so that nothing which a newer release added is dropped.

use serde::{Deserialize, Deserializer};

use super::StoreErrorKind;

/// Reads a `T`. An unknown member or variant is a newer release's, and writing the `T` back would lose it.
pub(crate) fn from_stored<'de, T: Deserialize<'de>, D: Deserializer<'de>>(stored: D) -> Result<T, StoreErrorKind> {
    let mut has_unknown_member = false;
    // serde's own text is not passed on, as it may quote a value.
    match serde_ignored::deserialize(stored, |_| has_unknown_member = true) {
        _ if has_unknown_member => Err(StoreErrorKind::NewerFormat),
        Err(error) if error.to_string().starts_with("unknown variant") => Err(StoreErrorKind::NewerFormat),
        Err(_) => Err(StoreErrorKind::Damaged),
        Ok(content) => Ok(content),
    }
}
