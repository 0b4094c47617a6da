use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice")]
#[extract(rule(one: total == 1, within = 1, within_percent = 2))]
pub struct Invoice {
    pub number: String,
    pub total: Decimal,
}

fn main() {}
