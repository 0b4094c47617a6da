//! Suppliers' invoices in, from a folder or by upload, and postings out, in a mock ERP.
//!
//! `cargo run -p extract-examples --features serve --bin to-erp -- PROVIDER:MODEL [FOLDER]`
//!
//! An invoice without a finding is posted at once. Any other waits for a reviewer, behind the link that is printed.

mod erp;

use std::error::Error;
use std::path::PathBuf;

use extract_core::engine::DynEngine;
use extract_core::engine::model::Client;
use extract_core::engine::source::{FoundFiles, InputFile};
use extract_core::engine::store::Sqlite;
use extract_core::prelude::*;
use extract_examples::supplier_invoice::{OpenOrders, SupplierInvoice};
use extract_server::{Access, Delivery, Service, shutdown_signal};
use tokio::net::TcpListener;

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let model = Client::builder(&arguments.next().ok_or("usage: to-erp PROVIDER:MODEL [FOLDER]")?).build()?;
    let engine = DynEngine::new(SupplierInvoice::NAME, Sqlite::open("records.db")?)?;
    let engine = engine.with_model(model).with_check(OpenOrders::sample());

    // The same bytes are the same record, so a second start pays for nothing and posts nothing twice.
    for path in FoundFiles::search(arguments.map(PathBuf::from)).documents() {
        engine.enqueue(InputFile::open(path)?, "folder").await?;
    }

    let (access, listener) = (Access::token("clerk")?, TcpListener::bind("127.0.0.1:0").await?);
    println!("listening on {}", access.link(listener.local_addr()?).unwrap_or_default());
    let service = Service::new([engine], access)?
        .with_submit()
        .with_delivery(Delivery::new(&erp::start().await?, erp::SECRET)?)
        .with_log(|line| eprintln!("warning: {line}"));
    Ok(service.serve(listener, shutdown_signal()?).await?)
}
