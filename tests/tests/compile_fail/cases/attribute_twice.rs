use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice")]
pub struct Invoice {
    #[extract(len = 1.., len = ..9)]
    pub value: String,
}

fn main() {}
