//! What an acknowledgement and an erasure do when the store refuses their writes.

use extract_core::engine::model::Scripted;
use extract_core::engine::source::InputFile;
use extract_core::engine::store::StoreErrorKind;
use extract_core::engine::{Engine, ErrorKind};

use crate::documents::{Bill, bill, reply};
use crate::faulty::Faulty;
use crate::scenarios::{Unpacks, kinds, pending, queue, states, submitted, work};

#[tokio::test]
async fn an_acknowledgement_is_tried_again_after_a_conflict_and_after_no_other_fault() {
    let (store, records) = Faulty::open();
    submitted(&records, "a").await;
    let event = pending(&records).await.remove(0);
    for (kind, times) in [(StoreErrorKind::Unavailable, 1), (StoreErrorKind::Conflict, 20)] {
        store.refuse("a", kind, times);
        let refusal = records.acknowledge(event.event(), "erp", None).await.unwrap_err();
        assert_eq!(refusal.kind() == ErrorKind::Conflict, kind == StoreErrorKind::Conflict);
        assert_eq!(kinds(&records).await, ["a submitted 2"]);
    }
    store.refuse("a", StoreErrorKind::Conflict, 19);
    records.acknowledge(event.event(), "erp", None).await.unwrap();
    assert_eq!(pending(&records).await, []);
}

#[tokio::test]
async fn erasing_a_container_outlasts_a_conflict_on_a_part_and_reports_any_other_fault() {
    let (store, records) = Faulty::open();
    let engine = Engine::<Bill>::new(records.clone()).with_model(Scripted::new().reply(reply(1))).with_decoder(Unpacks);
    let mail = engine.enqueue(InputFile::from_bytes(format!("+{}", bill(1))).with_name("mail"), "ada").await.unwrap();
    work(&engine, queue(&records).await).await;
    assert_eq!(states(&records).await, ["mail unpacked -", "mail/1 extracted -"]);
    let part = InputFile::from_bytes(bill(1)).hash().to_owned();
    let erase = async || engine.erase(mail.id(), engine.record(mail.id()).await?.unwrap().revision(), "ada").await;
    let is_left = async || engine.record(&part).await.unwrap().unwrap().value().is_some();

    store.refuse(&part, StoreErrorKind::Unavailable, 1);
    assert!(erase().await.is_err() && is_left().await);
    store.refuse(&part, StoreErrorKind::Conflict, 1);
    assert!(erase().await.is_ok() && !is_left().await);
}
