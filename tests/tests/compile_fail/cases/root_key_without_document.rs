use extract_core::prelude::*;

#[derive(Extract)]
#[extract(version = 2)]
pub struct Invoice {
    pub value: u8,
}

fn main() {}
