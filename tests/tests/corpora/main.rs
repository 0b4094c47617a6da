//! The gates on public data sets.
#![cfg(feature = "data")]

use std::process::Command;

use base64::Engine as _;
use extract_core::prelude::*;
use extract_core::{Finding, Report};
use extract_examples::en16931::Totals;
use extract_examples::{Catalog, En16931, Order, Receipt};
use serde_json::Value;

fn read(path: &str) -> String {
    std::fs::read_to_string(extract_tests::data(path)).unwrap()
}

fn lines(path: &str) -> Vec<Value> {
    read(path).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn each_order_case_gives_its_reason() {
    let file: Value = serde_json::from_str(&read("order-cases/cases.json")).unwrap();
    let catalog: Catalog = serde_json::from_value(file["catalog_cents"].clone()).unwrap();
    let reason = |finding: &Finding| match finding.gate() {
        2 if finding.path().starts_with("/lines/") => "line_shape".to_owned(),
        2 => "shape".to_owned(),
        _ => finding.code().to_owned(),
    };
    let cases = file["cases"].as_array().unwrap();
    assert_eq!(cases.len(), 18);
    for case in cases {
        let outcome = Order::gate(&catalog).accept(case["input"].as_str().unwrap());
        let first =
            outcome.map_or_else(|rejection| reason(&rejection.report().findings()[0]), |_| "accepted".to_owned());
        assert_eq!(first, case["expected"], "{}", case["name"]);
    }
}

#[test]
fn every_xrechnung_invoice_is_accepted_with_no_rule_skipped() {
    let invoices = read("xrechnung/invoices.jsonl");
    assert_eq!(invoices.lines().count(), 29);
    for invoice in invoices.lines() {
        assert_eq!(En16931::accept(invoice).unwrap().report(), &Report::default());
    }
}

#[test]
fn a_total_that_is_a_cent_off_breaks_each_rule_that_reads_it() {
    type Total = fn(&mut Totals) -> &mut Decimal;
    let totals: [(Total, &[&str]); 9] = [
        (|t| &mut t.line_total, &["br_co_13 tax_exclusive", "br_co_10 line_total"]),
        (|t| t.allowance_total.get_or_insert_default(), &["br_co_13 tax_exclusive", "br_co_11 allowance_total"]),
        (|t| t.charge_total.get_or_insert_default(), &["br_co_13 tax_exclusive", "br_co_12 charge_total"]),
        (|t| &mut t.tax_exclusive, &["br_co_13 tax_exclusive", "br_co_15 tax_inclusive"]),
        (|t| t.tax_total.get_or_insert_default(), &["br_co_15 tax_inclusive", "br_co_14 tax_total"]),
        (|t| &mut t.tax_inclusive, &["br_co_15 tax_inclusive", "br_co_16 payable"]),
        (|t| t.prepaid.get_or_insert_default(), &["br_co_16 payable"]),
        (|t| t.rounding.get_or_insert_default(), &["br_co_16 payable"]),
        (|t| &mut t.payable, &["br_co_16 payable"]),
    ];
    let broken = |invoice: &En16931| -> Vec<String> {
        let rejection = En16931::accept(invoice.to_json()).unwrap_err();
        rejection
            .report()
            .findings()
            .iter()
            .map(|f| format!("{} {}", f.code(), f.path().replace("/totals/", "")))
            .collect()
    };
    for right in read("xrechnung/invoices.jsonl").lines().map(|line| En16931::parse(line).unwrap()) {
        for cent in [Decimal::new(1, 2), Decimal::new(-1, 2)] {
            for (total, expected) in totals {
                let mut invoice = right.clone();
                *total(&mut invoice.totals) += cent;
                assert_eq!(broken(&invoice), expected, "{}", right.number);
            }
            let mut invoice = right.clone();
            invoice.vat_breakdown[0].tax_amount += cent;
            assert_eq!(broken(&invoice), ["br_co_14 tax_total"]);
            invoice.vat_breakdown[0].tax_amount += cent * Decimal::ONE_HUNDRED;
            assert_eq!(broken(&invoice), ["br_co_17 /vat_breakdown/0/tax_amount", "br_co_14 tax_total"]);
            let mut invoice = right.clone();
            invoice.lines[0].net_amount += cent * Decimal::from(5);
            assert_eq!(broken(&invoice), ["br_co_10 line_total", "peppol_r120 /lines/0/net_amount"]);
        }
    }
}

#[test]
fn the_recorded_receipt_replies_go_through_validate() {
    let folder = tempfile::tempdir().unwrap();
    let write = |case: &Value| {
        let path = folder.path().join(format!("{}.json", case["name"].as_str().unwrap()));
        std::fs::write(&path, case["reply"].as_str().unwrap()).unwrap();
        path
    };
    let files: Vec<_> = lines("sroie/model-replies.jsonl").iter().map(write).collect();
    let output =
        Command::new(env!("CARGO_BIN_EXE_test-xtask")).args(["validate", "receipt"]).args(files).output().unwrap();
    assert_eq!(String::from_utf8(output.stdout).unwrap().lines().last(), Some("60 accepted, 0 rejected"));
}

#[test]
fn gate_one_agrees_with_the_json_test_suite() {
    #[derive(Extract)]
    #[extract(document = "anything")]
    struct Anything {
        v: Any,
    }
    /// Each kind of scalar, alone or in a list, so that the cases reach the typed paths of the reader too.
    #[derive(Extract)]
    #[serde(untagged)]
    enum Any {
        One(Scalar),
        Many(Vec<Scalar>),
    }
    #[derive(Extract)]
    #[serde(untagged)]
    enum Scalar {
        Null,
        Flag(bool),
        Money(Decimal),
        Real(f64),
        Text(String),
    }
    let passes =
        |report: Option<Report>| report.is_none_or(|report| report.findings().iter().all(|finding| finding.gate() > 1));
    let cases = lines("json-parsing/cases.jsonl");
    assert_eq!(cases.len(), 281);
    for case in cases {
        let bytes = base64::prelude::BASE64_STANDARD.decode(case["base64"].as_str().unwrap()).unwrap();
        let wrapped = [br#"{"v":"#, &bytes[..], b"}"].concat();
        let verdicts = [Receipt::parse(&bytes).err(), Anything::parse(wrapped).err()]
            .map(|error| passes(error.map(|e| e.into_report())));
        assert_eq!(verdicts, [case["expect"] == "accept"; 2], "{}", case["name"]);
    }
}
