use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice")]
#[extract(key(numbers))]
pub struct Invoice {
    pub numbers: Vec<String>,
}

fn main() {}
