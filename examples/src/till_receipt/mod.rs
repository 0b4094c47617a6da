//! A till's receipt with the amounts around its total. A wrong total is nearly always another amount on the receipt,
//! which grounding lets through; only a rule can stop it. `docs/eval.md` has the figures.

use extract_core::prelude::*;

/// A receipt from a shop's till.
#[derive(Clone, Debug, PartialEq, Eq, Extract)]
#[extract(document = "till_receipt", providers(openai, llama_cpp), locked)]
#[extract(prompt = "Read the receipt. Copy each amount exactly as printed, with its two decimals.")]
#[extract(rule(payment_adds_up: cash - change == total, at = total))]
// Any amount adds up if it is copied into `cash` beside a change of 0. So an exact payment goes to a reviewer.
#[extract(rule(change_confirms_total: change > 0, at = total, message = "expected change, which confirms the total"))]
#[expect(missing_docs, reason = "a doc comment is a description, and the small model read no better with them")]
pub struct TillReceipt {
    // No amount is an `Option`: offered null, the small model answers it for amounts that are printed.
    #[extract(grounded)]
    pub total: Decimal,
    #[extract(grounded)]
    pub cash: Decimal,
    #[extract(grounded)]
    pub change: Decimal,
    #[extract(needed, grounded)]
    pub date: Option<Date>,
}
