//! The documents, each declared for `accept` and for serde with garde, with the same checks.

use extract_core::prelude::*;
use garde::Validate;
use serde::Deserialize;

#[derive(Extract, Deserialize, Validate)]
#[serde(deny_unknown_fields)]
#[extract(document = "bench_receipt")]
#[garde(allow_unvalidated)]
pub struct Receipt {
    #[extract(len = 1..=100)]
    #[garde(length(chars, min = 1, max = 100))]
    company: Option<String>,
    #[extract(needed)]
    #[garde(required)]
    date: Option<Date>,
    address: Option<String>,
    #[extract(range = 0..)]
    #[garde(range(min = Decimal::ZERO))]
    total: Option<Decimal>,
}

#[derive(Extract, Deserialize, Validate)]
#[serde(deny_unknown_fields)]
#[extract(document = "bench_invoice")]
#[extract(rule(lines_add_up: sum(lines, |l| l.amount) == subtotal))]
#[extract(rule(total_adds_up: subtotal + or(vat_amount, 0) == total_amount, within = 0.01))]
#[extract(warn(due_after_issue: due_date >= invoice_date))]
#[garde(allow_unvalidated)]
pub struct Invoice {
    #[extract(needed)]
    #[garde(required)]
    invoice_date: Option<Date>,
    #[garde(custom(|due: &Option<Date>, _: &()| holds(due.is_none() || *due >= self.invoice_date)))]
    due_date: Option<Date>,
    #[extract(pattern = "^[A-Z]{3}$")]
    #[garde(pattern("^[A-Z]{3}$"))]
    currency: Option<String>,
    incoterm: Option<Incoterm>,
    #[extract(len = 1..=100)]
    #[garde(length(min = 1, max = 100), dive)]
    lines: Vec<Line>,
    #[garde(custom(|subtotal: &Option<Decimal>, _: &()| holds(*subtotal == Some(self.lines.iter().map(|line| line.amount).sum()))))]
    subtotal: Option<Decimal>,
    #[extract(range = 0..=100)]
    #[garde(range(min = Decimal::ZERO, max = Decimal::ONE_HUNDRED))]
    vat_rate: Option<Decimal>,
    vat_amount: Option<Decimal>,
    #[garde(custom(|total: &Option<Decimal>, _: &()| near(self.subtotal.map(|net| net + self.vat_amount.unwrap_or_default()), *total, 1)))]
    total_amount: Option<Decimal>,
}

#[derive(Extract, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Incoterm {
    Exw,
    Fob,
    Dap,
}

#[derive(Extract, Deserialize, Validate)]
#[serde(deny_unknown_fields)]
#[extract(rule(line_adds_up: quantity * unit_price == amount, within = 0.02))]
#[garde(allow_unvalidated)]
struct Line {
    quantity: Decimal,
    unit_price: Decimal,
    #[garde(custom(|amount: &Decimal, _: &()| near(Some(self.quantity * self.unit_price), Some(*amount), 2)))]
    amount: Decimal,
}

#[derive(Extract, Deserialize, Validate)]
#[serde(deny_unknown_fields)]
#[extract(document = "bench_statement", rule(balances: opening + sum(rows, |r| r.amount) == closing))]
#[extract(rule(running: pairs(rows, |a, b| a.balance + b.amount == b.balance)))]
#[garde(allow_unvalidated)]
pub struct Statement {
    opening: Decimal,
    #[garde(dive, custom(|rows: &Vec<Row>, _: &()| holds(rows.array_windows().all(|[a, b]| a.balance + b.amount == b.balance))))]
    rows: Vec<Row>,
    #[garde(custom(|closing: &Decimal, _: &()| holds(self.opening + self.rows.iter().map(|row| row.amount).sum::<Decimal>() == *closing)))]
    closing: Decimal,
}

#[derive(Extract, Deserialize, Validate)]
#[serde(deny_unknown_fields)]
#[garde(allow_unvalidated)]
struct Row {
    date: Date,
    #[extract(len = 1..=80)]
    #[garde(length(chars, min = 1, max = 80))]
    text: String,
    amount: Decimal,
    balance: Decimal,
}

/// For the measure of growth alone.
#[derive(Extract)]
#[extract(document = "bench_references", rule(distinct: unique(rows, |r| r.id)), rule(paid: all(rows, |r| r.amount > 0)))]
pub struct References {
    #[extract(unique)]
    rows: Vec<Reference>,
}

#[derive(Extract)]
struct Reference {
    id: String,
    amount: Decimal,
}

fn holds(condition: bool) -> garde::Result {
    if condition { Ok(()) } else { Err(garde::Error::new("a rule does not hold")) }
}

fn near(left: Option<Decimal>, right: Option<Decimal>, cents: i64) -> garde::Result {
    holds(left.zip(right).is_some_and(|(left, right)| (left - right).abs() <= Decimal::new(cents, 2)))
}
