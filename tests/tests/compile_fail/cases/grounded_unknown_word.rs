use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice")]
pub struct Invoice {
    #[extract(grounded(any_case))]
    pub value: String,
}

fn main() {}
