use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice")]
pub struct Invoice {
    #[extract(renamed_from("number", before = 2))]
    pub value: String,
}

fn main() {}
