//! The default store: one SQLite file, which the processes of one machine can share.

mod fault;
mod keys;
mod open;
mod rows;

use std::fmt;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use rusqlite::Connection;

use self::fault::Fault;
use self::open::{Durability, Opened};
use super::{
    Commit, EntryRow, FileStore, IndexRow, Key, KeyIndex, Page, Query, RecordRow, Store, StoreError, StoreErrorKind,
    StoreFuture,
};

/// How long a write waits for another process's.
const PATIENCE: Duration = Duration::from_secs(60);

/// A [`Store`] in one SQLite file. Clones share the connection. Its methods need a Tokio runtime.
#[derive(Clone)]
pub struct Sqlite(Arc<Mutex<Opened>>);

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
        Ok(Sqlite(Arc::new(Mutex::new(Opened::file(path.as_ref())?))))
    }

    /// An empty store that lasts as long as its clones, for tests.
    ///
    /// # Errors
    ///
    /// If there is no memory for it.
    pub fn in_memory() -> Result<Sqlite, StoreError> {
        Ok(Sqlite(Arc::new(Mutex::new(Opened::in_memory()?))))
    }

    /// Runs `work` on a thread that may block.
    fn with<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Opened) -> Result<T, Fault> + Send + 'static,
    ) -> StoreFuture<'static, T> {
        let opened = Arc::clone(&self.0);
        Box::pin(async move {
            let locked = move || work(&mut opened.lock().unwrap_or_else(PoisonError::into_inner));
            Ok(tokio::task::spawn_blocking(locked).await.map_err(|_| StoreErrorKind::Unavailable)??)
        })
    }

    /// Runs `work` in a transaction, which is committed if it succeeds.
    fn write<T: Send + 'static>(
        &self,
        durability: Durability,
        work: impl FnOnce(&Connection) -> Result<T, Fault> + Send + 'static,
    ) -> StoreFuture<'static, T> {
        self.with(move |opened| {
            let transaction = opened.begin(durability)?;
            let outcome = work(&transaction)?;
            transaction.commit()?;
            Ok(outcome)
        })
    }
}

impl Store for Sqlite {
    fn record<'a>(&'a self, key: &'a Key) -> StoreFuture<'a, Option<RecordRow>> {
        let key = key.clone();
        self.with(move |opened| rows::record(&opened.connection, &key))
    }

    fn list<'a>(&'a self, query: &'a Query, cursor: Option<&'a str>) -> StoreFuture<'a, Page> {
        let (query, cursor) = (query.clone(), cursor.map(str::to_owned));
        self.with(move |opened| rows::list(&opened.connection, &query, cursor.as_deref()))
    }

    fn trail<'a>(&'a self, key: &'a Key) -> StoreFuture<'a, Vec<EntryRow>> {
        let key = key.clone();
        self.with(move |opened| rows::trail(&opened.connection, &key))
    }

    fn source<'a>(&'a self, key: &'a Key) -> StoreFuture<'a, Option<String>> {
        let key = key.clone();
        self.with(move |opened| rows::source(&opened.connection, &key))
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
        self.with(|opened| {
            opened.prepare_write(Durability::PowerCut)?;
            scrub(&opened.connection)
        })
    }

    fn file_store(&self) -> Option<&dyn FileStore> {
        Some(self)
    }

    fn key_index(&self) -> Option<&dyn KeyIndex> {
        Some(self)
    }
}

impl FileStore for Sqlite {
    fn file<'a>(&'a self, key: &'a Key, hash: &'a str) -> StoreFuture<'a, Option<Vec<u8>>> {
        let (key, hash) = (key.clone(), hash.to_owned());
        self.with(move |opened| rows::file(&opened.connection, &key, &hash))
    }
}

impl KeyIndex for Sqlite {
    fn unindexed<'a>(&'a self, document: &'a str, definition: &'a str) -> StoreFuture<'a, Page> {
        let (document, definition) = (document.to_owned(), definition.to_owned());
        self.with(move |opened| keys::unindexed(&opened.connection, &document, &definition))
    }

    fn index(&self, rows: Vec<IndexRow>) -> StoreFuture<'_, ()> {
        self.write(Durability::Crash, move |connection| rows.iter().try_for_each(|row| keys::index(connection, row)))
    }

    fn twins<'a>(&'a self, document: &'a str, hash: &'a str) -> StoreFuture<'a, Vec<IndexRow>> {
        let (document, hash) = (document.to_owned(), hash.to_owned());
        self.with(move |opened| keys::twins(&opened.connection, &document, &hash))
    }
}

/// Rewrites the file and empties the log, if an erasure since the last whole scrub calls for it.
fn scrub(connection: &Connection) -> Result<(), Fault> {
    let last: Option<i64> = connection.query_row("SELECT max(number) FROM unscrubbed", [], |row| row.get(0))?;
    let Some(last) = last else { return Ok(()) };
    // `secure_delete` misses the copies that a row leaves in a page when it moves to another.
    connection.execute_batch("VACUUM")?;
    let started = Instant::now();
    // Another process's checkpoint makes this one give up at once.
    while connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get::<_, bool>(0))? {
        if started.elapsed() > PATIENCE {
            return Err(Fault::unavailable("another process is still reading the store"));
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    connection.execute("DELETE FROM unscrubbed WHERE number <= ?", [last])?;
    Ok(())
}

impl fmt::Debug for Sqlite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sqlite").finish_non_exhaustive()
    }
}
