use extract_core::prelude::*;

#[derive(Extract)]
#[serde(tag = "kind")]
pub enum Payment {
    Cash(Decimal),
}

fn main() {}
