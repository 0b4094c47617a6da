use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice")]
pub struct Invoice {
    #[extract(each(len = 1..))]
    pub value: String,
}

fn main() {}
