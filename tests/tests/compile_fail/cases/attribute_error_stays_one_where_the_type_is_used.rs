use extract_core::prelude::*;

#[derive(Extract)]
#[extract(lenn = 3)]
pub struct Code(String);

#[derive(Extract)]
#[extract(document = "invoice")]
#[extract(rule(known: code != "AAA"))]
pub struct Invoice {
    #[extract(pattern = "^A")]
    pub code: Code,
}

pub fn read() -> bool {
    Invoice::accept("").is_ok()
}

fn main() {}
