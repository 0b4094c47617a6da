use extract_core::prelude::*;

pub struct Iban;

#[derive(Extract)]
#[extract(document = "invoice")]
pub struct Invoice {
    #[extract(from_str)]
    pub value: Iban,
}

fn main() {}
