//! An order, held against a trusted catalog: the model can invent neither a product nor a price.

use std::collections::BTreeMap;

use extract_core::prelude::*;

/// The greatest integer that every JSON reader holds exactly.
pub const MAX_SAFE: u64 = (1 << 53) - 1;

/// The price in cents of each SKU.
#[derive(Clone, Debug, Default, serde::Deserialize)]
pub struct Catalog(pub BTreeMap<String, u64>);

/// A customer's order.
#[derive(Clone, Debug, PartialEq, Eq, Extract)]
#[serde(rename_all = "camelCase")]
#[extract(document = "order", max_bytes = 10_000, context = Catalog, locked)]
#[extract(rule(duplicate_sku: unique(lines, |l| l.sku), message = "expected each SKU on one line only"))]
#[extract(rule(arithmetic_overflow: sum(lines, |l| l.quantity * l.unit_cents) <= self::MAX_SAFE, at = total_cents))]
#[extract(rule(total_mismatch: sum(lines, |l| l.quantity * l.unit_cents) == total_cents))]
pub struct Order {
    /// The currency of every amount.
    #[extract(one_of("USD"))]
    pub currency: String,
    /// What is ordered.
    #[extract(len = 1..=100)]
    pub lines: Vec<Line>,
    /// The order's total, in cents.
    #[extract(range = ..=MAX_SAFE)]
    pub total_cents: u64,
}

/// One product of the order.
#[derive(Clone, Debug, PartialEq, Eq, Extract)]
#[serde(rename_all = "camelCase")]
#[extract(context = Catalog)]
#[extract(rule(unknown_sku, with = is_listed, at = sku, message = "expected a SKU that the catalog lists"))]
#[extract(rule(price_mismatch, with = has_list_price, at = unit_cents, if_known, message = "expected the catalog's price"))]
pub struct Line {
    /// The product's code in the catalog.
    pub sku: String,
    /// How many.
    #[extract(range = 1..=MAX_SAFE)]
    pub quantity: u64,
    /// The price of one, in cents.
    #[extract(range = ..=MAX_SAFE)]
    pub unit_cents: u64,
}

fn is_listed(line: &Line, catalog: &Catalog) -> bool {
    catalog.0.contains_key(&line.sku)
}

/// Unknown for a SKU that is not listed, which `unknown_sku` has already blocked.
fn has_list_price(line: &Line, catalog: &Catalog) -> Option<bool> {
    Some(*catalog.0.get(&line.sku)? == line.unit_cents)
}
