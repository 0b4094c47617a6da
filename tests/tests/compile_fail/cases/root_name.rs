use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "an invoice")]
pub struct Invoice {
    pub value: u8,
}

fn main() {}
