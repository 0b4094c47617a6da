//! Where records and their audit trails are kept.
//!
//! [`Sqlite`] needs no set-up. A store of your own implements [`Store`], and proves itself with [`conformance::run`].
//! A store holds text that it need not understand: it orders the writes, and keeps each one whole.
//! It may also declare capabilities, [`FileStore`], [`KeyIndex`], [`Outbox`] and [`Catalog`], and has none by default.

mod capabilities;
mod catalog;
pub mod conformance;
mod error;
mod outbox;
mod rows;
mod sqlite;
mod strict;
mod words;

use std::time::Duration;

pub use capabilities::{FileStore, IndexRow, KeyIndex};
pub(crate) use catalog::Words;
pub use catalog::{Catalog, CatalogRow, Counts};
pub use error::{StoreError, StoreErrorKind};
pub use outbox::{Outbox, OutboxRow};
pub use rows::{Commit, EntryRow, Page, Query, RecordRow};
pub use sqlite::Sqlite;
pub(crate) use strict::from_stored;
pub(crate) use words::WordSet;

pub use super::key::Key;
use super::message::BoxFuture;

/// What the methods of [`Store`] return: write `Box::pin(async move { ... })`.
pub type StoreFuture<'a, T> = BoxFuture<'a, Result<T, StoreError>>;

/// Keeps records, their trails, their sources and the leases on them, for any number of processes.
///
/// All text comes back byte for byte, whatever its size. No error's text holds any of it.
pub trait Store: Send + Sync {
    /// The record under `key`, as the last commit left it.
    fn record<'a>(&'a self, key: &'a Key) -> StoreFuture<'a, Option<RecordRow>>;

    /// A page of the records that match `query`: the first, or the one after the page whose [`Page::next`] was
    /// `cursor`. The pages give each record once, in an order of the store's choosing.
    fn list<'a>(&'a self, query: &'a Query, cursor: Option<&'a str>) -> StoreFuture<'a, Page>;

    /// The entries of a record's trail, oldest first. It is empty if there is no record.
    fn trail<'a>(&'a self, key: &'a Key) -> StoreFuture<'a, Vec<EntryRow>>;

    /// The source that was last committed with a record, unless it has been erased since.
    fn source<'a>(&'a self, key: &'a Key) -> StoreFuture<'a, Option<String>>;

    /// Applies all of `commit` durably, or none of it.
    ///
    /// It fails with [`StoreErrorKind::LeaseLost`] if the commit names a holder who was not the last to be granted the
    /// lease, or has given it up. Otherwise it fails with [`StoreErrorKind::Conflict`] unless the stored trail has
    /// [`Commit::expected`] entries. A commit that names a holder ends the lease; one that names none ignores it.
    fn commit(&self, commit: Commit) -> StoreFuture<'_, ()>;

    /// Grants or renews a lease on `key` for `duration`, unless another holder's has yet to expire. There need be no
    /// record, and a lease makes none.
    fn claim<'a>(&'a self, key: &'a Key, holder: &'a str, duration: Duration) -> StoreFuture<'a, bool>;

    /// Ends the lease on `key`, if it is `holder`'s.
    fn release<'a>(&'a self, key: &'a Key, holder: &'a str) -> StoreFuture<'a, ()>;

    /// Removes what erased records have left behind in free pages and logs. It follows one or more erasing commits.
    fn scrub(&self) -> StoreFuture<'_, ()> {
        Box::pin(async { Ok(()) })
    }

    /// Declares that the store keeps files. Without that, no original is kept, and an image or a scan that was sent to
    /// the model is kept in each audit entry that sent it.
    fn file_store(&self) -> Option<&dyn FileStore> {
        None
    }

    /// Declares that the store can find duplicates. Without that, a type that declares a `key` is refused.
    fn key_index(&self) -> Option<&dyn KeyIndex> {
        None
    }

    /// Declares that the store can find pending events. Without that, no act writes an event.
    fn outbox(&self) -> Option<&dyn Outbox> {
        None
    }

    /// Declares that the store can search and count. Without that, the engine reads each record to do so.
    fn catalog(&self) -> Option<&dyn Catalog> {
        None
    }
}

impl<S: Store + ?Sized> Store for std::sync::Arc<S> {
    fn record<'a>(&'a self, key: &'a Key) -> StoreFuture<'a, Option<RecordRow>> {
        (**self).record(key)
    }

    fn list<'a>(&'a self, query: &'a Query, cursor: Option<&'a str>) -> StoreFuture<'a, Page> {
        (**self).list(query, cursor)
    }

    fn trail<'a>(&'a self, key: &'a Key) -> StoreFuture<'a, Vec<EntryRow>> {
        (**self).trail(key)
    }

    fn source<'a>(&'a self, key: &'a Key) -> StoreFuture<'a, Option<String>> {
        (**self).source(key)
    }

    fn commit(&self, commit: Commit) -> StoreFuture<'_, ()> {
        (**self).commit(commit)
    }

    fn claim<'a>(&'a self, key: &'a Key, holder: &'a str, duration: Duration) -> StoreFuture<'a, bool> {
        (**self).claim(key, holder, duration)
    }

    fn release<'a>(&'a self, key: &'a Key, holder: &'a str) -> StoreFuture<'a, ()> {
        (**self).release(key, holder)
    }

    fn scrub(&self) -> StoreFuture<'_, ()> {
        (**self).scrub()
    }

    fn file_store(&self) -> Option<&dyn FileStore> {
        (**self).file_store()
    }

    fn key_index(&self) -> Option<&dyn KeyIndex> {
        (**self).key_index()
    }

    fn outbox(&self) -> Option<&dyn Outbox> {
        (**self).outbox()
    }

    fn catalog(&self) -> Option<&dyn Catalog> {
        (**self).catalog()
    }
}
