use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice")]
pub struct Invoice {
    #[extract(range = 0..=300)]
    pub value: u8,
}

fn main() {}
