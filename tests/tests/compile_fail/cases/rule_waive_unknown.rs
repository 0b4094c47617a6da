use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice")]
#[extract(rule(positive: total > 0, waive = admin))]
pub struct Invoice {
    pub number: String,
    pub total: Decimal,
}

fn main() {}
