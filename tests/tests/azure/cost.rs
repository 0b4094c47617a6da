//! The requests and bytes of one document, on which the estimate in docs/azure.md rests.
#![cfg(feature = "data")]

use std::sync::{Arc, Mutex};

use extract_core::Source;
use extract_core::engine::Engine;
use extract_core::engine::model::Scripted;
use extract_core::engine::source::Input;
use extract_examples::Invoice;
use extract_tests::{data, repo};

use crate::account::{Account, is_batch};

#[tokio::test]
async fn azure_cost_of_a_document_is_eight_reads_and_three_batches() {
    let layout = data("azure-layout/di-v4-layout-form.json");
    let text = Source::from_layout(std::fs::read(&layout).unwrap()).unwrap().text().to_owned();
    let input = Input::chunks(text.lines()).with_layout(layout);
    assert_eq!((input.source().pages().len(), input.warnings()), (2, Vec::new()));
    let reply = std::fs::read_to_string(repo("examples/samples/invoice/right.json")).unwrap();

    let (account, requests) = (Account::start(), Arc::<Mutex<Vec<_>>>::default());
    let engine = Engine::<Invoice>::new(account.store().await).with_model(Scripted::new().reply(reply));
    let seen = Arc::clone(&requests);
    account.meddle(move |request, pass| {
        if request.path.contains("/docs") {
            seen.lock().unwrap().push((is_batch(request), request.path.clone(), request.body.len()));
        }
        pass()
    });
    let engine = engine.with_lease(std::time::Duration::from_secs(600));
    engine.extract("a", input, "ana").await.unwrap();
    engine.submit("a", 1, "bo").await.unwrap();

    let requests = requests.lock().unwrap();
    for (_, path, bytes) in requests.iter() {
        println!("{path}: {bytes} bytes sent");
    }
    for item in account.items() {
        println!("{}: {} bytes kept", item["id"], item.to_string().len());
    }
    let batches = requests.iter().filter(|(is_batch, ..)| *is_batch).count();
    assert_eq!((requests.len() - batches, batches), (8, 3));
}
