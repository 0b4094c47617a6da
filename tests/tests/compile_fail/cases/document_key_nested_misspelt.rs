use extract_core::prelude::*;

#[derive(Extract)]
pub struct Party {
    pub vat_id: String,
}

#[derive(Extract)]
#[extract(document = "invoice")]
#[extract(key(supplier.vat))]
pub struct Invoice {
    pub supplier: Party,
}

fn main() {}
