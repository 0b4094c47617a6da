use extract_core::prelude::*;

pub fn step(_: &mut extract_core::StoredValue) {}

#[derive(Extract)]
#[extract(document = "invoice", version = 2)]
#[extract(migrate(from = 1, with = step))]
pub struct Invoice {
    pub number: String,
    pub total: Decimal,
}

fn main() {}
