//! What a store may be able to do beyond keeping records.

use std::fmt;

use jiff::Timestamp;

use super::{Key, Page, StoreFuture};

/// A store that keeps the [files](super::Commit::files) of its commits.
///
/// It keeps equal content once, however often a record is given it. A file is removed when the last record that has it
/// is [erased](super::Commit::erases).
pub trait FileStore: Send + Sync {
    /// The bytes of the file with this hash, if the record under `key` has it.
    fn file<'a>(&'a self, key: &'a Key, hash: &'a str) -> StoreFuture<'a, Option<Vec<u8>>>;
}

/// A store that finds the records whose types declare a `key` by that key, and lets only one be the first to hold it.
///
/// It keeps the [row](super::Commit::index) of each commit, and honours its [claim](super::Commit::claimed_key).
pub trait KeyIndex: Send + Sync {
    /// Some of the records of the type `document` that have no row of this `definition` since their last commit. The
    /// page has a cursor if there may be more. The engine indexes them and asks again, so the cursor is never given back.
    fn unindexed<'a>(&'a self, document: &'a str, definition: &'a str) -> StoreFuture<'a, Page>;

    /// Replaces each record's row, and leaves the record as it is. A row is passed over unless the record's trail still
    /// has [`entries`](IndexRow::entries) entries.
    fn index(&self, rows: Vec<IndexRow>) -> StoreFuture<'_, ()>;

    /// The rows of the type `document` that have `hash` as their current or their held key.
    fn twins<'a>(&'a self, document: &'a str, hash: &'a str) -> StoreFuture<'a, Vec<IndexRow>>;
}

/// A record's keys, as hashes. `Debug` shows none, because a short key can be guessed from its hash.
#[derive(Clone, PartialEq, Eq)]
pub struct IndexRow {
    key: Key,
    entries: u64,
    definition: String,
    current: Option<String>,
    held: Option<(String, Timestamp)>,
}

impl IndexRow {
    /// A row with these parts.
    pub fn new(
        key: Key,
        entries: u64,
        definition: impl Into<String>,
        current: Option<String>,
        held: Option<(String, Timestamp)>,
    ) -> IndexRow {
        IndexRow { key, entries, definition: definition.into(), current, held }
    }

    /// The same keys, for a trail of another length.
    pub(crate) fn with_entries(self, entries: u64) -> IndexRow {
        IndexRow { entries, ..self }
    }

    /// Whose row it is.
    pub fn key(&self) -> &Key {
        &self.key
    }

    /// How many entries the record's trail has.
    pub fn entries(&self) -> u64 {
        self.entries
    }

    /// Names the declaration that the keys were made under. It is never empty.
    pub fn definition(&self) -> &str {
        &self.definition
    }

    /// The key of the record's value.
    pub fn current(&self) -> Option<&str> {
        self.current.as_deref()
    }

    /// The key that the record was last submitted with, and since when it has held it.
    pub fn held(&self) -> Option<(&str, Timestamp)> {
        self.held.as_ref().map(|(hash, since)| (hash.as_str(), *since))
    }
}

impl fmt::Debug for IndexRow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("IndexRow").field("key", &self.key).field("entries", &self.entries).finish_non_exhaustive()
    }
}
