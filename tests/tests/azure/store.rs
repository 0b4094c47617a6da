//! The Cosmos DB store when the service behaves.

use extract_core::engine::model::Scripted;
use extract_core::engine::source::Input;
use extract_core::engine::store::{Query, Store as _, StoreErrorKind, conformance};
use extract_core::engine::{Engine, Records};
use extract_examples::receipt::Receipt;
use serde_json::json;

use crate::account::{Account, Container};
use crate::desk::{CHUNKS, REPLY};

pub fn engine(records: impl Into<Records>, replies: usize) -> Engine<Receipt> {
    Engine::new(records).with_model((0..replies).fold(Scripted::new(), |model, _| model.reply(REPLY)))
}

pub fn small() -> Input {
    Input::chunks(CHUNKS)
}

/// A receipt whose audit entry and source are each past the limit of an item.
pub fn large() -> Input {
    Input::chunks(CHUNKS.map(str::to_owned).into_iter().chain(["SECRET".to_owned() + &"\u{1}".repeat(400_000)]))
}

#[tokio::test]
async fn azure_cosmos_passes_the_conformance_suite() {
    let container = Container::new(32);
    conformance::run(&container.store().await).await.unwrap_or_else(|failures| panic!("{failures}"));
}

#[tokio::test]
async fn azure_cosmos_lists_a_container_of_more_than_a_hundred_physical_partitions() {
    let account = Account::with_partitions(120);
    let engine = engine(account.store().await, 3);
    for id in ["a", "b", "c"] {
        engine.extract(id, small(), "ana").await.unwrap();
    }
    let (mut listing, mut ids) = (engine.records().list(Query::new()), Vec::new());
    while let Some(record) = listing.next().await.unwrap() {
        ids.push(record.id().to_owned());
    }
    ids.sort();
    assert_eq!(ids, ["a", "b", "c"]);
}

#[tokio::test]
async fn azure_cosmos_keeps_format_2_with_values_as_text() {
    let account = Account::start();
    let engine = engine(account.store().await, 1);
    engine.extract("o'neil/1?#", small(), "ana").await.unwrap();
    let amended = engine.amend("o'neil/1?#", 1, "bo", "/total", "99999999999999999999.90").await.unwrap();
    assert_eq!(engine.record("o'neil/1?#").await.unwrap(), Some(amended));

    let mut items = account.items();
    items.sort_by_key(|item| item["id"].to_string());
    assert!(items.iter().map(|item| &item["id"]).eq(["entries-1", "entries-2", "record", "source"].iter()));
    // `printf "receipt:o'neil/1?#" | sha256sum`
    let partition = "9aeb0661732d7f619b5c89b5b0746e7de297b6f654d9e7ce0e984a795aa54d6a";
    assert!(items.iter().all(|item| item["partition"] == partition && item["format"] == 2));
    let record = &items[2];
    let indexed = ["kind", "document", "documentId", "status", "entries"].map(|member| &record[member]);
    assert_eq!(json!(indexed), json!(["record", "receipt", "o'neil/1?#", "extracted", 2]));
    assert!(record["body"]["whole"].as_str().unwrap().contains("99999999999999999999.90"));
}

#[tokio::test]
async fn azure_cosmos_splits_a_large_entry_and_removes_the_parts_that_it_replaces() {
    let account = Account::start();
    let engine = engine(account.store().await, 2);
    engine.extract("a", large(), "ana").await.unwrap();
    let parts = account.items_of("part").len();
    engine.extract("a", small(), "ana").await.unwrap();
    assert!((3..parts).contains(&account.items_of("part").len()), "the source's parts go, and the entry's stay");

    let trail = engine.records().trail(&engine.key("a")).await.unwrap();
    assert!(trail[0].call().unwrap().messages()[0].text().contains(large().source().text()));
}

#[tokio::test]
async fn azure_cosmos_names_a_newer_format_and_missing_items() {
    let account = Account::start();
    let store = account.store().await;
    let engine = engine(store.clone(), 1);
    let key = engine.extract("a", small(), "ana").await.unwrap().key().clone();

    account.delete(&account.items_of("entries")[0]);
    assert_eq!(store.trail(&key).await.unwrap_err().kind(), StoreErrorKind::Damaged);

    let mut record = account.items_of("record").remove(0);
    (record["format"], record["body"]) = (json!(3), json!(["another", "shape"]));
    account.upsert(&record);
    assert_eq!(store.record(&key).await.unwrap_err().kind(), StoreErrorKind::NewerFormat);
    assert_eq!(store.list(&Query::new(), None).await.unwrap_err().kind(), StoreErrorKind::NewerFormat);
}
