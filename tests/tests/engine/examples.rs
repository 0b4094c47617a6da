//! The examples `supplier_invoice` and `bank_statement`, from their sample PDFs to a submitted record.

use extract_core::engine::source::Input;
use extract_core::engine::store::Sqlite;
use extract_core::engine::{DynEngine, Engine};
use extract_examples::supplier_invoice::OpenOrders;
use extract_examples::{BankStatement, SupplierInvoice};
use extract_tests::repo;

use crate::desk::codes;

fn sample(name: &str) -> (Input, String) {
    let path = |file: &str| repo(&format!("examples/samples/{name}/{file}"));
    (Input::read(path("source.pdf")).unwrap(), std::fs::read_to_string(path("right.json")).unwrap())
}

#[tokio::test]
async fn the_right_values_are_printed_in_the_sample_pdfs() {
    let store = || Sqlite::in_memory().unwrap();
    let invoices = Engine::<SupplierInvoice>::new(store()).with_check(OpenOrders::sample());
    for engine in [DynEngine::from(invoices), Engine::<BankStatement>::new(store()).into()] {
        let (input, value) = sample(engine.document());
        assert_eq!(codes(engine.add("a", input, "ada", &value).await.unwrap().findings()), [""; 0]);
        engine.submit("a", 1, "ada").await.unwrap();
    }
}

#[tokio::test]
async fn an_invoice_is_held_against_its_order_and_against_its_twin() {
    let (input, value) = sample("supplier_invoice");
    let engine = Engine::<SupplierInvoice>::new(Sqlite::in_memory().unwrap()).with_check(OpenOrders::sample());
    engine.add("a", input.clone(), "ada", &value).await.unwrap();
    engine.submit("a", 1, "ada").await.unwrap();

    let engine = engine.with_check(OpenOrders([("PO-7731".to_owned(), 110.into())].into()));
    let record = engine.add("b", input, "ada", &value).await.unwrap();
    assert_eq!(
        Vec::from_iter(record.findings().iter().filter_map(|finding| finding.explanation())),
        [
            "Only 110 is open on PO-7731, and this invoice is for 1089.40.",
            "Another document has the same VAT number and Invoice number, and has been submitted.",
        ]
    );
    let record = engine.amend("b", 1, "ada", "/order_number", r#""PO-1""#).await.unwrap();
    assert_eq!(codes(record.findings()), ["unknown_order /order_number", "duplicate "]);
}
