//! The outbox, the queue and the search on Cosmos DB.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use extract_core::engine::{Engine, Records};
use extract_tests::loopback::{Fault, Reply};
use serde_json::json;

use crate::account::{Account, is_batch};
use crate::documents::{Bill, reply};
use crate::scenarios::{self, add, kinds, pending};

/// Makes a test of each scenario.
macro_rules! on_cosmos {
    ($($scenario:ident),*) => {
        mod azure_cosmos {$(
            #[tokio::test]
            async fn $scenario() {
                let account = crate::account::Account::start();
                crate::scenarios::$scenario(account.store().await.into()).await;
            }
        )*}
    };
}

scenarios::each!(on_cosmos);

#[tokio::test]
async fn azure_cosmos_erases_the_values_of_pending_events_from_items_and_parts() {
    // The larger value puts the record's body into parts.
    for length in [1, 100_000] {
        let account = Account::start();
        let records = Records::new(account.store().await);
        let (engine, value) = (Engine::<Bill>::new(records.clone()), format!("\"{}\"", "SECRET".repeat(length)));
        add(&engine, "a", &reply(1).replace("null", &value)).await;
        engine.submit("a", 1, "ada").await.unwrap();
        engine.reopen("a", 2, "ada").await.unwrap();
        engine.amend("a", 3, "ada", "/note", "null").await.unwrap();
        assert!(pending(&records).await[0].value().unwrap().contains(&value));
        engine.erase("a", 4, "ada").await.unwrap();
        assert_eq!(kinds(&records).await, ["a withdrawn 3", "a erased 5"]);
        assert!(!extract_tests::store_files::text_holds(&json!(account.items()).to_string(), "SECRET"));
    }
}

#[tokio::test]
async fn azure_cosmos_writes_one_event_and_one_acknowledgement_when_their_answers_are_lost() {
    let account = Account::start();
    let records = Records::new(account.store().await);
    let engine = Engine::<Bill>::new(records.clone());
    add(&engine, "a", &reply(1)).await;
    let lose_one_answer = || {
        let is_lost = AtomicBool::new(false);
        account.meddle(move |request, pass| {
            let reply = pass();
            if is_batch(request) && !is_lost.swap(true, SeqCst) { Reply::fault(Fault::Drop) } else { reply }
        });
    };
    lose_one_answer();
    engine.submit("a", 1, "ada").await.unwrap();
    assert_eq!(kinds(&records).await, ["a submitted 2"]);
    lose_one_answer();
    records.acknowledge(pending(&records).await[0].event(), "erp", None).await.unwrap();
    assert_eq!((pending(&records).await, records.trail(&engine.key("a")).await.unwrap().len()), (vec![], 3));
}
