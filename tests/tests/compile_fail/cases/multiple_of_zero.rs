use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice")]
pub struct Invoice {
    #[extract(multiple_of = 0)]
    pub value: u8,
}

fn main() {}
