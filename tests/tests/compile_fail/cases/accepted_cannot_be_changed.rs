use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "invoice")]
pub struct Invoice {
    pub value: u8,
}

pub fn edit(invoice: &mut extract_core::Accepted<Invoice>) {
    invoice.value = 1;
}

fn main() {}
