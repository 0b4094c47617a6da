use extract_core::prelude::*;

pub fn is_known(_: &Invoice) -> bool {
    true
}

#[derive(Extract)]
#[extract(document = "invoice")]
#[extract(rule(known, with = is_known, reads(totl)))]
pub struct Invoice {
    pub number: String,
    pub total: Decimal,
}

fn main() {}
