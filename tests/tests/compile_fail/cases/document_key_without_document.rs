use extract_core::prelude::*;

#[derive(Extract)]
#[extract(key(number))]
pub struct Invoice {
    pub number: String,
    pub total: Decimal,
}

fn main() {}
