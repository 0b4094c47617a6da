use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice")]
pub struct Invoice {
    #[extract(pattern = "^[A-Z")]
    pub value: String,
}

fn main() {}
