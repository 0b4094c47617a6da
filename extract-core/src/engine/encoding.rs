//! The text that records and entries are stored as: `{"format": 1, "content": {...}}`. Each carries its own format,
//! because a store that many machines share has no moment at which they all upgrade.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::store::{StoreError, StoreErrorKind};

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    format: u32,
    content: T,
}

pub(super) fn encode(content: &impl Serialize) -> Result<String, StoreError> {
    serde_json::to_string(&Stored { format: FORMAT, content }).map_err(damaged)
}

pub(super) fn decode<T: DeserializeOwned>(text: &str) -> Result<T, StoreError> {
    let stored: Stored<&RawValue> = serde_json::from_str(text).map_err(damaged)?;
    if stored.format > FORMAT {
        return Err(StoreErrorKind::NewerFormat.into());
    }
    serde_json::from_str(stored.content.get()).map_err(damaged)
}

/// serde's own text may quote a value.
fn damaged(_: serde_json::Error) -> StoreError {
    StoreErrorKind::Damaged.into()
}
