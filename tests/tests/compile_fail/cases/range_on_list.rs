use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice")]
pub struct Invoice {
    #[extract(range = 0..)]
    pub value: Vec<Decimal>,
}

fn main() {}
