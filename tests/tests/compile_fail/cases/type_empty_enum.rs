use extract_core::prelude::*;

#[derive(Extract)]
pub enum Never {}

fn main() {}
