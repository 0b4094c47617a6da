use extract_core::prelude::*;

#[derive(Extract)]
pub struct Point(f64, f64);

fn main() {}
