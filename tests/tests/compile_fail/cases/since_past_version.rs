use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice")]
pub struct Invoice {
    #[extract(since = 2)]
    pub value: Option<u8>,
}

fn main() {}
