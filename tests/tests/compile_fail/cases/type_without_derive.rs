use extract_core::prelude::*;

pub struct Line;

#[derive(Extract)]
#[extract(document = "invoice")]
pub struct Invoice {
    pub value: Vec<Line>,
}

fn main() {}
