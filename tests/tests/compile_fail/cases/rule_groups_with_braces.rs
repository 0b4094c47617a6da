use extract_core::prelude::*;

#[derive(Extract)]
#[extract(rule(doubled: total == { net + tax } * 2))]
pub struct Line {
    pub net: Decimal,
    pub tax: Decimal,
    pub total: Decimal,
}

fn main() {}
