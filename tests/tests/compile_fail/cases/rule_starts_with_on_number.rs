use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice")]
#[extract(rule(german: starts_with(total, "DE")))]
pub struct Invoice {
    pub number: String,
    pub total: Decimal,
}

fn main() {}
