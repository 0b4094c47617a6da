use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice")]
pub struct Invoice {
    #[extract(identifier = "gtin")]
    pub value: u64,
}

fn main() {}
