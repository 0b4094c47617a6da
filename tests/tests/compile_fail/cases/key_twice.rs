use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice")]
pub struct Invoice {
    pub total: u8,
    #[serde(rename = "total")]
    pub sum: u8,
}

fn main() {}
