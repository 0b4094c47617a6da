use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice")]
#[extract(version = 2)]
pub struct Invoice {
    #[extract(since = 2)]
    pub value: u8,
}

fn main() {}
