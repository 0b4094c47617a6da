use extract_core::prelude::*;

#[derive(Extract)]
pub enum Payment {
    Card(String, u8),
}

fn main() {}
