//! What passes between the engine and a store. `Debug` shows sizes, never text.

use std::fmt;

use super::{CatalogRow, IndexRow, OutboxRow, WordSet, Words};
use crate::engine::key::{Key, Status};
use crate::engine::stored_file::StoredFile;

/// A record as it is stored.
#[derive(Clone, PartialEq, Eq)]
pub struct RecordRow {
    key: Key,
    entries: u64,
    status: Status,
    body: String,
}

impl RecordRow {
    /// A row with these parts.
    pub fn new(key: Key, entries: u64, status: Status, body: impl Into<String>) -> RecordRow {
        RecordRow { key, entries, status, body: body.into() }
    }

    /// Whose record it is.
    pub fn key(&self) -> &Key {
        &self.key
    }

    /// How many entries its trail has. Every commit raises it, so it guards the writes.
    pub fn entries(&self) -> u64 {
        self.entries
    }

    /// What a [`Query`] selects by. Store it as [`Status::name`].
    pub fn status(&self) -> Status {
        self.status
    }

    /// The rest of the record.
    pub fn body(&self) -> &str {
        &self.body
    }
}

impl fmt::Debug for RecordRow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("RecordRow");
        fields.field("key", &self.key).field("entries", &self.entries).field("status", &self.status);
        fields.field("body_bytes", &self.body.len()).finish()
    }
}

/// An audit entry as it is stored.
#[derive(Clone, PartialEq, Eq)]
pub struct EntryRow {
    number: u64,
    summary: String,
    data: Option<String>,
}

impl EntryRow {
    /// A row with these parts.
    pub fn new(number: u64, summary: impl Into<String>, data: Option<String>) -> EntryRow {
        EntryRow { number, summary: summary.into(), data }
    }

    /// Its place in the trail, from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Who did what, and when. It is short, holds no document data, and outlives an erasure.
    pub fn summary(&self) -> &str {
        &self.summary
    }

    /// The prompts, replies and values, which an erasure removes.
    pub fn data(&self) -> Option<&str> {
        self.data.as_deref()
    }
}

impl fmt::Debug for EntryRow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("EntryRow");
        fields.field("number", &self.number).field("data_bytes", &self.data().map(str::len)).finish_non_exhaustive()
    }
}

/// One write: a record, and the entries that its trail gains.
#[derive(Clone)]
pub struct Commit {
    pub(crate) record: RecordRow,
    pub(crate) entries: Vec<EntryRow>,
    pub(crate) source: Option<String>,
    pub(crate) erases: bool,
    pub(crate) holder: Option<String>,
    pub(crate) files: Vec<StoredFile>,
    pub(crate) index: Option<IndexRow>,
    pub(crate) claims_key: bool,
    pub(crate) outbox: Option<OutboxRow>,
    pub(crate) catalog: Option<CatalogRow>,
}

impl Commit {
    pub(crate) fn new(record: RecordRow, entries: Vec<EntryRow>) -> Commit {
        Commit {
            record,
            entries,
            source: None,
            erases: false,
            holder: None,
            files: Vec::new(),
            index: None,
            claims_key: false,
            outbox: None,
            catalog: None,
        }
    }

    /// The record, which replaces any other under its key.
    pub fn record(&self) -> &RecordRow {
        &self.record
    }

    /// The new entries, in order: one for an act, and a whole trail for a copy.
    pub fn entries(&self) -> &[EntryRow] {
        &self.entries
    }

    /// How many entries the writer saw: 0 if there was no record.
    pub fn expected(&self) -> u64 {
        self.record.entries.saturating_sub(self.entries.len() as u64)
    }

    /// A source to replace the stored one. Without it, the stored one stays.
    pub fn source(&self) -> Option<&str> {
        self.source.as_deref()
    }

    /// Whether the stored source, and the [data](EntryRow::data) of every stored entry, are removed first. So are the
    /// record's files and its row of the key index, in a store that has them.
    pub fn erases(&self) -> bool {
        self.erases
    }

    /// The holder of the lease that the write depends on.
    pub fn holder(&self) -> Option<&str> {
        self.holder.as_deref()
    }

    /// Files that the record has from now on, beside those that it had. Only a [`FileStore`](super::FileStore) gets any.
    pub fn files(&self) -> &[StoredFile] {
        &self.files
    }

    /// The record's new row of the [`KeyIndex`](super::KeyIndex). Without one, the row that is stored keeps its keys, and
    /// the record counts as [unindexed](super::KeyIndex::unindexed).
    pub fn index(&self) -> Option<&IndexRow> {
        self.index.as_ref()
    }

    /// A key that the record must be the first to hold. The commit fails with a conflict if another record of its type
    /// [holds](IndexRow::held) it. A record's first commit claims none.
    pub fn claimed_key(&self) -> Option<&str> {
        self.index.as_ref().filter(|_| self.claims_key)?.held().map(|(hash, _)| hash)
    }

    /// The record's row of the [`Outbox`](super::Outbox), which replaces the stored one. A record that has never had an
    /// event has none.
    pub fn outbox(&self) -> Option<&OutboxRow> {
        self.outbox.as_ref()
    }

    /// The record's new row of the [`Catalog`](super::Catalog). Without one, the stored words are dropped, and the record
    /// counts as [uncataloged](super::Catalog::uncataloged). The row of an erasing commit always has words.
    pub fn catalog(&self) -> Option<&CatalogRow> {
        self.catalog.as_ref()
    }
}

impl fmt::Debug for Commit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Commit");
        fields.field("record", &self.record).field("entries", &self.entries).field("erases", &self.erases);
        fields.finish_non_exhaustive()
    }
}

/// Which records to list. Its conditions all hold; the default has none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Query {
    document: Option<String>,
    id_prefix: Option<String>,
    status: Option<Status>,
    // A store's catalog applies these two, or else the engine does.
    only_flagged: bool,
    words: Words,
    // The engine always applies this one.
    pub(crate) omits_failed: bool,
}

impl Query {
    /// Every record.
    pub fn new() -> Query {
        Query::default()
    }

    /// Only records of the type with this name.
    #[must_use]
    pub fn with_document(self, name: impl Into<String>) -> Query {
        Query { document: Some(name.into()), ..self }
    }

    /// Only records whose id begins with exactly this text.
    #[must_use]
    pub fn with_id_prefix(self, prefix: impl Into<String>) -> Query {
        Query { id_prefix: Some(prefix.into()), ..self }
    }

    /// Only records in this status.
    #[must_use]
    pub fn with_status(self, status: Status) -> Query {
        Query { status: Some(status), ..self }
    }

    /// Only open records with a finding that is not waived.
    #[must_use]
    pub fn with_flagged(self) -> Query {
        Query { only_flagged: true, ..self.with_status(Status::Extracted) }
    }

    /// Only records that have every word of `text` in their id, their name, their value or their document's text.
    ///
    /// Words are runs of letters and digits, and are compared without letter case and accents. In an id, a name or a
    /// value, a word's first 3 to 12 characters find it too. Text without a word sets no condition.
    #[must_use]
    pub fn with_search(self, text: impl AsRef<str>) -> Query {
        let mut words = WordSet::default();
        words.add(text.as_ref());
        Query { words: words.finish(), ..self }
    }

    /// Leaves out the documents that have only failed attempts, unless [`with_status`](Self::with_status) asks for them.
    #[must_use]
    pub fn without_failed(self) -> Query {
        Query { omits_failed: true, ..self }
    }

    /// The type's name that is asked for.
    pub fn document(&self) -> Option<&str> {
        self.document.as_deref()
    }

    /// The start of the id that is asked for.
    pub fn id_prefix(&self) -> Option<&str> {
        self.id_prefix.as_deref()
    }

    /// The status that is asked for.
    pub fn status(&self) -> Option<Status> {
        self.status
    }

    /// Whether only [flagged](CatalogRow::is_flagged) records are asked for. [`Store::list`](super::Store::list) ignores it.
    pub fn is_flagged(&self) -> bool {
        self.only_flagged
    }

    /// The [words](CatalogRow::words) that a record must all have. [`Store::list`](super::Store::list) ignores them.
    pub fn words(&self) -> &[String] {
        &self.words.0
    }
}

/// Some of the records that match a [`Query`].
#[derive(Clone, Debug)]
pub struct Page {
    pub(crate) records: Vec<RecordRow>,
    pub(crate) next: Option<String>,
}

impl Page {
    /// A page, and the cursor of the next one. A page may be empty though more follow.
    pub fn new(records: Vec<RecordRow>, next: Option<String>) -> Page {
        Page { records, next }
    }

    /// Its records.
    pub fn records(&self) -> &[RecordRow] {
        &self.records
    }

    /// The cursor of the next page; `None` on the last.
    pub fn next(&self) -> Option<&str> {
        self.next.as_deref()
    }
}
