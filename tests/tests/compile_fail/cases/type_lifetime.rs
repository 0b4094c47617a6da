use extract_core::prelude::*;

#[derive(Extract)]
pub struct Party<'a> {
    pub name: &'a str,
}

fn main() {}
