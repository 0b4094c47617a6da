use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice")]
pub struct Invoice {
    #[extract(rename = "v")]
    pub value: u8,
}

fn main() {}
