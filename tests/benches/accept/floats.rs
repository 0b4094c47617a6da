//! The same documents with `f64` for money, and no checks: the least that parsing costs.
#![allow(dead_code, reason = "they are only parsed")]

use extract_core::Date;
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Receipt {
    company: Option<String>,
    date: Option<Date>,
    address: Option<String>,
    total: Option<f64>,
}

#[derive(Deserialize)]
pub struct Invoice {
    invoice_date: Option<Date>,
    due_date: Option<Date>,
    currency: Option<String>,
    incoterm: Option<crate::documents::Incoterm>,
    lines: Vec<Line>,
    subtotal: Option<f64>,
    vat_rate: Option<f64>,
    vat_amount: Option<f64>,
    total_amount: Option<f64>,
}

#[derive(Deserialize)]
struct Line {
    quantity: f64,
    unit_price: f64,
    amount: f64,
}

#[derive(Deserialize)]
pub struct Statement {
    opening: f64,
    rows: Vec<Row>,
    closing: f64,
}

#[derive(Deserialize)]
struct Row {
    date: Date,
    text: String,
    amount: f64,
    balance: f64,
}
