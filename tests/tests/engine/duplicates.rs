//! A type's `key`: one document is submitted once.

use extract_core::engine::model::{Response, Scripted};
use extract_core::engine::source::Input;
use extract_core::engine::store::{Query, Sqlite};
use extract_core::engine::{Engine, ErrorKind, Job, Record, Records, Status};
use extract_core::prelude::*;

use crate::desk::codes;
use crate::store::released;

#[derive(Debug, Extract)]
#[extract(document = "claim")]
struct Keyless {
    no: Option<String>,
    cents: u32,
}

#[derive(Debug, Extract)]
#[extract(document = "claim", version = 2, key(number))]
struct Claim {
    #[extract(renamed_from("no", before = 2))]
    number: Option<String>,
    cents: u32,
}

async fn add<T: Document>(engine: &Engine<T>, id: &str, number: &str) -> Record {
    let name = if T::VERSION == 1 { "no" } else { "number" };
    engine.add(id, Input::text("claim"), "ada", &format!(r#"{{"{name}":{number},"cents":1}}"#)).await.unwrap()
}

/// Submits the record as it stands, and gives the id of the record that it is a duplicate of, if that stops it.
async fn submit(engine: &Engine<Claim>, id: &str) -> Option<String> {
    let revision = engine.record(id).await.unwrap().unwrap().revision();
    let error = engine.submit(id, revision, "ada").await.err()?;
    assert_eq!(
        (error.kind(), codes(error.findings())),
        (ErrorKind::Rejected, vec!["duplicate ".to_owned()]),
        "{error}"
    );
    let twin = error.findings()[0].duplicate_of().unwrap();
    assert!(error.to_string().contains(&format!("the record {twin} ")), "{error}");
    Some(twin.to_owned())
}

async fn revision(engine: &Engine<Claim>, id: &str) -> u64 {
    engine.record(id).await.unwrap().unwrap().revision()
}

#[tokio::test]
async fn the_first_to_be_submitted_holds_the_key_until_it_is_rejected_or_erased() {
    let engine = Engine::<Claim>::new(Sqlite::in_memory().unwrap());
    assert!(!add(&engine, "a", r#""RE-17""#).await.is_flagged());
    let twin = add(&engine, "b", r#""re 17""#).await;
    assert_eq!((twin.is_flagged(), twin.is_blocked(), twin.findings()[0].duplicate_of()), (true, false, Some("a")));
    engine.waive("b", 1, "ada", "", "duplicate", "the other is still open").await.unwrap();
    assert_eq!((submit(&engine, "a").await, submit(&engine, "b").await), (None, Some("a".into())));

    // A reopened record holds the key that it was submitted with, whatever is typed into it.
    engine.reopen("a", 2, "ada").await.unwrap();
    engine.amend("a", 3, "ada", "/number", r#""RE-18""#).await.unwrap();
    assert_eq!(submit(&engine, "b").await, Some("a".into()));
    engine.reject("a", 4, "ada", "sent twice").await.unwrap();
    assert_eq!(submit(&engine, "b").await, None);

    assert!(add(&engine, "c", r#""RE17""#).await.is_blocked());
    engine.erase("b", revision(&engine, "b").await, "ada").await.unwrap();
    assert_eq!(submit(&engine, "c").await, None);
    for id in ["d", "e"] {
        add(&engine, id, "null").await;
        assert_eq!(submit(&engine, id).await, None, "a null is no key");
    }
}

#[tokio::test]
async fn a_waived_duplicate_is_submitted_and_the_first_stays_the_first() {
    let engine = Engine::<Claim>::new(Sqlite::in_memory().unwrap());
    for id in ["z", "b", "c"] {
        add(&engine, id, r#""17""#).await;
    }
    submit(&engine, "z").await;
    engine.waive("b", 1, "ada", "", "duplicate", "a second claim under one number").await.unwrap();
    assert_eq!(submit(&engine, "b").await, None);
    engine.reopen("z", revision(&engine, "z").await, "ada").await.unwrap();
    assert_eq!((submit(&engine, "z").await, submit(&engine, "c").await), (None, Some("z".into())));
    engine.erase("z", revision(&engine, "z").await, "ada").await.unwrap();
    assert_eq!(submit(&engine, "c").await, Some("b".into()));
}

#[tokio::test(flavor = "multi_thread")]
async fn of_eight_workers_that_submit_one_invoice_at_once_one_succeeds() {
    let folder = tempfile::tempdir().unwrap();
    let workers = [(); 8].map(|()| Engine::<Claim>::new(Sqlite::open(folder.path().join("records.db")).unwrap()));
    for round in 0..5 {
        let mut submits = Vec::new();
        for (worker, engine) in workers.iter().cloned().enumerate() {
            let id = format!("{round}-{worker}");
            add(&engine, &id, &format!(r#""{round}""#)).await;
            submits.push(async move { submit(&engine, &id).await.ok_or(id) });
        }
        let outcomes = futures_util::future::join_all(submits.into_iter().map(tokio::spawn)).await;
        let (lost, won): (Vec<_>, Vec<_>) = outcomes.into_iter().map(Result::unwrap).partition(Result::is_ok);
        let [Err(winner)] = &won[..] else { panic!("{won:?}") };
        assert!(lost.iter().all(|twin| twin.as_ref() == Ok(winner)), "{lost:?}");
    }
}

#[tokio::test]
async fn a_batch_submits_one_of_the_copies_of_an_invoice() {
    let model = Scripted::new().otherwise(|_| Ok(Response::new(r#"{"number":"17","cents":1}"#)));
    let engine = Engine::<Claim>::new(Sqlite::in_memory().unwrap()).with_model(model);
    let jobs = (0..8).map(|copy| Job::new(copy.to_string(), || async { Ok(Input::text("claim")) }));
    let summary = engine.batch("robot").with_concurrency(8).with_submit().run(jobs, |_, _| ()).await.unwrap();
    let flagged = engine.records().page(&Query::new().with_flagged(), None).await.unwrap();
    assert_eq!((summary.submitted(), flagged.records().len()), (1, 7));
}

#[tokio::test]
async fn a_new_key_covers_the_records_that_are_stored_and_those_that_are_copied() {
    let old = Engine::<Keyless>::new(Sqlite::in_memory().unwrap());
    for number in 0..130 {
        add(&old, &format!("old-{number}"), &format!(r#""{number}""#)).await;
        old.submit(&format!("old-{number}"), 1, "ada").await.unwrap();
    }
    old.reopen("old-7", 2, "ada").await.unwrap();
    let (submitted, copy) = (old.record("old-99").await.unwrap(), Records::new(Sqlite::in_memory().unwrap()));
    old.records().copy_all(&copy, Query::new(), |_, _| ()).await.unwrap();
    for records in [old.records().clone(), copy] {
        let engine = Engine::<Claim>::new(records);
        for number in [7, 99] {
            add(&engine, &format!("new-{number}"), &format!(r#""{number}""#)).await;
            assert_eq!(submit(&engine, &format!("new-{number}")).await, Some(format!("old-{number}")));
        }
        assert_eq!(engine.record("old-99").await.unwrap(), submitted);
        assert_eq!(submitted.as_ref().unwrap().status(), Status::Submitted);
    }
}

#[tokio::test]
async fn a_store_that_cannot_find_duplicates_is_refused_before_anything_is_paid() {
    let model = Scripted::new();
    let engine = Engine::<Claim>::new(released()).with_model(model.clone());
    let error = engine.extract("a", Input::text("claim"), "robot").await.unwrap_err();
    assert!(error.to_string().contains("declares a `key`") && model.requests().is_empty(), "{error}");
}

#[derive(Debug, Extract)]
#[extract(document = "claim", version = 3, key(reference), migrate(from = 2, with = refuse))]
struct Later {
    #[extract(renamed_from("no", before = 2), renamed_from("number", before = 3))]
    reference: Option<String>,
    cents: u32,
}

fn refuse(_: &mut extract_core::StoredValue) -> Result<(), extract_core::MigrationError> {
    Err(extract_core::MigrationError::new("/cents", "expected more"))
}

#[tokio::test]
async fn neither_a_failing_step_nor_an_older_build_lets_a_twin_through() {
    let old = Engine::<Claim>::new(Sqlite::in_memory().unwrap()).with_model(Scripted::new());
    add(&old, "a", r#""17""#).await;
    add(&old, "b", r#""18""#).await;
    submit(&old, "a").await;
    let new = Engine::<Later>::new(old.records().clone());
    let twin = new.add("c", Input::text("claim"), "ada", r#"{"reference":"17","cents":1}"#).await.unwrap();
    assert!(twin.is_blocked() && twin.findings()[0].duplicate_of() == Some("a"));

    for error in
        [old.submit("b", 1, "ada").await.unwrap_err(), old.batch("robot").run([], |_, _| ()).await.unwrap_err()]
    {
        assert!(error.to_string().contains("key cannot be read: the record has version 3"), "{error}");
    }
}

#[tokio::test]
async fn a_rejected_record_does_not_get_its_key_back_by_being_reopened() {
    let engine = Engine::<Claim>::new(Sqlite::in_memory().unwrap());
    add(&engine, "a", r#""17""#).await;
    submit(&engine, "a").await;
    engine.reopen("a", 2, "ada").await.unwrap();
    engine.reject("a", 3, "ada", "sent twice").await.unwrap();
    engine.reopen("a", 4, "ada").await.unwrap();
    engine.amend("a", 5, "ada", "/cents", "2").await.unwrap();
    add(&engine, "b", r#""17""#).await;
    assert_eq!((submit(&engine, "b").await, submit(&engine, "a").await), (None, Some("b".into())));
}

#[tokio::test]
async fn a_record_that_changes_its_key_comes_after_those_that_hold_the_new_one() {
    let engine = Engine::<Claim>::new(Sqlite::in_memory().unwrap());
    for (id, number) in [("a", r#""17""#), ("b", r#""18""#)] {
        add(&engine, id, number).await;
        submit(&engine, id).await;
    }
    engine.reopen("a", 2, "ada").await.unwrap();
    engine.amend("a", 3, "ada", "/number", r#""18""#).await.unwrap();
    engine.waive("a", 4, "ada", "", "duplicate", "a second claim under one number").await.unwrap();
    add(&engine, "c", r#""18""#).await;
    assert_eq!((submit(&engine, "a").await, submit(&engine, "c").await), (None, Some("b".into())));
}

#[tokio::test]
async fn the_duplicate_of_a_submitted_and_erased_record_stays_flagged_while_it_has_that_key() {
    for was_submitted in [true, false] {
        let engine = Engine::<Claim>::new(Sqlite::in_memory().unwrap());
        add(&engine, "a", r#""RE-17""#).await;
        if was_submitted {
            assert_eq!(submit(&engine, "a").await, None);
        }
        add(&engine, "b", r#""RE-17""#).await;
        engine.erase("a", revision(&engine, "a").await, "ada").await.unwrap();
        for _ in 0..2 {
            let record = engine.recheck("b", "robot").await.unwrap();
            let twin = record.findings().first().and_then(|finding| finding.duplicate_of());
            assert_eq!(
                (twin, record.is_flagged(), record.is_blocked()),
                (was_submitted.then_some("a"), was_submitted, false)
            );
        }
        let amended = engine.amend("b", revision(&engine, "b").await, "ada", "/number", r#""RE-18""#).await.unwrap();
        assert!(!amended.is_flagged());
    }
}
