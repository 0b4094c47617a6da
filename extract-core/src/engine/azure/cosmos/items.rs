//! The items of a record's partition, in format 2. An item of format 1 lacks the members that have a default, and takes
//! format 2 when it is next written.
//!
//! Cosmos DB holds numbers as doubles, so a document's values are only ever inside strings. No id or partition key has
//! any of the caller's text in it.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::fault::Fault;
use crate::engine::hex;
use crate::engine::store::{Key, StoreErrorKind, from_stored};

const FORMAT: u64 = 2;

/// What the items of one kind hold beside their id, partition, kind and format.
pub(super) trait Content: Serialize + DeserializeOwned + Send + Sync {
    /// Also the id, where a partition has one item of the kind.
    const KIND: &'static str;

    fn id(&self) -> String {
        Self::KIND.to_owned()
    }
}

/// An item as it was read.
pub(super) struct Item<T> {
    pub(super) partition: String,
    pub(super) etag: String,
    pub(super) content: T,
}

/// Something of any size: in its item, or in [`Part`]s that were written before the item.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Stored<T> {
    Whole(T),
    Parts(Parts),
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Parts {
    pub(super) name: String,
    pub(super) count: usize,
}

/// The record. Its ETag guards every commit.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Head {
    pub(super) document: String,
    pub(super) document_id: String,
    pub(super) status: String,
    pub(super) entries: u64,
    /// The entries up to this one have no data, even if their items have yet to lose it.
    pub(super) erased: u64,
    pub(super) body: Stored<String>,
    /// The parts of the source, so that the commit which replaces it can remove them without reading it.
    pub(super) source_parts: Option<Parts>,
    /// The parts of each file's Base64, by its hash.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) files: BTreeMap<String, Parts>,
    #[serde(default)]
    pub(super) keys: Keys,
    /// The name of its stream of events, once it has had one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) stream: Option<String>,
    /// It is there while the record has pending events.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) outbox: Option<String>,
}

/// A record's row of the key index.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Keys {
    /// It is empty while the record is unindexed.
    pub(super) definition: String,
    pub(super) current: Option<String>,
    pub(super) held: Option<String>,
    pub(super) held_since: Option<Timestamp>,
}

/// Says which record is about to take a key. It stands alone in the key's partition, and only while that lasts.
#[derive(Serialize, Deserialize)]
pub(super) struct Reservation {
    /// The record's partition.
    pub(super) owner: String,
    /// How many entries its writer saw.
    pub(super) follows: u64,
}

/// The entries of one commit: one for an act, and any number for a copy, which so fits in one batch.
#[derive(Serialize, Deserialize)]
pub(super) struct Entries {
    pub(super) first: u64,
    /// By this a writer knows its own commit, after the answer to it was lost.
    #[serde(rename = "commitId")]
    pub(super) commit: String,
    pub(super) summaries: Stored<Vec<String>>,
    pub(super) data: Option<Stored<Vec<Option<String>>>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SourceText {
    pub(super) text: Option<Stored<String>>,
}

/// A piece of the JSON of something [`Stored`]. Nothing reads it until a commit names it.
#[derive(Serialize, Deserialize)]
pub(super) struct Part {
    pub(super) name: String,
    pub(super) index: usize,
    #[serde(rename = "commitId")]
    pub(super) commit: String,
    /// How many entries its writer saw.
    pub(super) follows: u64,
    /// Summaries outlive an erasure.
    pub(super) erasable: bool,
    pub(super) text: String,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Lease {
    pub(super) holder: String,
    pub(super) expires: Timestamp,
}

/// The note that an erasing commit leaves until the older items have lost their data.
#[derive(Serialize, Deserialize)]
pub(super) struct Erasure {
    #[serde(rename = "commitId")]
    pub(super) commit: String,
    /// How many entries the trail had before that commit, and after it.
    pub(super) before: u64,
    pub(super) after: u64,
}

impl Content for Head {
    const KIND: &'static str = "record";
}

impl Content for Entries {
    const KIND: &'static str = "entries";

    fn id(&self) -> String {
        Entries::id_from(self.first)
    }
}

impl Entries {
    pub(super) fn id_from(first: u64) -> String {
        format!("entries-{first}")
    }
}

impl Content for SourceText {
    const KIND: &'static str = "source";
}

impl Content for Part {
    const KIND: &'static str = "part";

    fn id(&self) -> String {
        Part::id_of(&self.name, self.index)
    }
}

impl Part {
    pub(super) fn id_of(name: &str, index: usize) -> String {
        format!("part-{name}-{index}")
    }
}

impl Content for Lease {
    const KIND: &'static str = "lease";
}

impl Content for Reservation {
    const KIND: &'static str = "reservation";
}

impl Content for Erasure {
    const KIND: &'static str = "erasure";
}

impl<T> Stored<T> {
    pub(super) fn parts(&self) -> Option<&Parts> {
        match self {
            Stored::Whole(_) => None,
            Stored::Parts(parts) => Some(parts),
        }
    }
}

/// A hash spreads the writes evenly, and fits the 101 bytes that a container without large keys looks at.
pub(super) fn partition_of(key: &Key) -> String {
    // A type's name has no colon.
    hex::sha256(format!("{}:{}", key.document(), key.id()))
}

pub(super) fn partition_of_reservation(document: &str, hash: &str) -> String {
    // No record's partition is the hash of a text that begins with a colon.
    hex::sha256(format!(":{document}:{hash}"))
}

pub(super) fn encode<T: Content>(partition: &str, content: &T) -> Result<Value, Fault> {
    let Ok(Value::Object(mut members)) = serde_json::to_value(content) else { return Err(Fault::damaged()) };
    let envelope = [
        ("id", content.id().into()),
        ("partition", partition.into()),
        ("kind", T::KIND.into()),
        ("format", FORMAT.into()),
    ];
    members.extend(envelope.map(|(name, value): (&str, Value)| (name.to_owned(), value)));
    Ok(Value::Object(members))
}

pub(super) fn decode<T: Content>(mut item: Value) -> Result<Item<T>, Fault> {
    if item.get("format").and_then(Value::as_u64).ok_or_else(Fault::damaged)? > FORMAT {
        return Err(StoreErrorKind::NewerFormat.into());
    }
    let text = |name: &str| item.get(name).and_then(Value::as_str).map(str::to_owned).ok_or_else(Fault::damaged);
    let (partition, etag) = (text("partition")?, text("_etag")?);
    if let Some(members) = item.as_object_mut() {
        // The service's own members begin with an underscore.
        members.retain(|name, _| !name.starts_with('_') && !["id", "partition", "kind", "format"].contains(&&**name));
    }
    Ok(Item { partition, etag, content: from_stored(item)? })
}
