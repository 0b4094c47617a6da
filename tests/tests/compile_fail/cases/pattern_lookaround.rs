use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice")]
pub struct Invoice {
    #[extract(pattern = "^(?!0)[0-9]+$")]
    pub value: String,
}

fn main() {}
