//! The default store: one SQLite file, which the processes of one machine can share.

mod catalog;
mod connections;
mod fault;
mod files;
mod keys;
mod open;
mod outbox;
mod rows;
mod scrub;

use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use rusqlite::Connection;

use self::connections::Connections;
use self::fault::Fault;
use self::open::{Durability, Earlier, Opened};
use super::{
    Catalog, CatalogRow, Commit, Counts, EntryRow, FileStore, IndexRow, Key, KeyIndex, Outbox, Page, Query, RecordRow,
    Store, StoreError, StoreFuture,
};

/// How long a write waits for another process's.
const PATIENCE: Duration = Duration::from_secs(60);

/// A [`Store`] in one SQLite file. Clones share the connections. Its methods need a Tokio runtime.
#[derive(Clone)]
pub struct Sqlite(Arc<Connections>);

// A write is one transaction, which a panic rolls back, so no half-made change can be seen after one.
impl UnwindSafe for Sqlite {}
impl RefUnwindSafe for Sqlite {}

impl Sqlite {
    /// Opens the store at `path`. If there is none, it makes one that only its owner can read.
    ///
    /// A store of an earlier release is migrated, after which that release refuses it. A store that cannot be written is
    /// read as it is.
    ///
    /// # Errors
    ///
    /// If the file cannot be opened, is not a store, or has a later release's format. It is then left untouched.
    pub fn open(path: impl AsRef<Path>) -> Result<Sqlite, StoreError> {
        Ok(Sqlite(Arc::new(Connections::new(Opened::file(path.as_ref(), Earlier::Migrate)?))))
    }

    /// As [`open`](Self::open), but a store of an earlier release is left as it is, and can then only be read. That
    /// release can go on using it.
    ///
    /// # Errors
    ///
    /// As `open`.
    pub fn open_without_migrating(path: impl AsRef<Path>) -> Result<Sqlite, StoreError> {
        Ok(Sqlite(Arc::new(Connections::new(Opened::file(path.as_ref(), Earlier::ReadAsItIs)?))))
    }

    /// An empty store that lasts as long as its clones, for tests.
    ///
    /// # Errors
    ///
    /// If there is no memory for it.
    pub fn in_memory() -> Result<Sqlite, StoreError> {
        Ok(Sqlite(Arc::new(Connections::new(Opened::in_memory()?))))
    }

    fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection) -> Result<T, Fault> + Send + 'static,
    ) -> StoreFuture<'_, T> {
        Box::pin(self.0.with_reader(work))
    }

    /// Runs `work` in a transaction, which is committed if it succeeds.
    fn write<T: Send + 'static>(
        &self,
        durability: Durability,
        work: impl FnOnce(&Connection) -> Result<T, Fault> + Send + 'static,
    ) -> StoreFuture<'_, T> {
        Box::pin(self.0.with_writer(move |opened| {
            let transaction = opened.begin(durability)?;
            let outcome = work(&transaction)?;
            transaction.commit()?;
            Ok(outcome)
        }))
    }
}

impl Store for Sqlite {
    fn record<'a>(&'a self, key: &'a Key) -> StoreFuture<'a, Option<RecordRow>> {
        let key = key.clone();
        self.read(move |connection| rows::record(connection, &key))
    }

    fn list<'a>(&'a self, query: &'a Query, cursor: Option<&'a str>) -> StoreFuture<'a, Page> {
        let (query, cursor) = (query.clone(), cursor.map(str::to_owned));
        self.read(move |connection| rows::list(connection, &query, cursor.as_deref(), ""))
    }

    fn trail<'a>(&'a self, key: &'a Key) -> StoreFuture<'a, Vec<EntryRow>> {
        let key = key.clone();
        self.read(move |connection| rows::trail(connection, &key))
    }

    fn source<'a>(&'a self, key: &'a Key) -> StoreFuture<'a, Option<String>> {
        let key = key.clone();
        self.read(move |connection| rows::source(connection, &key))
    }

    fn commit(&self, commit: Commit) -> StoreFuture<'_, ()> {
        self.write(Durability::PowerCut, move |connection| rows::apply(connection, &commit))
    }

    fn claim<'a>(&'a self, key: &'a Key, holder: &'a str, duration: Duration) -> StoreFuture<'a, bool> {
        let (key, holder) = (key.clone(), holder.to_owned());
        self.write(Durability::Crash, move |connection| rows::claim(connection, &key, &holder, duration))
    }

    fn release<'a>(&'a self, key: &'a Key, holder: &'a str) -> StoreFuture<'a, ()> {
        let (key, holder) = (key.clone(), holder.to_owned());
        self.write(Durability::Crash, move |connection| rows::end_lease(connection, &key, &holder).map(drop))
    }

    fn scrub(&self) -> StoreFuture<'_, ()> {
        Box::pin(scrub::run(&self.0))
    }

    fn file_store(&self) -> Option<&dyn FileStore> {
        Some(self)
    }

    fn key_index(&self) -> Option<&dyn KeyIndex> {
        Some(self)
    }

    fn outbox(&self) -> Option<&dyn Outbox> {
        Some(self)
    }

    /// A store that cannot be written may have records that were never cataloged.
    fn catalog(&self) -> Option<&dyn Catalog> {
        (!self.0.is_read_only).then_some(self)
    }
}

impl FileStore for Sqlite {
    fn file<'a>(&'a self, key: &'a Key, hash: &'a str) -> StoreFuture<'a, Option<Vec<u8>>> {
        let (key, hash) = (key.clone(), hash.to_owned());
        self.read(move |connection| files::get(connection, &key, &hash))
    }
}

impl KeyIndex for Sqlite {
    fn unindexed<'a>(&'a self, document: &'a str, definition: &'a str) -> StoreFuture<'a, Page> {
        let (document, definition) = (document.to_owned(), definition.to_owned());
        self.read(move |connection| keys::unindexed(connection, &document, &definition))
    }

    fn index(&self, rows: Vec<IndexRow>) -> StoreFuture<'_, ()> {
        self.write(Durability::Crash, move |connection| rows.iter().try_for_each(|row| keys::index(connection, row)))
    }

    fn twins<'a>(&'a self, document: &'a str, hash: &'a str) -> StoreFuture<'a, Vec<IndexRow>> {
        let (document, hash) = (document.to_owned(), hash.to_owned());
        self.read(move |connection| keys::twins(connection, &document, &hash))
    }
}

impl Outbox for Sqlite {
    fn pending<'a>(&'a self, cursor: Option<&'a str>) -> StoreFuture<'a, Page> {
        if !self.0.is_current {
            return Box::pin(async { Ok(Page::new(Vec::new(), None)) });
        }
        let cursor = cursor.map(str::to_owned);
        self.read(move |connection| outbox::pending(connection, cursor.as_deref()))
    }

    fn owner<'a>(&'a self, stream: &'a str) -> StoreFuture<'a, Option<Key>> {
        if !self.0.is_current {
            return Box::pin(async { Ok(None) });
        }
        let stream = stream.to_owned();
        self.read(move |connection| outbox::owner(connection, &stream))
    }
}

impl Catalog for Sqlite {
    fn select<'a>(&'a self, query: &'a Query, cursor: Option<&'a str>) -> StoreFuture<'a, Page> {
        let (query, cursor) = (query.clone(), cursor.map(str::to_owned));
        self.read(move |connection| catalog::select(connection, &query, cursor.as_deref()))
    }

    fn counts<'a>(&'a self, document: Option<&'a str>) -> StoreFuture<'a, Counts> {
        let document = document.map(str::to_owned);
        self.read(move |connection| catalog::counts(connection, document.as_deref()))
    }

    fn uncataloged<'a>(&'a self, document: Option<&'a str>) -> StoreFuture<'a, Page> {
        let document = document.map(str::to_owned);
        self.read(move |connection| catalog::uncataloged(connection, document.as_deref()))
    }

    fn update(&self, rows: Vec<CatalogRow>) -> StoreFuture<'_, ()> {
        self.write(Durability::Crash, move |connection| {
            rows.iter().try_for_each(|row| catalog::update(connection, row))
        })
    }
}

impl fmt::Debug for Sqlite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sqlite").finish_non_exhaustive()
    }
}
