//! The text that records and entries are stored as: `{"format": 2, "content": {...}}`. Each carries its own format,
//! because a store that many machines share has no moment at which they all upgrade.
//!
//! Format 2 only adds members to format 1, so one set of types reads both. It also packs a long text, and a long
//! source too, as `{"format":2,"deflated":"..."}`, in Base64, since a store takes only text.

use std::borrow::Cow;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::engine::deflate::{deflate, inflate};
use crate::engine::store::{StoreError, StoreErrorKind, from_stored};

const FORMAT: u32 = 2;

/// What stands before and after the Base64 of a packed text.
const PACKED: (&str, &str) = (r#"{"format":2,"deflated":""#, r#""}"#);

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
    Ok(pack(serde_json::to_string(&Stored { format: FORMAT, content }).map_err(|_| StoreErrorKind::Damaged)?))
}

/// The text as it is stored.
pub(crate) fn pack(text: String) -> String {
    let packed = deflate(text.as_bytes()).map(|bytes| [PACKED.0, &BASE64_STANDARD.encode(bytes), PACKED.1].concat());
    packed.filter(|packed| packed.len() < text.len()).unwrap_or(text)
}

/// The text that was given to [`pack`]. Any other envelope is left for its reader to refuse.
pub(crate) fn unpack(stored: &str) -> Result<Cow<'_, str>, StoreError> {
    let packed = stored.strip_prefix(PACKED.0).and_then(|rest| rest.strip_suffix(PACKED.1));
    let Some(packed) = packed.filter(|packed| !packed.contains('"')) else { return Ok(Cow::Borrowed(stored)) };
    let bytes = BASE64_STANDARD.decode(packed).ok().and_then(|deflated| inflate(&deflated).ok());
    Ok(Cow::Owned(bytes.and_then(|bytes| String::from_utf8(bytes).ok()).ok_or(StoreErrorKind::Damaged)?))
}

pub(super) fn decode<T: DeserializeOwned>(stored: &str) -> Result<T, StoreError> {
    let text = &*unpack(stored)?;
    let FormatAlone { format } = serde_json::from_str(text).map_err(|_| StoreErrorKind::Damaged)?;
    if format > FORMAT {
        return Err(StoreErrorKind::NewerFormat.into());
    }
    Ok(from_stored::<Stored<T>, _>(&mut serde_json::Deserializer::from_str(text))?.content)
}
