use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice")]
pub struct Invoice {
    #[extract(range = 1..=64)]
    pub value: String,
}

fn main() {}
