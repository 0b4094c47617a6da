use extract_core::prelude::*;

#[derive(Extract)]
pub struct Party {
    pub kind: String,
}

#[derive(Extract)]
#[extract(document = "invoice")]
#[extract(rule(named: party.kind != "", at = party.knd))]
pub struct Invoice {
    pub party: Party,
}

fn main() {}
