use extract_core::prelude::*;

#[derive(Extract)]
pub struct Money(#[extract(grounded)] Decimal);

#[derive(Extract)]
#[extract(document = "invoice")]
pub struct Invoice {
    #[extract(grounded(any_sign))]
    pub value: Money,
}

fn main() {}
