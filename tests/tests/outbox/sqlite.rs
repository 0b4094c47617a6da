//! What is SQLite's own, and what the engine does without the capabilities.

use std::time::Duration;

use extract_core::engine::source::InputFile;
use extract_core::engine::store::{
    Commit, EntryRow, Key, Page, Query, RecordRow, Sqlite, Store, StoreFuture, conformance,
};
use extract_core::engine::{Engine, ErrorKind, Event, Records, Status};

use crate::desk::{Desk, read_bill};
use crate::documents::{Bill, reply, wrong_total};
use crate::scenarios::{add, found, kinds, listed, pending, submitted};

/// A store as the first release knew them.
struct Plain(Sqlite);

impl Store for Plain {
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
        self.0.commit(commit)
    }

    fn claim<'a>(&'a self, key: &'a Key, holder: &'a str, duration: Duration) -> StoreFuture<'a, bool> {
        self.0.claim(key, holder, duration)
    }

    fn release<'a>(&'a self, key: &'a Key, holder: &'a str) -> StoreFuture<'a, ()> {
        self.0.release(key, holder)
    }
}

#[tokio::test]
async fn sqlite_conforms_with_every_capability() {
    let store = Sqlite::in_memory().unwrap();
    assert!(store.outbox().is_some() && store.catalog().is_some());
    conformance::run(&store).await.unwrap();
}

#[tokio::test]
async fn without_capabilities_there_are_no_events_and_the_engine_searches() {
    let store = Sqlite::in_memory().unwrap();
    let (plain, whole) = (Records::new(Plain(store.clone())), Records::new(store));
    let engine = submitted(&plain, "a").await;
    add(&engine, "b", &wrong_total(1)).await;
    for records in [&plain, &whole] {
        assert_eq!(found(records, "59 koln").await, ["b"]);
        let counts = records.counts().await.unwrap();
        assert_eq!((counts.of(Status::Submitted), counts.flagged(), counts.pending_events()), (1, 1, 0));
    }
    assert!(plain.events(None).await.unwrap_err().to_string().contains("`Outbox`"));
    let refusal = plain.require_service().unwrap_err().to_string();
    assert!(refusal.contains("`Outbox`") && refusal.contains("`FileStore`"), "{refusal}");
    assert!(!engine.enqueue(InputFile::from_bytes("text"), "ada").await.unwrap_err().is_callers_fault());
    whole.require_service().unwrap();
}

#[tokio::test]
async fn what_the_first_release_submitted_is_found_and_has_no_event_until_it_changes() {
    for kind in ["withdrawn", "erased"] {
        let desk = Desk::new(0, read_bill);
        let script = include_str!("../engine/format1.sql");
        rusqlite::Connection::open(desk.path("records.db")).unwrap().execute_batch(script).unwrap();
        let records = Records::new(Sqlite::open(desk.path("records.db")).unwrap());
        assert_eq!((found(&records, "april bolts").await.len(), pending(&records).await), (2, vec![]));
        let record = listed(&records, Query::new().with_status(Status::Submitted)).await.remove(0);
        match kind {
            "withdrawn" => records.reopen(record.key(), record.revision(), "ada").await.unwrap(),
            _ => records.erase(record.key(), record.revision(), "ada").await.unwrap(),
        };
        assert_eq!(kinds(&records).await, [format!("{} {kind} {}", record.id(), record.revision() + 1)]);
        assert_eq!(pending(&records).await[0].supersedes(), None);
        let (counts, open) = (records.counts().await.unwrap(), Query::new().with_status(Status::Extracted));
        let open = listed(&records, open).await.len() as u64;
        assert_eq!((counts.of(Status::Extracted), counts.of(Status::Submitted), counts.pending_events()), (open, 0, 1));
    }
}

#[tokio::test]
async fn erased_words_and_the_values_of_pending_events_leave_the_files() {
    let desk = Desk::new(0, read_bill);
    let engine = Engine::<Bill>::new(Sqlite::open(desk.path("records.db")).unwrap());
    // The index stores only what a word adds to the one before it, so each marker has a first letter of its own.
    let marker = |number: u32| format!("{}marker", char::from_u32(0xA000 + number).unwrap());
    for number in 0..40 {
        add(&engine, &number.to_string(), &reply(1).replace("null", &format!("\"{}\"", marker(number)))).await;
        engine.submit(&number.to_string(), 1, "ada").await.unwrap();
    }
    for number in (0..40).step_by(8) {
        engine.erase(&number.to_string(), 2, "ada").await.unwrap();
    }
    let tail = |number: u32| Vec::from(&marker(number).as_bytes()[2..6]);
    let files = ["records.db", "records.db-wal"].map(|name| std::fs::read(desk.path(name)).unwrap()).concat();
    for number in 0..40 {
        assert_eq!(files.windows(4).any(|bytes| bytes == tail(number)), number % 8 != 0, "{number}");
    }
}

#[tokio::test]
async fn a_scrub_that_waits_holds_up_no_read_and_no_write() {
    let desk = Desk::new(0, read_bill);
    let records = Records::new(Sqlite::open(desk.path("records.db")).unwrap());
    let engine = submitted(&records, "a").await;
    records.erase_unscrubbed(&engine.key("a"), 2, "ada").await.unwrap();
    let other = rusqlite::Connection::open(desk.path("records.db")).unwrap();
    other.execute_batch("BEGIN IMMEDIATE; SELECT count(*) FROM records").unwrap();
    let scrub = tokio::spawn({
        let records = records.clone();
        async move { records.scrub().await }
    });
    for _ in 0..20 {
        assert_eq!(kinds(&records).await, ["a erased 3"]);
    }
    // A reader keeps the log from being emptied.
    other.execute_batch("COMMIT; BEGIN; SELECT count(*) FROM records").unwrap();
    for id in ["b", "c", "d", "e"] {
        add(&engine, id, &reply(1)).await;
    }
    assert!(!scrub.is_finished());
    drop(other);
    scrub.await.unwrap().unwrap();
}

#[tokio::test]
async fn a_receiver_hears_of_an_erasure_however_long_ago_it_was_given_the_value() {
    let records = Records::new(Sqlite::in_memory().unwrap());
    let engine = submitted(&records, "a").await;
    engine.reopen("a", 2, "ada").await.unwrap();
    engine.reject("a", 3, "ada", "junk").await.unwrap();
    for event in pending(&records).await {
        records.acknowledge(event.event(), "erp", None).await.unwrap();
    }
    engine.erase("a", 4, "ada").await.unwrap();
    assert_eq!(kinds(&records).await, ["a erased 5"]);
}

#[tokio::test]
async fn erasing_a_record_that_was_submitted_and_reopened_without_an_outbox_gives_an_event() {
    let store = Sqlite::in_memory().unwrap();
    let (plain, whole) = (Records::new(Plain(store.clone())), Records::new(store));
    let reopened = submitted(&plain, "a").await.reopen("a", 2, "ada").await.unwrap();
    whole.erase(reopened.key(), 3, "ada").await.unwrap();
    assert_eq!(kinds(&whole).await, ["a erased 4"]);
}

#[tokio::test]
async fn erasing_a_record_that_the_first_release_reopened_gives_an_event() {
    let desk = Desk::new(0, read_bill);
    let connection = rusqlite::Connection::open(desk.path("records.db")).unwrap();
    connection.execute_batch(include_str!("../engine/format1.sql")).unwrap();
    // After a reopening, that release showed the submit in the trail alone.
    let reopen = "UPDATE records SET status = 'extracted' WHERE status = 'submitted' RETURNING id";
    let id: String = connection.query_row(reopen, [], |row| row.get(0)).unwrap();
    let engine = Engine::<Bill>::new(Sqlite::open(desk.path("records.db")).unwrap());
    let revision = engine.record(&id).await.unwrap().unwrap().revision();
    engine.erase(&id, revision, "ada").await.unwrap();
    assert_eq!(kinds(engine.records()).await, [format!("{id} erased {}", revision + 1)]);
}

#[tokio::test]
async fn pages_give_each_pending_event_once_and_the_longest_waiting_first() {
    let records = Records::new(Sqlite::in_memory().unwrap());
    let ids = Vec::from_iter((0..130).rev().map(|number| number.to_string()));
    for id in &ids {
        submitted(&records, id).await;
    }
    let first = records.events(None).await.unwrap();
    let last = records.events(first.next()).await.unwrap();
    assert_eq!((first.events().len(), last.next()), (100, None));
    assert_eq!(Vec::from_iter(first.events().iter().chain(last.events()).map(Event::id)), ids);
}

#[tokio::test]
async fn an_acknowledgement_needs_an_actor_and_a_reference_of_4096_bytes_at_the_most() {
    let records = Records::new(Sqlite::in_memory().unwrap());
    submitted(&records, "a").await;
    let event = pending(&records).await.remove(0);
    let acknowledge = async |actor, bytes| records.acknowledge(event.event(), actor, Some(&"r".repeat(bytes))).await;
    assert_eq!(acknowledge("erp", 4097).await.unwrap_err().kind(), ErrorKind::Usage);
    assert_eq!(kinds(&records).await, ["a submitted 2"]);
    acknowledge("erp", 4096).await.unwrap();
    assert_eq!(acknowledge(" ", 1).await.unwrap_err().kind(), ErrorKind::Usage);
}
