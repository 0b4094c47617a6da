use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice")]
pub struct Invoice {
    #[extract(grounded(any_sign))]
    pub value: Date,
}

fn main() {}
