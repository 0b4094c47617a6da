//! The types whose records are in `store.sql`.

use std::collections::HashMap;

use extract_core::prelude::*;

/// A supplier's bill.
#[derive(Debug, Extract)]
#[extract(document = "bill", locked)]
#[extract(rule(adds_up: sum(lines, |l| l.amount) == total))]
#[extract(rule(duplicate: unique(lines, |l| l.item)))]
#[extract(warn(due_later: due >= date))]
pub struct Bill {
    #[extract(grounded)]
    pub number: String,
    #[extract(grounded, needed)]
    pub date: Option<Date>,
    pub due: Option<Date>,
    pub supplier: Supplier,
    pub lines: Vec<Line>,
    pub total: Decimal,
}

#[derive(Debug, Extract)]
pub struct Supplier {
    #[extract(grounded)]
    pub name: String,
    #[extract(grounded)]
    pub city: Option<String>,
}

#[derive(Debug, Extract)]
pub struct Line {
    #[extract(len = 1..=40)]
    pub item: String,
    #[extract(grounded)]
    pub amount: Decimal,
}

#[derive(Debug, Extract)]
#[extract(document = "purchase", locked, context = Prices)]
#[extract(rule(list_price, with = has_list_price, at = cents, message = "expected the list price"))]
pub struct Purchase {
    pub sku: String,
    #[extract(range = 1..=1000)]
    pub cents: u32,
}

#[derive(serde::Deserialize)]
pub struct Prices(pub HashMap<String, u32>);

fn has_list_price(purchase: &Purchase, prices: &Prices) -> bool {
    prices.0.get(&purchase.sku) == Some(&purchase.cents)
}
