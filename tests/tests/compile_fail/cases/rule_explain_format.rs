use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice")]
#[extract(rule(positive: total > 0, explain = "It is {total:.2}."))]
pub struct Invoice {
    pub number: String,
    pub total: Decimal,
}

fn main() {}
