//! A PostgreSQL store for the engine of extract-core.
//!
//! ```no_run
//! use extract_core::engine::Records;
//! use extract_postgres::Postgres;
//!
//! # async fn example() -> Result<(), Box<dyn std::error::Error>> {
//! let records = Records::new(Postgres::connect("postgres://extract@db.example.com/extract").await?);
//! println!("{} events are pending", records.counts().await?.pending_events());
//! # Ok(()) }
//! ```

mod address;
mod catalog;
mod commit;
mod fault;
mod format;
mod keys;
mod lease;
mod outbox;
mod pool;
mod read;
mod search;
mod sql;
mod tls;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use extract_core::engine::store::{
    Catalog, Commit, EntryRow, FileStore, Key, KeyIndex, Outbox, Page, Query, RecordRow, Store, StoreError, StoreFuture,
};

use self::address::Address;
use self::pool::Pool;

/// A [`Store`] with every capability, in a PostgreSQL database that any number of processes can share.
///
/// Clones share a pool of ten connections. Its methods need a Tokio runtime. While the server is out of reach, a read
/// keeps trying for 15 seconds and a write for a minute. No error and no `Debug` shows the password.
#[derive(Clone)]
pub struct Postgres(Arc<Pool>);

impl Postgres {
    /// Opens the store at `postgres://USER:PASSWORD@HOST:PORT/DATABASE`, and makes its tables if they are missing. A URL
    /// without a password takes the variable `PGPASSWORD`.
    ///
    /// A server on another machine must speak TLS, with a certificate for its name that the system trusts. In the URL,
    /// `sslrootcert=FILE` names other authorities, `sslmode=require` asks the same of a server on this machine, and
    /// `sslmode=disable` does without TLS.
    ///
    /// # Errors
    ///
    /// If the URL is malformed, the server is out of reach or refuses the user, or the tables have a later release's
    /// format. They are then left untouched.
    pub async fn connect(url: &str) -> Result<Postgres, StoreError> {
        let pool = Pool::new(Address::parse(url)?)?;
        format::create_or_migrate(&pool).await?;
        Ok(Postgres(Arc::new(pool)))
    }

    /// As [`connect`](Self::connect), but gives `None` for a database that holds no store, and makes nothing in it.
    ///
    /// # Errors
    ///
    /// As [`connect`](Self::connect).
    pub async fn connect_existing(url: &str) -> Result<Option<Postgres>, StoreError> {
        let pool = Pool::new(Address::parse(url)?)?;
        if !format::exists(&pool).await? {
            return Ok(None);
        }
        format::create_or_migrate(&pool).await?;
        Ok(Some(Postgres(Arc::new(pool))))
    }
}

impl Store for Postgres {
    fn record<'a>(&'a self, key: &'a Key) -> StoreFuture<'a, Option<RecordRow>> {
        Box::pin(read::record(&self.0, key))
    }

    fn list<'a>(&'a self, query: &'a Query, cursor: Option<&'a str>) -> StoreFuture<'a, Page> {
        Box::pin(read::list(&self.0, query, cursor, ""))
    }

    fn trail<'a>(&'a self, key: &'a Key) -> StoreFuture<'a, Vec<EntryRow>> {
        Box::pin(read::trail(&self.0, key))
    }

    fn source<'a>(&'a self, key: &'a Key) -> StoreFuture<'a, Option<String>> {
        Box::pin(read::source(&self.0, key))
    }

    fn commit(&self, commit: Commit) -> StoreFuture<'_, ()> {
        Box::pin(async move { commit::apply(&self.0, &commit).await })
    }

    fn claim<'a>(&'a self, key: &'a Key, holder: &'a str, duration: Duration) -> StoreFuture<'a, bool> {
        Box::pin(lease::claim(&self.0, key, holder, duration))
    }

    fn release<'a>(&'a self, key: &'a Key, holder: &'a str) -> StoreFuture<'a, ()> {
        Box::pin(lease::release(&self.0, key, holder))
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

    fn catalog(&self) -> Option<&dyn Catalog> {
        Some(self)
    }
}

impl FileStore for Postgres {
    fn file<'a>(&'a self, key: &'a Key, hash: &'a str) -> StoreFuture<'a, Option<Vec<u8>>> {
        Box::pin(read::file(&self.0, key, hash))
    }
}

impl fmt::Debug for Postgres {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Postgres").finish_non_exhaustive()
    }
}
