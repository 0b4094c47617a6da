//! A shop's receipt in four fields, with its date and total held against the printed text.

use extract_core::prelude::*;

/// A shop's receipt.
#[derive(Clone, Debug, PartialEq, Eq, Extract)]
#[extract(document = "receipt", version = 2, providers(openai, anthropic, gemini, llama_cpp, basic), locked)]
pub struct Receipt {
    /// The name of the business that issued the receipt.
    pub company: Option<String>,
    /// The day of the purchase.
    #[extract(grounded)]
    pub date: Option<Date>,
    /// The business's postal address.
    pub address: Option<String>,
    // It has no lower bound, as a refund's total is negative.
    /// The amount paid for the purchase, after tax and rounding.
    #[extract(grounded)]
    pub total: Option<Decimal>,
}
