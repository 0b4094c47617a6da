use extract_core::prelude::*;
use extract_core::{Accepted, Rejection, Source};

/// A statement of one bank account.
#[derive(Debug, Extract)]
#[extract(document = "statement")]
#[extract(rule(adds_up: opening + sum(rows, |r| r.amount) == closing))]
pub struct Statement {
    #[extract(needed, grounded)]
    pub iban: Option<String>,
    pub opening: Decimal,
    pub rows: Vec<Row>,
    pub closing: Decimal,
}

#[derive(Debug, Extract)]
pub struct Row {
    #[extract(grounded)]
    pub date: Date,
    /// Negative for money paid out.
    #[extract(scale = 2)]
    pub amount: Decimal,
}

/// The gates in your own program. `text` is the document that the model read.
pub fn read(reply: &str, text: &str) -> Result<Accepted<Statement>, Rejection> {
    Statement::gate(&()).source(&Source::new(text)).accept(reply)
}
