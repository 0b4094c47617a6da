//! A supplier's invoice, whose lines and totals must add up.

use extract_core::prelude::*;

/// A supplier's invoice.
#[derive(Clone, Debug, PartialEq, Extract)]
#[extract(document = "invoice", version = 1, locked)]
#[extract(rule(lines_add_up: sum(lines, |l| l.amount) == subtotal))]
#[extract(rule(total_adds_up: subtotal + or(vat_amount, 0) == total_amount, within = 0.01))]
#[extract(warn(due_after_issue: due_date >= invoice_date))]
pub struct Invoice {
    /// The day the invoice was issued.
    #[extract(needed)]
    pub invoice_date: Option<Date>,
    /// The day by which it must be paid.
    pub due_date: Option<Date>,
    /// The currency's ISO 4217 code, such as EUR.
    #[extract(pattern = "^[A-Z]{3}$")]
    pub currency: Option<String>,
    /// The terms of delivery.
    pub incoterm: Option<Incoterm>,
    /// The goods and services, in the printed order.
    #[extract(len = 1..=100)]
    pub lines: Vec<Line>,
    /// The sum of the lines, before VAT.
    pub subtotal: Option<Decimal>,
    /// The VAT rate, in percent.
    #[extract(range = 0..=100)]
    pub vat_rate: Option<Decimal>,
    /// The VAT, as an amount.
    pub vat_amount: Option<Decimal>,
    /// The amount to pay, VAT included.
    pub total_amount: Option<Decimal>,
}

/// An Incoterms rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Extract)]
#[serde(rename_all = "UPPERCASE")]
pub enum Incoterm {
    /// Ex works.
    Exw,
    /// Free on board.
    Fob,
    /// Delivered at place.
    Dap,
}

/// One line of the invoice.
#[derive(Clone, Debug, PartialEq, Extract)]
#[extract(rule(line_adds_up: quantity * unit_price == amount, within = 0.02))]
pub struct Line {
    /// How many units.
    pub quantity: Decimal,
    /// The price of one unit, before VAT.
    pub unit_price: Decimal,
    /// The line's amount, before VAT.
    pub amount: Decimal,
}
