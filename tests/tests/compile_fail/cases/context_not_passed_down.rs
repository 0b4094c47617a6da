use extract_core::prelude::*;

pub struct Catalog;

#[derive(Extract)]
#[extract(context = Catalog)]
pub struct Line {
    pub sku: String,
}

#[derive(Extract)]
#[extract(document = "invoice")]
pub struct Invoice {
    pub value: Vec<Line>,
}

fn main() {}
