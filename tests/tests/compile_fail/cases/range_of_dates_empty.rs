use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice")]
pub struct Invoice {
    #[extract(range = "2030-01-01".."2020-01-01")]
    pub value: Date,
}

fn main() {}
