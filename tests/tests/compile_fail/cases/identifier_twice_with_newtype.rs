use extract_core::prelude::*;

#[derive(Extract)]
#[extract(identifier = "iban")]
pub struct Iban(String);

#[derive(Extract)]
#[extract(document = "invoice")]
pub struct Invoice {
    #[extract(identifier = "iban")]
    pub value: Option<Iban>,
}

fn main() {}
