use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice")]
pub struct Invoice {
    #[extract(patern = "^a$")]
    pub value: String,
}

fn main() {}
