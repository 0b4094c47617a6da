use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice")]
pub struct Invoice {
    #[extract(label = " ")]
    pub value: String,
}

fn main() {}
