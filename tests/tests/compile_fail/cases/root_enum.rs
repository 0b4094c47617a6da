use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "payment")]
pub enum Payment {
    Cash,
}

fn main() {}
