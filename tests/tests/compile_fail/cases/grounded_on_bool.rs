use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice")]
pub struct Invoice {
    #[extract(grounded)]
    pub value: bool,
}

fn main() {}
