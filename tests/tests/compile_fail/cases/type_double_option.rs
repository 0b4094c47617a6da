use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice")]
pub struct Invoice {
    pub value: Option<Option<u8>>,
}

fn main() {}
