use extract_core::prelude::*;

#[derive(Extract)]
pub struct Party {
    pub kind: String,
}

#[derive(Extract)]
#[extract(document = "invoice")]
pub struct Invoice {
    #[extract(recursive)]
    pub value: Party,
}

fn main() {}
