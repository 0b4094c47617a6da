use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice")]
#[extract(rule(follows: running(amounts, |a| a)))]
pub struct Invoice {
    pub amounts: Vec<Decimal>,
}

fn main() {}
