use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice")]
pub struct Invoice {
    #[extract(above = 0.5)]
    pub value: u32,
}

fn main() {}
