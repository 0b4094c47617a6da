//! Two document types, with a text and a right reply for each.

use std::collections::HashMap;

use extract_core::prelude::*;

#[derive(Debug, Extract)]
#[extract(document = "bill")]
#[extract(rule(adds_up: sum(lines, |l| l.amount) == total))]
pub struct Bill {
    #[extract(grounded)]
    pub number: String,
    #[extract(grounded)]
    pub date: Option<Date>,
    pub note: Option<String>,
    pub lines: Vec<Line>,
    #[extract(local(range = ..=77_777))]
    pub total: Decimal,
}

#[derive(Debug, Extract)]
pub struct Line {
    pub item: String,
    #[extract(grounded)]
    pub amount: Decimal,
}

pub fn bill(number: usize) -> String {
    format!("Bill B{number}X\nDate 13 April 2026\nBolts 4.00\nNuts 5.50\nTotal 9.50\n")
}

pub const LINES: &str = r#"[{"item":"Bolts","amount":4.00},{"item":"Nuts","amount":5.50}]"#;

pub fn reply(number: usize) -> String {
    format!(r#"{{"number":"B{number}X","date":"2026-04-13","note":null,"lines":{LINES},"total":9.50}}"#)
}

/// A reply that breaks `adds_up`.
pub fn wrong_total(number: usize) -> String {
    reply(number).replace("9.50", "59.00")
}

/// The number of the bill that a request holds.
pub fn number_in(request: &str) -> usize {
    let digits = request.split("Bill B").nth(1).and_then(|rest| rest.split('X').next());
    digits.and_then(|digits| digits.parse().ok()).unwrap_or(usize::MAX)
}

#[derive(Debug, Extract)]
#[extract(document = "purchase", context = Prices)]
#[extract(rule(list_price, with = has_list_price, at = cents))]
pub struct Purchase {
    pub sku: String,
    pub cents: u32,
}

#[derive(serde::Deserialize)]
pub struct Prices(pub HashMap<String, u32>);

fn has_list_price(purchase: &Purchase, prices: &Prices) -> bool {
    prices.0.get(&purchase.sku) == Some(&purchase.cents)
}

pub const PURCHASE: &str = r#"{"sku":"M8","cents":40}"#;

#[derive(Debug, Extract)]
#[extract(document = "payment")]
#[extract(rule(known_account, with = is_known, at = iban, message = "expected an account of this supplier"))]
pub struct Payment {
    #[extract(grounded)]
    pub iban: String,
}

/// The supplier is not known, so there is no answer.
fn is_known(_: &Payment) -> Option<bool> {
    None
}
