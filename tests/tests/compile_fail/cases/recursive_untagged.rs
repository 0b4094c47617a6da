use extract_core::prelude::*;

#[derive(Extract)]
#[serde(untagged)]
pub enum Payment {
    Cash(Decimal),
    Split(#[extract(recursive)] Vec<Payment>),
}

fn main() {}
