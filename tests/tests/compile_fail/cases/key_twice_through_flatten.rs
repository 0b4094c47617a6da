use extract_core::prelude::*;

#[derive(Extract)]
pub struct Party {
    pub kind: String,
}

#[derive(Extract)]
#[extract(document = "invoice")]
pub struct Invoice {
    pub kind: u8,
    #[serde(flatten)]
    pub party: Party,
}

fn main() {}
