use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice")]
pub struct Invoice {
    pub value: std::collections::HashMap<String, Decimal>,
}

fn main() {}
