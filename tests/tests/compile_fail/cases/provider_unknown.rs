use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice")]
#[extract(providers(ollama))]
pub struct Invoice {
    pub value: u8,
}

fn main() {}
