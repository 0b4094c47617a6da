use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice")]
pub struct Invoice {
    #[extract(each(identifier = "iban"))]
    pub value: Vec<String>,
}

fn main() {}
