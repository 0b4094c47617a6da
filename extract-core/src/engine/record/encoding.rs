//! The text that records and entries are stored as: `{"format": 2, "content": {...}}`. Each carries its own format,
//! because a store that many machines share has no moment at which they all upgrade.
//!
//! Format 2 only adds members to format 1, so one set of types reads both.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::engine::store::{StoreError, StoreErrorKind, from_stored};

const FORMAT: u32 = 2;

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    format: u32,
    content: T,
}

#[derive(Deserialize)]
struct FormatAlone {
    format: u32,
}

pub(super) fn encode(content: &impl Serialize) -> Result<String, StoreError> {
    serde_json::to_string(&Stored { format: FORMAT, content }).map_err(|_| StoreErrorKind::Damaged.into())
}

pub(super) fn decode<T: DeserializeOwned>(text: &str) -> Result<T, StoreError> {
    let FormatAlone { format } = serde_json::from_str(text).map_err(|_| StoreErrorKind::Damaged)?;
    if format > FORMAT {
        return Err(StoreErrorKind::NewerFormat.into());
    }
    Ok(from_stored::<Stored<T>, _>(&mut serde_json::Deserializer::from_str(text))?.content)
}
