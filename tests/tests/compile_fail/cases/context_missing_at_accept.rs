use extract_core::prelude::*;

pub struct Catalog;

#[derive(Extract)]
#[extract(document = "invoice")]
#[extract(context = Catalog)]
pub struct Invoice {
    pub value: u8,
}

pub fn read() -> bool {
    Invoice::accept("").is_ok()
}

fn main() {}
