use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice")]
pub struct Invoice {
    #[extract(identifier = "ibam")]
    pub value: String,
}

fn main() {}
