use extract_core::prelude::*;

pub fn is_known(_: &Line) -> bool {
    true
}

#[derive(Extract)]
pub struct Line {
    pub amount: Decimal,
}

#[derive(Extract)]
#[extract(document = "invoice")]
#[extract(rule(known, with = is_known))]
pub struct Invoice {
    pub name: String,
    pub date: Date,
    pub lines: Vec<Line>,
    pub total: Decimal,
}

fn main() {}
