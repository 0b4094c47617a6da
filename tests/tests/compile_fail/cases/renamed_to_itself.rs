use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice", version = 2)]
pub struct Invoice {
    #[extract(renamed_from("value", before = 2))]
    pub value: String,
}

fn main() {}
