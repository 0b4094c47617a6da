//! The Cosmos DB store when it is set up wrongly, or the service misbehaves.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use extract_core::engine::azure::Credential;
use extract_core::engine::store::Query;
use extract_core::engine::{Action, Engine, ErrorKind, Status};
use extract_examples::receipt::Receipt;
use extract_tests::loopback::{Fault, Received, Reply, Server};
use extract_tests::store_files;
use serde_json::json;

use crate::account::{Account, KEY, connect, is_batch, refusal};
use crate::store::{engine, large, small};

fn is_commit(request: &Received) -> bool {
    is_batch(request) && request.body.contains(r#""kind":"record""#)
}

fn throttled() -> Reply {
    refusal(429).header("x-ms-retry-after-ms", "1").header("x-ms-substatus", "3200")
}

async fn actions(engine: &Engine<Receipt>, id: &str) -> Vec<Action> {
    engine.records().trail(&engine.key(id)).await.unwrap().iter().map(|entry| entry.action()).collect()
}

fn holds_data(account: &Account) -> bool {
    let holds = |item: String| ["SECRET", "23.80"].iter().any(|marker| store_files::text_holds(&item, marker));
    account.items().iter().map(ToString::to_string).any(holds)
}

#[tokio::test]
async fn azure_cosmos_says_what_is_wrong_with_its_set_up() {
    let account = Account::start();
    account.create_container(&json!({"id": "by id", "partitionKey": {"paths": ["/id"], "kind": "Hash"}}));
    let key = json!({"paths": ["/partition"], "kind": "Hash"});
    account.create_container(&json!({"id": "expiring", "partitionKey": key, "defaultTtl": 3600}));
    let (url, website) = (account.url(), Server::script([Reply::html(200, "<html>SECRET</html>")]));
    let silent = Server::script([Reply::fault(Fault::Drop)]);
    let cases = [
        (url.clone(), "U0VDUkVU", "the key or token was refused (HTTP 401)"),
        (url.clone(), "AccountKey=SECRET;", "the key is not Base64"),
        (account.url_of("extract", "other"), KEY, "no such database or container"),
        (account.url_of("other", "records"), KEY, "no such database or container"),
        (account.url_of("extract", "by%20id"), KEY, "another partition key"),
        (account.url_of("extract", "expiring"), KEY, "turn its time to live off"),
        (format!("{}/dbs/a/colls/b", website.url()), KEY, "check that the URL is the account's"),
        (format!("{}/dbs/a/colls/b", silent.url()), KEY, "the connection failed"),
        (url.replace("/colls/records", ""), KEY, "it names no container"),
        (format!("{url}?key=SECRET"), KEY, "no user, key or query"),
        (format!("AccountEndpoint={url};AccountKey=SECRET"), KEY, "it is not a URL"),
        (url.replace("http:", "ftp:"), KEY, "must begin with https://"),
    ];
    for (url, key, words) in cases {
        let error = connect(&url, Credential::key(key)).await.unwrap_err();
        let text = format!("{error} {error:?}");
        assert!(text.contains(words) && !text.contains("SECRET") && !text.contains(key), "{url}: {text}");
    }
}

#[tokio::test]
async fn azure_cosmos_waits_out_throttling() {
    let account = Account::start();
    let (engine, seen) = (engine(account.store().await, 1), AtomicUsize::new(0));
    // More in a row than the SDK puts up with by default.
    account.meddle(move |_, pass| if seen.fetch_add(1, SeqCst) % 15 < 14 { throttled() } else { pass() });
    engine.extract("a", small(), "ana").await.unwrap();
    assert_eq!(actions(&engine, "a").await, [Action::Extract]);

    account.meddle(|request, pass| if is_commit(request) { throttled() } else { pass() });
    let error = engine.submit("a", 1, "bo").await.unwrap_err();
    assert!(error.kind() == ErrorKind::Store && error.to_string().contains("still throttled"), "{error}");
    assert_eq!(actions(&engine, "a").await, [Action::Extract]);
}

#[tokio::test]
async fn azure_cosmos_writes_once_when_an_answer_or_a_request_is_lost() {
    let faults = [Reply::fault(Fault::Drop), Reply::fault(Fault::DropInBody), refusal(503), refusal(408)];
    for (fault, is_applied) in faults.iter().flat_map(|fault| [(fault.clone(), true), (fault.clone(), false)]) {
        let account = Account::start();
        let (engine, writes) = (engine(account.store().await, 1), Arc::new(AtomicUsize::new(0)));
        let (counted, sent) = (Arc::clone(&writes), std::sync::Mutex::new(std::collections::HashSet::new()));
        // The first sending of each claim and of each commit fails.
        account.meddle(move |request, pass| {
            let write = (request.body.contains("entries-1"), request.body.contains("entries-2"));
            if !is_batch(request) || !sent.lock().unwrap().insert(write) {
                return pass();
            }
            counted.fetch_add(1, SeqCst);
            if is_applied {
                pass();
            }
            fault.clone()
        });
        engine.extract("a", small(), "ana").await.unwrap();
        engine.submit("a", 1, "bo").await.unwrap();
        assert_eq!(actions(&engine, "a").await, [Action::Extract, Action::Submit]);
        assert_eq!((writes.load(SeqCst), account.items_of("lease").len()), (3, 0));
    }
}

#[tokio::test]
async fn azure_cosmos_says_that_a_write_is_in_doubt_when_the_connection_stays_lost() {
    let account = Account::start();
    let (engine, is_down) = (engine(account.store().await, 1), AtomicBool::new(false));
    engine.extract("a", small(), "ana").await.unwrap();
    account.meddle(move |request, pass| {
        let reply = (!is_down.load(SeqCst)).then(pass);
        is_down.fetch_or(is_commit(request), SeqCst);
        reply.filter(|_| !is_down.load(SeqCst)).unwrap_or(Reply::fault(Fault::Drop))
    });
    let error = engine.submit("a", 1, "bo").await.unwrap_err().to_string();
    assert!(error.contains("the connection failed") && error.contains("whole or not at all"), "{error}");

    account.behave();
    let record = engine.record("a").await.unwrap().unwrap();
    engine.submit("a", record.revision(), "bo").await.unwrap();
    assert_eq!(actions(&engine, "a").await, [Action::Extract, Action::Submit]);
}

#[tokio::test]
async fn azure_cosmos_shows_no_record_after_a_crash_between_parts_and_erases_what_it_left() {
    let account = Account::start();
    let (engine, parts) = (engine(account.store().await, 2), AtomicUsize::new(0));
    account.meddle(move |request, pass| {
        let is_part = request.body.contains(r#""kind":"part""#);
        if is_part && parts.fetch_add(1, SeqCst) >= 2 { refusal(403) } else { pass() }
    });
    let error = engine.extract("a", large(), "ana").await.unwrap_err().to_string();
    assert!(error.contains("Built-in Data Contributor"), "{error}");
    assert_eq!(account.items_of("part").len(), 2);
    assert_eq!((engine.record("a").await.unwrap(), actions(&engine, "a").await), (None, Vec::new()));
    assert!(engine.records().list(Query::new()).next().await.unwrap().is_none());

    account.behave();
    engine.extract("a", large(), "ana").await.unwrap();
    assert_eq!(actions(&engine, "a").await, [Action::Extract]);
    assert!(holds_data(&account));
    engine.erase("a", 1, "bo").await.unwrap();
    assert!(!holds_data(&account) && account.items_of("part").is_empty() && account.items_of("erasure").is_empty());
}

#[tokio::test]
async fn azure_cosmos_finishes_an_erasure_that_was_broken_off() {
    let account = Account::start();
    let engine = engine(account.store().await, 2);
    for id in ["a", "b"] {
        engine.extract(id, small(), "ana").await.unwrap();
    }
    account.meddle(
        |request, pass| if request.header("x-ms-documentdb-is-upsert").is_some() { refusal(403) } else { pass() },
    );
    assert_eq!(engine.erase("a", 1, "bo").await.unwrap_err().kind(), ErrorKind::Store);
    assert_eq!(engine.record("a").await.unwrap().unwrap().status(), Status::Erased);
    assert!(engine.records().trail(&engine.key("a")).await.unwrap().iter().all(|entry| entry.value().is_none()));

    account.behave();
    engine.erase("b", 1, "bo").await.unwrap();
    assert!(!holds_data(&account));
}

#[tokio::test]
async fn azure_cosmos_logs_no_document_data_and_no_key() {
    let log = tempfile::NamedTempFile::new().unwrap();
    let subscriber = tracing_subscriber::fmt().with_max_level(tracing::Level::TRACE).with_writer(log.reopen().unwrap());
    // With one subscriber alone, `tracing` would switch off the events that another test's thread reaches first.
    let _second = tracing::Dispatch::new(tracing::subscriber::NoSubscriber::new());
    let _guard = tracing::subscriber::set_default(subscriber.finish());
    let account = Account::start();
    let engine = engine(account.store().await, 1);
    engine.extract("a", small(), "ana").await.unwrap();
    engine.erase("a", 1, "bo").await.unwrap();
    let log = std::fs::read_to_string(log.path()).unwrap();
    assert!(log.contains("azure_data_cosmos"));
    assert_eq!(
        log.lines().find(|line| ["Quay Street", "Harbour", KEY].iter().any(|secret| line.contains(secret))),
        None
    );
}
