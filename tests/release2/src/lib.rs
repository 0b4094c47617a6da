//! The document types of a user of the second release. They use the attributes and rule words that it added.

use extract_core::prelude::*;
use extract_core::{MigrationError, StoredValue};

/// A supplier's bill. Its records are in `store.db`.
#[derive(Debug, Extract)]
#[extract(document = "bill", version = 2, locked, key(number), migrate(from = 1, with = keep_as_it_is))]
#[extract(rule(adds_up: sum(lines, |l| l.amount) == total, explain = "The lines come to {sum(lines, |l| l.amount)}."))]
#[extract(rule(numbered, with = is_numbered, at = number, reads(number), waive = approver))]
pub struct Bill {
    /// The bill's number, as it is printed
    /// at the top.
    #[extract(grounded, label = "Bill no.", renamed_from("no", before = 2))]
    pub number: String,
    #[extract(grounded(any_year))]
    pub date: Option<Date>,
    #[extract(long, complete)]
    pub lines: Vec<Line>,
    #[extract(grounded(any_sign))]
    pub total: Decimal,
}

#[derive(Debug, Extract)]
pub struct Line {
    pub item: String,
    #[extract(grounded)]
    pub amount: Decimal,
}

fn is_numbered(bill: &Bill) -> Result<(), String> {
    if bill.number.starts_with('B') { Ok(()) } else { Err("A bill's number begins with B.".to_owned()) }
}

fn keep_as_it_is(_: &mut StoredValue) -> Result<(), MigrationError> {
    Ok(())
}

/// The movements of an account.
#[derive(Debug, Extract)]
#[extract(document = "ledger", locked)]
#[extract(rule(follows: running(rows, opening, |r| r.amount, |r| r.balance), waive = never))]
#[extract(rule(ends: last(rows, |r| r.balance) == closing && present(first(rows, |r| r.date))))]
#[extract(rule(near: closing == expected, within_percent = 2))]
#[extract(rule(german: starts_with(account, "DE") && !ends_with(account, "X")))]
#[extract(warn(short: days(min(rows, |r| r.date), max(rows, |r| r.date)) < 31 && count(rows, |r| r.amount < 0) <= 1))]
pub struct Ledger {
    #[extract(identifier = "iban")]
    pub account: String,
    pub codes: Codes,
    pub opening: Decimal,
    pub rows: Vec<Row>,
    pub closing: Decimal,
    pub expected: Decimal,
}

#[derive(Debug, Extract)]
pub struct Row {
    pub date: Date,
    pub amount: Decimal,
    pub balance: Option<Decimal>,
}

#[derive(Debug, Extract)]
pub struct Codes {
    #[extract(identifier = "bic")]
    pub bank: String,
    #[extract(identifier = "eu_vat")]
    pub vat: String,
    #[extract(identifier = "gtin")]
    pub article: String,
    #[extract(identifier = "luhn")]
    pub card: String,
    #[extract(identifier = "creditor_reference")]
    pub reference: String,
    #[extract(identifier = "currency")]
    pub currency: String,
    #[extract(identifier = "country")]
    pub country: String,
}
