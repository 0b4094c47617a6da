//! The SQLite store: conformance, formats, and files that are no store.

use std::time::Duration;

use extract_core::engine::store::{
    Commit, EntryRow, Key, Page, Query, RecordRow, Sqlite, Store, StoreError, StoreErrorKind, StoreFuture, conformance,
};

#[tokio::test]
async fn sqlite_conforms() {
    let folder = tempfile::tempdir().unwrap();
    conformance::run(&Sqlite::open(folder.path().join("records.db")).unwrap()).await.unwrap();
}

/// What a [`Watched`] store calls before it does its work. An error takes the place of that work.
pub struct Hooks {
    pub on_claim: Box<dyn Fn() + Send + Sync>,
    pub on_commit: Box<dyn Fn() -> Result<(), StoreError> + Send + Sync>,
    pub on_scrub: Box<dyn Fn() -> Result<(), StoreError> + Send + Sync>,
}

impl Default for Hooks {
    fn default() -> Hooks {
        Hooks { on_claim: Box::new(|| ()), on_commit: Box::new(|| Ok(())), on_scrub: Box::new(|| Ok(())) }
    }
}

/// A store that declares no capability, as one written against the first release does.
pub struct Watched(pub Sqlite, pub Hooks);

pub fn released() -> Watched {
    Watched(Sqlite::in_memory().unwrap(), Hooks::default())
}

impl Store for Watched {
    fn record<'a>(&'a self, key: &'a Key) -> StoreFuture<'a, Option<RecordRow>> {
        self.0.record(key)
    }

    fn list<'a>(&'a self, query: &'a Query, cursor: Option<&'a str>) -> StoreFuture<'a, Page> {
        self.0.list(query, cursor)
    }

    fn trail<'a>(&'a self, key: &'a Key) -> StoreFuture<'a, Vec<EntryRow>> {
        self.0.trail(key)
    }

    fn source<'a>(&'a self, key: &'a Key) -> StoreFuture<'a, Option<String>> {
        self.0.source(key)
    }

    fn commit(&self, commit: Commit) -> StoreFuture<'_, ()> {
        Box::pin(async {
            (self.1.on_commit)()?;
            self.0.commit(commit).await
        })
    }

    fn claim<'a>(&'a self, key: &'a Key, holder: &'a str, duration: Duration) -> StoreFuture<'a, bool> {
        (self.1.on_claim)();
        self.0.claim(key, holder, duration)
    }

    fn release<'a>(&'a self, key: &'a Key, holder: &'a str) -> StoreFuture<'a, ()> {
        self.0.release(key, holder)
    }

    fn scrub(&self) -> StoreFuture<'_, ()> {
        Box::pin(async {
            (self.1.on_scrub)()?;
            self.0.scrub().await
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Flaw {
    HidesConflicts,
    GrantsEveryLease,
    GivesOnePage,
    CutsLargeEntries,
}

struct Flawed(Sqlite, Flaw);

impl Store for Flawed {
    fn record<'a>(&'a self, key: &'a Key) -> StoreFuture<'a, Option<RecordRow>> {
        self.0.record(key)
    }

    fn list<'a>(&'a self, query: &'a Query, cursor: Option<&'a str>) -> StoreFuture<'a, Page> {
        Box::pin(async move {
            let page = self.0.list(query, cursor).await?;
            Ok(if self.1 == Flaw::GivesOnePage { Page::new(page.records().to_vec(), None) } else { page })
        })
    }

    fn trail<'a>(&'a self, key: &'a Key) -> StoreFuture<'a, Vec<EntryRow>> {
        let cut = move |row: &EntryRow| {
            let data = row.data().filter(|data| self.1 != Flaw::CutsLargeEntries || data.len() < 2 << 20);
            EntryRow::new(row.number(), row.summary(), data.map(str::to_owned))
        };
        Box::pin(async move { Ok(self.0.trail(key).await?.iter().map(cut).collect()) })
    }

    fn source<'a>(&'a self, key: &'a Key) -> StoreFuture<'a, Option<String>> {
        self.0.source(key)
    }

    fn commit(&self, commit: Commit) -> StoreFuture<'_, ()> {
        Box::pin(async move {
            self.0
                .commit(commit)
                .await
                .or_else(|error| if self.1 == Flaw::HidesConflicts { Ok(()) } else { Err(error) })
        })
    }

    fn claim<'a>(&'a self, key: &'a Key, holder: &'a str, duration: Duration) -> StoreFuture<'a, bool> {
        Box::pin(async move { Ok(self.0.claim(key, holder, duration).await? || self.1 == Flaw::GrantsEveryLease) })
    }

    fn release<'a>(&'a self, key: &'a Key, holder: &'a str) -> StoreFuture<'a, ()> {
        self.0.release(key, holder)
    }
}

#[tokio::test]
async fn the_suite_names_the_flaw_of_a_store() {
    let cases = [
        (Flaw::HidesConflicts, "one_of_many_writers_wins"),
        (Flaw::GrantsEveryLease, "a_lease_has_one_holder"),
        (Flaw::GivesOnePage, "pages_give_each_match_once"),
        (Flaw::CutsLargeEntries, "large_text_is_kept_whole"),
    ];
    let checks = cases.map(|(flaw, check)| async move {
        let failure = conformance::run(&Flawed(Sqlite::in_memory().unwrap(), flaw)).await.unwrap_err().to_string();
        assert!(failure.contains(check) && !failure.contains("any_id_is_safe"), "{failure}");
    });
    futures_util::future::join_all(checks).await;
}

#[test]
fn what_is_not_a_store_of_this_format_is_refused_untouched() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    drop(Sqlite::open(path("newer")).unwrap());
    rusqlite::Connection::open(path("newer")).unwrap().execute_batch("PRAGMA user_version = 3").unwrap();
    rusqlite::Connection::open(path("foreign")).unwrap().execute_batch("CREATE TABLE records (a)").unwrap();
    std::fs::write(path("text"), "id,total\n".repeat(100)).unwrap();
    for (name, kind, words) in [
        ("newer", StoreErrorKind::NewerFormat, "upgrade"),
        ("foreign", StoreErrorKind::Damaged, "not a store"),
        ("text", StoreErrorKind::Damaged, "not a store"),
    ] {
        let before = std::fs::read(path(name)).unwrap();
        let error = Sqlite::open(path(name)).unwrap_err();
        assert_eq!(error.kind(), kind, "{name}");
        assert!(error.to_string().contains(words), "{error}");
        assert!(std::fs::read(path(name)).unwrap() == before, "{name} was changed");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 3);
}

#[test]
fn many_may_make_one_store_at_once() {
    let folder = tempfile::tempdir().unwrap();
    for round in 0..5 {
        let (path, barrier) = (folder.path().join(format!("{round}.db")), std::sync::Barrier::new(6));
        std::thread::scope(|scope| {
            for _ in 0..6 {
                scope.spawn(|| {
                    barrier.wait();
                    Sqlite::open(&path).unwrap();
                });
            }
        });
    }
}
