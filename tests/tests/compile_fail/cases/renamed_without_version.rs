use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice", version = 2)]
pub struct Invoice {
    #[extract(renamed_from("number"))]
    pub value: String,
}

fn main() {}
