//! The commands for the review app's tests in a browser: on the example types, the release's, and one with every kind
//! of value.

use extract_core::engine::model::BoxFuture;
use extract_core::engine::{Check, CheckError, CheckFinding, Subject};
use extract_core::prelude::*;

/// The bill of the release's store, with fewer rules.
#[derive(Extract)]
#[extract(document = "bill", rule(adds_up: sum(lines, |line| line.amount) == total))]
struct Bill {
    number: String,
    date: Option<Date>,
    due: Option<Date>,
    supplier: Supplier,
    lines: Vec<Line>,
    total: Decimal,
}

#[derive(Extract)]
struct Supplier {
    name: String,
    city: Option<String>,
}

#[derive(Extract)]
struct Line {
    item: String,
    amount: Decimal,
}

/// A claim for expenses.
#[derive(Extract)]
#[extract(document = "claim", rule(adds_up: sum(items, |item| item.amount) == total))]
#[extract(rule(within_limit: total < 1000000, waive = approver))]
struct Claim {
    /// The business that was paid.
    #[extract(grounded)]
    payee: String,
    #[extract(grounded)]
    date: Date,
    note: Option<String>,
    nights: Option<u64>,
    is_urgent: bool,
    purpose: Purpose,
    payment: Payment,
    advance: Option<Advance>,
    tags: Vec<String>,
    items: Vec<Item>,
    #[extract(label = "Total claimed", grounded)]
    total: Decimal,
}

#[derive(Extract)]
#[serde(rename_all = "snake_case")]
enum Purpose {
    Travel,
    OfficeSupplies,
}

#[derive(Extract)]
#[serde(tag = "by", rename_all = "snake_case")]
enum Payment {
    Cash,
    Card { last_digits: String },
}

#[derive(Extract)]
struct Advance {
    paid: Decimal,
}

#[derive(Extract)]
struct Item {
    #[extract(grounded)]
    name: String,
    #[extract(grounded)]
    amount: Decimal,
}

#[derive(Extract)]
#[extract(document = "basket")]
struct Basket {
    #[extract(complete)]
    items: Vec<Item>,
}

/// Stands in for a second reader: where a document says "Settled", it takes the last amount for the total.
struct LastAmount;

impl Check for LastAmount {
    fn name(&self) -> &str {
        "last_amount"
    }

    fn run<'a>(&'a self, subject: Subject<'a>) -> BoxFuture<'a, Result<Vec<CheckFinding>, CheckError>> {
        Box::pin(async move {
            let Some(source) = subject.source().filter(|source| source.text().contains("Settled")) else {
                return Ok(Vec::new());
            };
            let transcript = source.transcript();
            let last =
                transcript.readings().iter().rev().find_map(|it| Some((format!("{:.2}", it.amount()?), it.words())));
            let other = last.filter(|(amount, _)| subject.record().value_at("/total").as_ref() != Some(amount));
            Ok(other.map_or_else(Vec::new, |(amount, words)| {
                let doubt = CheckFinding::error("/total", "doubted", "expected the last amount");
                let doubt = doubt.with_explanation("Another amount is likelier.");
                vec![
                    CheckFinding::confidence("/total", 0.25),
                    doubt.with_suggestion(amount, transcript.place(words).as_ref()),
                ]
            }))
        })
    }
}

fn main() -> std::process::ExitCode {
    let xtask = extract_xtask::Xtask::new().context::<extract_examples::Catalog>();
    xtask.check::<Claim>(LastAmount).run()
}
