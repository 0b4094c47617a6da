//! The description of a type that an editor is built from.
#![allow(dead_code)]

use extract_core::Form;
use extract_core::prelude::*;
use serde_json::{Value, json};

/// An order.
#[derive(Extract)]
#[extract(document = "form_order", version = 2, providers())]
#[serde(rename_all = "camelCase")]
struct Order {
    #[extract(needed, grounded, range = "2000-01-01"..)]
    due_date: Option<Date>,
    #[serde(flatten)]
    payee: Payee,
    /// As charged.
    #[extract(long, grounded, len = 1..=9, each(local(range = ..100)))]
    prices: Vec<Price>,
    unit: Unit,
    payment: Payment,
    #[extract(recursive)]
    parent: Option<Box<Order>>,
}

#[derive(Extract)]
struct Payee {
    #[extract(label = "IBAN", identifier = "iban", len = ..=34)]
    account: String,
}

/// Net.
#[derive(Extract)]
#[extract(above = 0, scale = 2)]
struct Price(Decimal);

#[derive(Extract)]
enum Unit {
    /// By weight.
    #[extract(label = "kg")]
    Kilogram,
    SquareMetre,
}

#[derive(Extract)]
#[serde(tag = "by")]
enum Payment {
    Cash,
    Card {
        #[extract(range = 1..)]
        months: u8,
    },
}

#[test]
fn a_form_has_each_key_of_the_wire_with_its_label_and_its_constraints() {
    let form = Form::of("form_order").unwrap();
    let json = serde_json::to_value(&form).unwrap();
    assert_eq!(json, serde_json::from_str::<Value>(&form.to_string()).unwrap());
    let months =
        json!({"name": "months", "label": "Months", "value": {"kind": "integer", "minimum": "1", "maximum": "255"}});
    let value = json!({"kind": "object", "description": "An order.", "fields": [
        {"name": "dueDate", "label": "Due date", "value":
            {"kind": "date", "minimum": "2000-01-01", "nullable": true, "needed": true, "grounded": true}},
        {"name": "account", "label": "IBAN", "value": {"kind": "text", "max_length": 34, "identifier": "iban"}},
        {"name": "prices", "label": "Prices", "value": {
            "kind": "list", "description": "As charged.", "min_length": 1, "max_length": 9, "long": true,
            "item": {"kind": "number", "description": "Net.", "above": "0", "below": "100", "scale": 2, "grounded": true}}},
        {"name": "unit", "label": "Unit", "value": {"kind": "choice", "choices": [
            {"name": "Kilogram", "label": "kg", "description": "By weight."},
            {"name": "SquareMetre", "label": "Square metre"}]}},
        {"name": "payment", "label": "Payment", "value": {"kind": "variants", "tagging": "internal", "tag": "by", "variants": [
            {"name": "Cash", "label": "Cash"},
            {"name": "Card", "label": "Card", "value": {"kind": "object", "fields": [months]}}]}},
        {"name": "parent", "label": "Parent", "value": {"kind": "reference", "nullable": true, "type": 0}},
    ]});
    assert_eq!(
        json,
        json!({"name": "form_order", "label": "Form order", "version": 2, "value": value, "types": [value]})
    );
}

#[test]
fn an_unknown_name_has_no_form() {
    assert_eq!(Form::of("form_of_nothing"), None);
}
