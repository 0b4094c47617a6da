//! What the engine learns from a declaration, and which changes to it a lock sees.
#![allow(dead_code)]

use std::collections::HashMap;

use extract_core::__private::lock::fingerprint;
use extract_core::__private::{Waive, label_at};
use extract_core::prelude::*;
use extract_core::{MigrationError, StoredValue};

use crate::report;

fn step(_: &mut StoredValue) -> Result<(), MigrationError> {
    Ok(())
}

fn other_step(_: &mut StoredValue) -> Result<(), MigrationError> {
    Ok(())
}

fn never<T>(_: &T) -> bool {
    false
}

#[derive(Extract)]
#[serde(rename_all = "camelCase")]
#[extract(document = "paid_bill", version = 3, key(supplier.vat_id, head.r#type, head.bill_number))]
#[extract(migrate(from = 2, with = other_step), migrate(from = 1, with = self::step))]
#[extract(rule(known, with = never, reads(supplier.vat_id, lines), waive = approver))]
#[extract(rule(positive: total > 0, waive = never), rule(open, with = never))]
struct Bill {
    #[serde(rename = "a/b")]
    supplier: Option<Box<Party>>,
    #[serde(flatten)]
    head: Head,
    lines: Vec<Line>,
    #[extract(label = "Total due", renamed_from("sum", before = 3), renamed_from("amount", before = 2))]
    total: Option<Decimal>,
    payment: Payment,
    delivery: Delivery,
}

#[derive(Extract)]
struct Party {
    #[extract(label = "VAT number")]
    vat_id: String,
}

#[derive(Extract)]
#[serde(rename_all = "camelCase")]
struct Head {
    r#type: Kind,
    bill_number: u32,
}

#[derive(Extract)]
enum Kind {
    Sale,
}

#[derive(Extract)]
struct Line {
    amount: Decimal,
    #[extract(recursive)]
    parts: Vec<Line>,
}

#[derive(Extract)]
#[serde(tag = "method", content = "details")]
enum Payment {
    Cash,
    Card { last_digits: String },
}

#[derive(Extract)]
enum Delivery {
    Pickup,
    #[extract(label = "By courier")]
    Courier(Party),
}

#[test]
fn a_key_is_in_wire_names_and_history_is_in_order() {
    let root = Bill::__ROOT;
    assert_eq!(root.key_pointers(), ["/a~1b/vat_id", "/type", "/billNumber"]);
    let steps: Vec<_> = root.migrations.iter().map(|step| (step.from, step.function)).collect();
    assert_eq!(steps, [(1, "self::step"), (2, "other_step")]);
    let names: Vec<_> = root.shape.own_fields(0)[3].renamed_from.iter().map(|old| (old.name, old.before)).collect();
    assert_eq!(names, [("amount", 2), ("sum", 3)]);
}

#[test]
fn a_finding_says_who_may_waive_it_and_what_it_rests_on() {
    let report = report::<Bill>(
        r#"{"a/b": null, "type": "Sale", "billNumber": 1, "lines": [], "total": null,
            "payment": {"method": "Cash"}, "delivery": "Pickup"}"#,
    );
    let found: Vec<_> = report.findings().iter().map(|it| (it.code(), it.__waive(), it.__scope().join(" "))).collect();
    let expected = [
        ("known", Waive::Approver, "/a~1b/vat_id /lines"),
        ("unchecked", Waive::Never, "/total"),
        ("open", Waive::Reviewer, ""),
    ];
    assert_eq!(found, expected.map(|(code, waive, scope)| (code, waive, scope.to_owned())));
}

#[test]
fn every_pointer_has_a_label() {
    for (pointer, expected) in [
        ("", "Paid bill"),
        ("/total", "Total due"),
        ("/billNumber", "Bill number"),
        ("/a~1b/vat_id", "Supplier, VAT number"),
        ("/lines/2/amount", "Lines, row 3, Amount"),
        ("/lines/0/parts/1/amount", "Lines, row 1, Parts, row 2, Amount"),
        ("/lines/-", "Lines, a row"),
        ("/payment/method", "Payment, Method"),
        ("/payment/details/last_digits", "Payment, Last digits"),
        ("/delivery/Courier/vat_id", "Delivery, By courier, VAT number"),
        ("/oldName/x", "Old name, X"),
    ] {
        assert_eq!(label_at(Bill::__ROOT, pointer), expected);
    }
}

/// Each case is the root's attributes, its fields, and any other items.
macro_rules! cases {
    ($([$($option:tt)*] { $($fields:tt)* } $(+ $item:item)*),* $(,)?) => {
        [$({
            #[derive(Extract)]
            #[extract(document = "case", version = 3, $($option)*)]
            struct Case { $($fields)* }
            $($item)*
            let seen = (Case::schema(Dialect::Full).unwrap().to_string(), Case::instructions());
            (stringify!([$($option)*] $($fields)* $($item)*), fingerprint(Case::__ROOT), seen)
        }),*]
    };
}

#[test]
fn a_lock_sees_each_attribute_and_the_model_sees_none() {
    let cases = cases![
        [] { a: u8, b: String, c: Date },
        [] { #[extract(grounded)] a: u8, b: String, c: Date },
        [] { #[extract(grounded(any_sign))] a: u8, b: String, c: Date },
        [] { a: u8, b: String, #[extract(grounded)] c: Date },
        [] { a: u8, b: String, #[extract(grounded(any_year))] c: Date },
        [] { a: u8, #[extract(identifier = "iban")] b: String, c: Date },
        [] { a: u8, #[extract(identifier = "bic")] b: String, c: Date },
        [] { #[extract(renamed_from("x", before = 2))] a: u8, b: String, c: Date },
        [] { #[extract(renamed_from("x", before = 3))] a: u8, b: String, c: Date },
        [] { #[extract(renamed_from("y", before = 3))] a: u8, b: String, c: Date },
        [key(a)] { a: u8, b: String, c: Date },
        [key(a, b)] { a: u8, b: String, c: Date },
        [migrate(from = 1, with = step)] { a: u8, b: String, c: Date },
        [migrate(from = 2, with = step)] { a: u8, b: String, c: Date },
        [migrate(from = 2, with = other_step)] { a: u8, b: String, c: Date },
        [rule(r: a == 1, within = 2)] { a: u8, b: String, c: Date },
        [rule(r: a == 1, within_percent = 2)] { a: u8, b: String, c: Date },
        [rule(r, with = never)] { a: u8, b: String, c: Date },
        [rule(r, with = never, reads(a))] { a: u8, b: String, c: Date },
        [rule(r, with = never, waive = never)] { a: u8, b: String, c: Date },
        [rule(r, with = never, waive = approver)] { a: u8, b: String, c: Date },
        [rule(r, with = never, explain = "It is {a}.")] { a: u8, b: String, c: Date },
        [rule(r, with = never, explain = "It is {b}.")] { a: u8, b: String, c: Date },
    ];
    let mut fingerprints = HashMap::new();
    for (case, fingerprint, seen) in &cases {
        assert_eq!(fingerprints.insert(fingerprint, case), None, "{case}");
        assert_eq!(*seen, cases[0].2, "{case}");
    }
    let [plain, renamed] = cases![
        [] { a: E } + #[derive(Extract)] enum E { X },
        [] { a: E } + #[derive(Extract)] enum E { #[extract(renamed_from("Y", before = 2))] X },
    ];
    assert_ne!(plain.1, renamed.1);
}

#[test]
fn a_label_is_no_drift_and_neither_is_the_rust_name_of_a_key() {
    let [plain, labelled] = cases![
        [key(a)] { a: E } + #[derive(Extract)] enum E { X },
        [key(b)] { #[serde(rename = "a")] #[extract(label = "Kind")] b: E }
            + #[derive(Extract)] enum E { #[extract(label = "Ex")] X },
    ];
    assert_eq!((plain.1, plain.2), (labelled.1, labelled.2));
}
