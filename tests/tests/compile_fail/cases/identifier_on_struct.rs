use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice")]
#[extract(identifier = "iban")]
pub struct Invoice {
    pub number: String,
    pub total: Decimal,
}

fn main() {}
