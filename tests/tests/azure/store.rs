//! The Cosmos DB store when the service behaves.

use extract_core::engine::model::Scripted;
use extract_core::engine::source::Input;
use extract_core::engine::store::{Query, Store as _, StoreErrorKind, conformance};
use extract_core::engine::{Engine, Records};
use extract_examples::receipt::Receipt;
use extract_tests::store_files;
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
    // The store deflates what it keeps, so the text is random.
    let mut random = fastrand::Rng::with_seed(1);
    let noise: String = std::iter::repeat_with(|| random.alphanumeric()).take(2_400_000).collect();
    Input::chunks(CHUNKS.map(str::to_owned).into_iter().chain([format!("SECRET {noise}")]))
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
    assert!(store_files::unpacked(record["body"]["whole"].as_str().unwrap()).contains("99999999999999999999.90"));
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

#[tokio::test]
async fn azure_cosmos_migrates_a_record_of_format_1_when_it_is_written_and_drops_no_unknown_member() {
    let account = Account::start();
    let engine = engine(account.store().await, 1);
    engine.extract("a", small(), "ana").await.unwrap();
    let mut head = account.items_of("record").remove(0);
    let body = store_files::unpacked(head["body"]["whole"].as_str().unwrap());
    let mut body: serde_json::Value = serde_json::from_str(&body).unwrap();
    let format_1 = include_str!("../engine/format1.sql");
    body["content"].as_object_mut().unwrap().retain(|member, _| format_1.contains(&format!("\"{member}\":")));
    head.as_object_mut().unwrap().retain(|member, _| {
        let released = "id partition kind format document documentId status entries erased body sourceParts";
        released.split(' ').any(|known| known == member)
    });
    (body["format"], head["format"]) = (json!(1), json!(1));
    head["body"]["whole"] = body.to_string().into();
    account.upsert(&head);

    assert_eq!(engine.record("a").await.unwrap().unwrap().value(), Some(REPLY));
    assert_eq!(account.items_of("record")[0]["format"], 1);
    engine.amend("a", 1, "bo", "/total", "1.00").await.unwrap();
    let mut head = account.items_of("record").remove(0);
    assert!(head["format"] == 2 && head["body"]["whole"].as_str().unwrap().starts_with(r#"{"format":2"#));

    head["priority"] = json!(1);
    account.upsert(&head);
    assert!(engine.amend("a", 2, "bo", "/total", "2.00").await.unwrap_err().to_string().contains("newer release"));
}

#[tokio::test]
async fn azure_cosmos_keeps_a_records_file_once_and_erases_it() {
    let account = Account::start();
    let engine = engine(account.store().await, 3);
    let input = Input::from_bytes(CHUNKS.join("\n")).unwrap();
    for _ in 0..3 {
        let record = engine.extract("a", input.clone(), "ana").await.unwrap();
        assert_eq!(engine.records().original(&record).await.unwrap().unwrap().bytes(), CHUNKS.join("\n").as_bytes());
        assert_eq!(account.items_of("part").len(), 1);
    }
    engine.erase("a", 3, "ana").await.unwrap();
    assert!(account.items_of("part").is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn azure_cosmos_lets_one_of_eight_racing_twins_be_submitted() {
    let account = Account::start();
    let engine = Engine::<extract_examples::SupplierInvoice>::new(account.store().await);
    let sample = |file: &str| extract_tests::repo(&format!("examples/samples/supplier_invoice/{file}"));
    let (input, value) =
        (Input::read(sample("source.txt")).unwrap(), std::fs::read_to_string(sample("right.json")).unwrap());
    let ids = ["a", "b", "c", "d", "e", "f", "g", "h"];
    for id in ids {
        engine.add(id, input.clone(), "ana", &value).await.unwrap();
    }
    let outcomes = futures_util::future::join_all(ids.map(|id| engine.submit(id, 1, "ana"))).await;
    let refusals: Vec<_> = outcomes.into_iter().filter_map(Result::err).collect();
    assert!(
        refusals.len() == 7 && refusals.iter().all(|error| error.to_string().contains("error[duplicate]")),
        "{refusals:?}"
    );
    assert!(account.items_of("reservation").is_empty());
}
