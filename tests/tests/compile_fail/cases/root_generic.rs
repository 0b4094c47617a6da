use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice")]
pub struct Invoice<T> {
    pub value: T,
}

fn main() {}
