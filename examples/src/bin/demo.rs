//! `cargo demo`: the review app on the sample documents. It asks no model and needs no key, as the replies are prepared.

use std::error::Error;

use extract_core::engine::model::{Request, Response, Scripted};
use extract_core::engine::source::InputFile;
use extract_core::engine::store::Sqlite;
use extract_core::engine::{DynEngine, Records};
use extract_examples::supplier_invoice::OpenOrders;
use extract_server::{Access, Service, shutdown_signal};
use tokio::net::TcpListener;

/// A document, and what a model might have made of it.
struct Sample {
    document: &'static str,
    name: &'static str,
    file: &'static [u8],
    reply: &'static str,
}

macro_rules! sample {
    ($document:literal, $name:literal, $file:literal, $reply:literal) => {
        Sample {
            document: $document,
            name: $name,
            file: include_bytes!(concat!("../../samples/", $document, "/", $file)),
            reply: include_str!(concat!("../../samples/", $document, "/", $reply)),
        }
    };
}

/// The invoice comes twice, so the second is a duplicate.
const SAMPLES: [Sample; 4] = [
    sample!("supplier_invoice", "april/nordlicht.pdf", "source.pdf", "wrong.json"),
    sample!("supplier_invoice", "mail/nordlicht-again.txt", "source.txt", "right.json"),
    sample!("bank_statement", "april/statement.pdf", "source.pdf", "wrong.json"),
    sample!("receipt", "april/harbour-hardware.txt", "source.txt", "right.json"),
];

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let records = Records::new(Sqlite::in_memory()?);
    let engine = |document: &str| {
        let engine = DynEngine::new(document, records.clone());
        engine
            .map(|engine| if document == "supplier_invoice" { engine.with_check(OpenOrders::sample()) } else { engine })
    };
    for Sample { document, name, file, reply } in SAMPLES {
        let file = InputFile::from_bytes(file).with_name(name);
        engine(document)?.with_model(Scripted::new().reply(reply)).extract(file.hash(), file.decode()?, "demo").await?;
    }

    // No reply is prepared for an upload, so it fails, and can be filled in by hand.
    let model = Scripted::new().with_files().otherwise(|_: &Request| Ok(Response::new("{}")));
    let mut engines = Vec::new();
    for document in ["supplier_invoice", "bank_statement", "receipt"] {
        engines.push(engine(document)?.with_model(model.clone()));
    }
    let (access, listener) = (Access::token("guest")?, TcpListener::bind("127.0.0.1:0").await?);
    println!("No model is asked: the replies are prepared, some with mistakes, and the documents are made up.");
    println!("Your own uploads can be filled in by hand. Nothing is kept once you stop this with Ctrl-C.\n");
    println!("Open {}", access.link(listener.local_addr()?).unwrap_or_default());
    Ok(Service::new(engines, access)?.serve(listener, shutdown_signal()?).await?)
}
