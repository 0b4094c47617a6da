use extract_core::prelude::*;

pub struct Desk {
    pub limit: u32,
}

#[derive(Extract)]
#[extract(document = "invoice")]
#[extract(context = Desk, rule(small: total <= context().limt))]
pub struct Invoice {
    pub number: String,
    pub total: Decimal,
}

fn main() {}
