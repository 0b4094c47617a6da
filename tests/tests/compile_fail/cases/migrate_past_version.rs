use extract_core::prelude::*;

pub fn step(_: &mut extract_core::StoredValue) -> Result<(), extract_core::MigrationError> {
    Ok(())
}

#[derive(Extract)]
#[extract(document = "invoice")]
#[extract(migrate(from = 1, with = step))]
pub struct Invoice {
    pub number: String,
    pub total: Decimal,
}

fn main() {}
