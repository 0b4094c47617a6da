use extract_core::prelude::*;

#[derive(Extract)]
pub struct Line {
    pub amount: Decimal,
}

#[derive(Extract)]
#[extract(document = "invoice")]
#[extract(rule(some: lines.len() > 0))]
pub struct Invoice {
    pub name: String,
    pub date: Date,
    pub lines: Vec<Line>,
    pub total: Decimal,
}

fn main() {}
