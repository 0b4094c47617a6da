use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice")]
#[extract(range = 0..=9)]
pub struct Invoice {
    pub value: u8,
}

fn main() {}
