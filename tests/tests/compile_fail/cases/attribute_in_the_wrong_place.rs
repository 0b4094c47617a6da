use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice")]
#[extract(needed)]
pub struct Invoice {
    pub value: Option<u8>,
}

fn main() {}
