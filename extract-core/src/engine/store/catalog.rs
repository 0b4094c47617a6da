//! The capability of searching, counting and listing flagged records without reading them all.

use std::collections::HashMap;
use std::fmt;

use jiff::Timestamp;

use super::{Key, Page, Query, StoreFuture};
use crate::engine::key::Status;

/// A store that indexes the [catalog row](super::Commit::catalog) of each commit.
pub trait Catalog: Send + Sync {
    /// As [`Store::list`](super::Store::list), and [`Query::is_flagged`] and [`Query::words`] hold too.
    fn select<'a>(&'a self, query: &'a Query, cursor: Option<&'a str>) -> StoreFuture<'a, Page>;

    /// Counts the records of the type `document`, or those of every type.
    fn counts<'a>(&'a self, document: Option<&'a str>) -> StoreFuture<'a, Counts>;

    /// Some of the records, of the type `document` or of any, that have been given no words since their last commit
    /// without a row. The page has a cursor if there may be more. The engine catalogs them and asks again, so the cursor
    /// is never given back.
    fn uncataloged<'a>(&'a self, document: Option<&'a str>) -> StoreFuture<'a, Page>;

    /// Applies each record's row, and leaves the record as it is. A row is passed over unless the record's trail still
    /// has [`entries`](CatalogRow::entries) entries.
    fn update(&self, rows: Vec<CatalogRow>) -> StoreFuture<'_, ()>;
}

/// What a [`Catalog`] finds a record by. `Debug` shows no words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CatalogRow {
    pub(crate) key: Key,
    pub(crate) entries: u64,
    pub(crate) is_flagged: bool,
    pub(crate) words: Option<Words>,
}

impl CatalogRow {
    /// Whose row it is.
    pub fn key(&self) -> &Key {
        &self.key
    }

    /// How many entries the record's trail has.
    pub fn entries(&self) -> u64 {
        self.entries
    }

    /// Whether the record has a finding that is not waived.
    pub fn is_flagged(&self) -> bool {
        self.is_flagged
    }

    /// The words that replace the record's stored ones. Without them, the stored ones stay.
    ///
    /// They are document data. Each has one to 64 letters and digits, and is compared byte for byte.
    pub fn words(&self) -> Option<&[String]> {
        self.words.as_ref().map(|words| words.0.as_slice())
    }
}

/// Words that are sorted and distinct. `Debug` shows only their number.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Words(pub(crate) Vec<String>);

impl fmt::Debug for Words {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} words", self.0.len())
    }
}

/// How many records and pending events a store has.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    statuses: HashMap<Status, u64>,
    flagged: u64,
    pending_events: u64,
    oldest_pending_event: Option<Timestamp>,
}

impl Counts {
    /// Counts of nothing, for a store to add to.
    pub fn new() -> Counts {
        Counts::default()
    }

    /// Adds records in this status.
    #[must_use]
    pub fn with_records(mut self, status: Status, records: u64) -> Counts {
        *self.statuses.entry(status).or_default() += records;
        self
    }

    /// Adds to the flagged records in [`Status::Extracted`].
    #[must_use]
    pub fn with_flagged(self, records: u64) -> Counts {
        Counts { flagged: self.flagged + records, ..self }
    }

    /// Adds pending events, of which the oldest was written at `since`.
    #[must_use]
    pub fn with_pending_events(self, events: u64, since: Option<Timestamp>) -> Counts {
        let oldest_pending_event = self.oldest_pending_event.into_iter().chain(since).min();
        Counts { pending_events: self.pending_events + events, oldest_pending_event, ..self }
    }

    /// The records in this status.
    pub fn of(&self, status: Status) -> u64 {
        self.statuses.get(&status).copied().unwrap_or_default()
    }

    /// The open records with a finding that is not waived.
    pub fn flagged(&self) -> u64 {
        self.flagged
    }

    /// The events that are not acknowledged.
    pub fn pending_events(&self) -> u64 {
        self.pending_events
    }

    /// When the oldest of those was written.
    pub fn oldest_pending_event(&self) -> Option<Timestamp> {
        self.oldest_pending_event
    }
}
