use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice")]
pub struct Invoice {
    #[extract(range = "2025-02-31"..)]
    pub value: Date,
}

fn main() {}
