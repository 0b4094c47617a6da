use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice")]
pub struct Invoice {
    #[extract(scale = 2)]
    pub value: String,
}

fn main() {}
