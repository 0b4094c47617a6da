use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice")]
pub struct Invoice {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<u8>,
}

fn main() {}
