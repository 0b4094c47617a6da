//! Every act of the release, on the user's store and model. Each future is spawned, so each must be `Send`.

use std::sync::Arc;
use std::time::Duration;

use extract_core::engine::model::{Client, ErrorKind as ModelErrorKind};
use extract_core::engine::source::Input;
use extract_core::engine::store::{Key, Query, Sqlite, conformance};
use extract_core::engine::{Again, Copied, Engine, ErrorKind, Job, Outcome, Record, Records, Status, Stop};
use release_user::office::{Bill, Prices, Purchase};

use crate::model::{FixedToken, Parrot};
use crate::store::Maps;

const TEXT: &str = "Harbour Hardware\nBill B17\nDate 13 April 2026\nBolts 4.00\nBolts 5.50\nTotal 9.50\n";
const RIGHT: &str = r#"{"number":"B17","date":"2026-04-13","due":null,"supplier":{"name":"Harbour Hardware","city":null},"lines":[{"item":"Bolts","amount":9.50}],"total":9.50}"#;
const WRONG: &str = r#"{"number":"B17","date":"2026-04-13","due":null,"supplier":{"name":"Harbour Hardware","city":null},"lines":[{"item":"Bolts","amount":4.00},{"item":"Bolts","amount":5.50}],"total":59.00}"#;

async fn spawned<T: Send + 'static>(future: impl Future<Output = T> + Send + 'static) -> T {
    tokio::spawn(future).await.unwrap()
}

/// A spawned future may borrow only what lives for ever.
fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

fn bills(reply: &'static str) -> &'static Engine<Bill> {
    leak(Engine::new(Maps::default()).with_model(Parrot(reply)).with_reasks(1).with_lease(Duration::from_secs(600)))
}

fn codes(record: &Record) -> Vec<&str> {
    record.findings().iter().filter(|finding| finding.blocks()).map(|finding| finding.code()).collect()
}

async fn actions(records: &'static Records, key: &'static Key) -> String {
    let trail = spawned(records.trail(key)).await.unwrap();
    trail.iter().map(|entry| entry.action().name()).collect::<Vec<_>>().join(" ")
}

async fn ids(records: &Records, query: Query) -> Vec<String> {
    let mut listing = records.list(query);
    spawned(async move {
        let mut ids = Vec::new();
        while let Some(record) = listing.next().await.unwrap() {
            ids.push(record.id().to_owned());
        }
        ids
    })
    .await
}

#[tokio::test(flavor = "multi_thread")]
async fn the_store_conforms() {
    spawned(conformance::run(leak(Maps::default()))).await.unwrap();
}

#[tokio::test(flavor = "multi_thread")]
async fn a_record_goes_through_every_act() {
    let engine = bills(WRONG);
    let (records, key) = (engine.records(), leak(engine.key("a")));
    let record = spawned(engine.extract("a", Input::text(TEXT), "robot")).await.unwrap();
    assert_eq!((record.revision(), record.value()), (1, Some(WRONG)));
    assert_eq!(codes(&record), ["adds_up", "duplicate"]);
    assert_eq!(spawned(engine.submit("a", 1, "ada")).await.unwrap_err().kind(), ErrorKind::Rejected);
    assert_eq!(spawned(engine.amend("a", 7, "ada", "/total", "9.50")).await.unwrap_err().kind(), ErrorKind::Conflict);

    let record = spawned(engine.amend("a", 1, "ada", "/total", "9.50")).await.unwrap();
    assert_eq!((codes(&record), record.amendments()[0].path()), (vec!["duplicate"], "/total"));
    let record = spawned(engine.waive("a", 2, "ada", "/lines/1", "duplicate", "two sizes")).await.unwrap();
    assert_eq!((record.is_blocked(), record.waivers()[0].reason()), (false, "two sizes"));
    assert_eq!(spawned(engine.recheck("a", "robot")).await.unwrap().revision(), 3);

    let submission = spawned(engine.submit("a", 3, "ada")).await.unwrap();
    assert!(submission.is_new());
    assert_eq!(engine.value(submission.record()).unwrap().total.to_string(), "9.50");
    assert!(!spawned(engine.submit("a", 4, "ada")).await.unwrap().is_new());
    assert_eq!(ids(records, Query::new().with_document("bill").with_status(Status::Submitted)).await, ["a"]);

    assert_eq!(spawned(engine.reopen("a", 4, "bob")).await.unwrap().status(), Status::Extracted);
    spawned(engine.submit("a", 5, "bob")).await.unwrap();
    spawned(records.reopen(key, 6, "bob")).await.unwrap();
    assert_eq!(spawned(records.source(key)).await.unwrap().unwrap().text(), TEXT);

    assert_eq!(spawned(engine.erase("a", 7, "eve")).await.unwrap().status(), Status::Erased);
    assert_eq!(spawned(engine.record("a")).await.unwrap().unwrap().value(), None);
    assert!(spawned(records.source(key)).await.unwrap().is_none());
    assert_eq!(actions(records, key).await, "extract submit_blocked amend waive submit reopen submit reopen erase");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_file_stays_in_the_trail_through_copies_until_it_is_erased() {
    let engine = bills(RIGHT);
    let key = leak(engine.key("scan"));
    let input = Input::from_bytes(include_bytes!("../../files/in/photo.png")).unwrap();
    spawned(engine.extract("scan", input, "robot")).await.unwrap();

    let (sqlite, maps) =
        (leak(Records::new(Sqlite::in_memory().unwrap())), leak(Records::new(Arc::new(Maps::default()))));
    assert_eq!(spawned(engine.records().copy_to(sqlite, key)).await.unwrap(), Copied::Created);
    assert_eq!(spawned(sqlite.copy_to(maps, key)).await.unwrap(), Copied::Created);
    for records in [engine.records(), sqlite, maps] {
        let trail = spawned(records.trail(key)).await.unwrap();
        let (media_type, base64) = trail[0].call().unwrap().messages()[0].file().unwrap();
        assert_eq!((media_type, &base64[..8]), ("image/png", "iVBORw0K"));
    }

    spawned(sqlite.erase_unscrubbed(key, 1, "eve")).await.unwrap();
    spawned(sqlite.scrub()).await.unwrap();
    spawned(maps.erase(key, 1, "eve")).await.unwrap();
    for records in [sqlite, maps] {
        assert_eq!(spawned(records.get(key)).await.unwrap().unwrap().status(), Status::Erased);
        assert!(spawned(records.trail(key)).await.unwrap()[0].call().is_none());
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_batch_submits_what_is_clean_and_skips_what_is_done() {
    let engine = bills(RIGHT);
    let run = || {
        let job = |number: u32| {
            let text = if number == 0 { "secret" } else { TEXT };
            Job::new(format!("job-{number}"), move || async move { Ok(Input::text(text)) })
        };
        let jobs: Vec<Job> = (0..10).map(job).collect();
        let batch = engine.batch("robot").with_concurrency(3).with_again(Again::Never).with_stop(Stop::new());
        let report = |job: &Job, outcome: &Outcome| {
            if let Outcome::Failed(error) = outcome {
                assert_eq!((job.id(), error.model().unwrap().kind()), (Some("job-0"), ModelErrorKind::Refused));
            }
        };
        spawned(async move { batch.with_submit().run(jobs, report).await.unwrap() })
    };
    let first = run().await;
    assert_eq!((first.clean(), first.failed(), first.usage().total_tokens()), (9, 1, 1080));
    assert_eq!(run().await.skipped(), 9);
    assert_eq!(ids(engine.records(), Query::new().with_status(Status::Submitted)).await.len(), 9);
    assert_eq!(ids(engine.records(), Query::new().with_status(Status::Failed)).await, ["job-0"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_recheck_sees_the_context_of_today() {
    let store = Arc::new(Maps::default());
    let engine = |cents, version: &str| {
        let engine = Engine::<Purchase>::new(Arc::clone(&store)).with_model(Parrot(r#"{"sku":"M8","cents":40}"#));
        leak(engine.with_narrowing().with_context(Prices([("M8".to_owned(), cents)].into()), version))
    };
    let record = spawned(engine(40, "april").extract("p", Input::text("M8 at 40"), "robot")).await.unwrap();
    assert!(!record.is_flagged());
    let record = spawned(engine(45, "may").recheck("p", "robot")).await.unwrap();
    assert_eq!((codes(&record), record.context_version()), (vec!["list_price"], Some("may")));
}

#[test]
fn a_client_takes_the_users_tokens() {
    let builder = Client::builder("chat:test").environment([]).base_url("http://127.0.0.1:1/v1");
    assert!(builder.token_source(FixedToken).build().unwrap().url().starts_with("http://127.0.0.1:1/v1"));
}
