use extract_core::prelude::*;

#[derive(Extract)]
pub struct Party {
    pub vat_id: String,
}

#[derive(Extract)]
#[extract(document = "invoice")]
pub struct Invoice {
    #[serde(flatten)]
    #[extract(label = "Supplier")]
    pub value: Party,
}

fn main() {}
