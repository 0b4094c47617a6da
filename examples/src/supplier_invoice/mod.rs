//! An invoice as an accounts department takes it in: its VAT must follow from its lines, the account to pay must be a
//! real one, and the same invoice must not be paid twice.

#[cfg(feature = "engine")]
mod orders;

use extract_core::prelude::*;
#[cfg(feature = "engine")]
pub use orders::OpenOrders;

/// An invoice from a supplier.
#[derive(Clone, Debug, PartialEq, Eq, Extract)]
#[extract(document = "supplier_invoice", locked, key(supplier.vat_id, number))]
#[extract(rule(
    lines_add_up: sum(lines, |l| l.amount) == net_total,
    explain = "The lines add up to {sum(lines, |l| l.amount)}, but the net total is {net_total}.",
))]
#[extract(rule(
    rate_is_in_breakdown: all(lines, |l| any(vat, |v| v.rate == l.vat_rate)),
    explain = "The VAT breakdown has no row for {l.vat_rate}%.",
))]
#[extract(rule(rate_stands_once: unique(vat, |v| v.rate)))]
#[extract(rule(
    base_adds_up: all(vat, |v| sum(lines, |l| if l.vat_rate == v.rate { l.amount } else { 0 }) == v.base),
    explain = "The lines at {v.rate}% add up to {sum(lines, |l| if l.vat_rate == v.rate { l.amount } else { 0 })}, not {v.base}.",
))]
#[extract(rule(total_adds_up: net_total + sum(vat, |v| v.amount) == total, waive = approver))]
#[extract(warn(due_after_issue: due_date >= date))]
pub struct SupplierInvoice {
    /// The business that issued the invoice, not the one that it is addressed to.
    pub supplier: Supplier,
    /// The supplier's number for this invoice.
    #[extract(label = "Invoice number", needed, grounded)]
    pub number: Option<String>,
    /// The number of the buyer's purchase order, if the invoice quotes one.
    #[extract(label = "Purchase order", grounded)]
    pub order_number: Option<String>,
    /// The day the invoice was issued.
    #[extract(label = "Invoice date", needed, grounded)]
    pub date: Option<Date>,
    /// The day by which it must be paid, if that is printed as a date.
    #[extract(grounded)]
    pub due_date: Option<Date>,
    /// The currency's ISO 4217 code, such as EUR.
    #[extract(identifier = "currency")]
    pub currency: String,
    /// The goods and services, in the printed order.
    #[extract(len = 1..=500)]
    pub lines: Vec<Line>,
    /// The sum of the lines, before VAT.
    #[extract(grounded)]
    pub net_total: Decimal,
    /// The VAT, with a row for each rate.
    #[extract(label = "VAT breakdown")]
    pub vat: Vec<Vat>,
    /// The amount to pay, VAT included.
    #[extract(label = "Total due", grounded)]
    pub total: Decimal,
}

/// The business that issued an invoice.
#[derive(Clone, Debug, PartialEq, Eq, Extract)]
pub struct Supplier {
    /// Its name.
    #[extract(needed, grounded)]
    pub name: Option<String>,
    /// Its VAT number, with the country's prefix.
    #[extract(label = "VAT number", needed, grounded, identifier = "eu_vat")]
    pub vat_id: Option<String>,
    /// The account to pay into.
    #[extract(label = "IBAN", grounded, identifier = "iban")]
    pub iban: Option<String>,
}

/// One line of the invoice.
#[derive(Clone, Debug, PartialEq, Eq, Extract)]
#[extract(rule(line_adds_up: quantity * unit_price == amount, within = 0.01))]
pub struct Line {
    /// What was supplied.
    pub description: String,
    /// How many units.
    pub quantity: Decimal,
    /// The price of one unit, before VAT.
    pub unit_price: Decimal,
    /// The line's VAT rate, in percent.
    #[extract(label = "VAT rate", range = 0..=100)]
    pub vat_rate: Decimal,
    /// The line's amount, before VAT.
    #[extract(grounded)]
    pub amount: Decimal,
}

/// The VAT at one rate.
#[derive(Clone, Debug, PartialEq, Eq, Extract)]
#[extract(rule(
    vat_follows_rate: base * rate / 100 == amount,
    within = 0.01,
    explain = "{rate}% of {base} is {round(base * rate / 100, 2)}, not {amount}.",
))]
pub struct Vat {
    /// The rate, in percent.
    #[extract(range = 0..=100)]
    pub rate: Decimal,
    /// The sum of the lines at this rate.
    #[extract(label = "Taxable amount")]
    pub base: Decimal,
    /// The VAT on that sum.
    #[extract(label = "VAT")]
    pub amount: Decimal,
}
