use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice")]
#[extract(rule(small: total <= context().limit))]
pub struct Invoice {
    pub number: String,
    pub total: Decimal,
}

fn main() {}
