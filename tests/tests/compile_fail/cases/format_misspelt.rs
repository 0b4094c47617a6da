use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice")]
pub struct Invoice {
    #[extract(format = "e-mail")]
    pub value: String,
}

fn main() {}
