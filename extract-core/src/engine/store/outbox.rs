//! The capability of finding the records that have events to hand on.

use jiff::Timestamp;

use super::{Key, Page, StoreFuture};

/// A store that indexes the [outbox row](super::Commit::outbox) of each commit.
///
/// The events themselves are in their record's body, so they are written, copied and erased with it.
pub trait Outbox: Send + Sync {
    /// A page of the records that have pending events: the first, or the one after the page whose [`Page::next`] was
    /// `cursor`. Those that have [waited longest](OutboxRow::since) come first, if the store can order them.
    fn pending<'a>(&'a self, cursor: Option<&'a str>) -> StoreFuture<'a, Page>;

    /// The record whose row names this [stream](OutboxRow::stream), whether or not it has pending events.
    fn owner<'a>(&'a self, stream: &'a str) -> StoreFuture<'a, Option<Key>>;
}

/// What an [`Outbox`] keeps of a record that has had an event.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OutboxRow {
    pub(crate) stream: String,
    pub(crate) pending: u64,
    pub(crate) since: Option<Timestamp>,
}

impl OutboxRow {
    /// The start that the names of all the record's events share. It is hexadecimal, and no other record has it.
    pub fn stream(&self) -> &str {
        &self.stream
    }

    /// How many of its events are pending.
    pub fn pending(&self) -> u64 {
        self.pending
    }

    /// When the oldest pending event was written, if there is one. A store may round it to microseconds.
    pub fn since(&self) -> Option<Timestamp> {
        self.since
    }
}
