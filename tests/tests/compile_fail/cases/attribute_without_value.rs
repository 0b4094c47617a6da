use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice")]
pub struct Invoice {
    #[extract(range)]
    pub value: u8,
}

fn main() {}
