use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice")]
#[extract(warn(positive: total > 0, waive = never))]
pub struct Invoice {
    pub number: String,
    pub total: Decimal,
}

fn main() {}
