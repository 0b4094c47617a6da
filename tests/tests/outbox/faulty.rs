//! A store that refuses the next writes of one record.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use extract_core::engine::Records;
use extract_core::engine::store::{
    Commit, EntryRow, FileStore, Key, Outbox, Page, Query, RecordRow, Sqlite, Store, StoreError, StoreErrorKind,
    StoreFuture,
};

#[derive(Clone)]
pub struct Faulty {
    store: Sqlite,
    /// The record's id and the kind of the fault, for each write that is to fail.
    faults: Arc<Mutex<Vec<(String, StoreErrorKind)>>>,
}

impl Faulty {
    pub fn open() -> (Faulty, Records) {
        let faulty = Faulty { store: Sqlite::in_memory().unwrap(), faults: Arc::default() };
        (faulty.clone(), Records::new(faulty))
    }

    pub fn refuse(&self, id: &str, kind: StoreErrorKind, times: usize) {
        *self.faults.lock().unwrap() = vec![(id.to_owned(), kind); times];
    }
}

impl Store for Faulty {
    fn record<'a>(&'a self, key: &'a Key) -> StoreFuture<'a, Option<RecordRow>> {
        self.store.record(key)
    }

    fn list<'a>(&'a self, query: &'a Query, cursor: Option<&'a str>) -> StoreFuture<'a, Page> {
        self.store.list(query, cursor)
    }

    fn trail<'a>(&'a self, key: &'a Key) -> StoreFuture<'a, Vec<EntryRow>> {
        self.store.trail(key)
    }

    fn source<'a>(&'a self, key: &'a Key) -> StoreFuture<'a, Option<String>> {
        self.store.source(key)
    }

    fn commit(&self, commit: Commit) -> StoreFuture<'_, ()> {
        let fault = self.faults.lock().unwrap().pop_if(|(id, _)| id == commit.record().key().id());
        match fault {
            Some((_, kind)) => Box::pin(async move { Err(StoreError::new(kind, "refused")) }),
            None => self.store.commit(commit),
        }
    }

    fn claim<'a>(&'a self, key: &'a Key, holder: &'a str, duration: Duration) -> StoreFuture<'a, bool> {
        self.store.claim(key, holder, duration)
    }

    fn release<'a>(&'a self, key: &'a Key, holder: &'a str) -> StoreFuture<'a, ()> {
        self.store.release(key, holder)
    }

    fn file_store(&self) -> Option<&dyn FileStore> {
        self.store.file_store()
    }

    fn outbox(&self) -> Option<&dyn Outbox> {
        self.store.outbox()
    }
}
