use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice")]
#[serde(rename_all = "camelcase")]
pub struct Invoice {
    pub value: u8,
}

fn main() {}
