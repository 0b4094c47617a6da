use extract_core::prelude::*;

#[derive(Extract)]
#[extract(range = ..=100)]
pub struct Percent(u8);

#[derive(Extract)]
#[extract(document = "invoice")]
pub struct Invoice {
    #[extract(range = 200..)]
    pub value: Percent,
}

fn main() {}
