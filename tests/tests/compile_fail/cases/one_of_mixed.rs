use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice")]
pub struct Invoice {
    #[extract(one_of("a", 1))]
    pub value: String,
}

fn main() {}
