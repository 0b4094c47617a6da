//! Which of several places comes first.

use extract_core::Source;
use extract_core::ground::Location;
use extract_core::prelude::*;
use serde_json::{Value, json};

#[derive(Extract)]
#[extract(document = "bill")]
struct Bill {
    lines: Vec<Line>,
    subtotal: Option<Decimal>,
    total: Option<Decimal>,
    /// The cash that the customer handed over.
    tendered: Option<Decimal>,
    billing: Option<Address>,
    shipping: Option<Address>,
}

#[derive(Extract)]
struct Line {
    name: Option<String>,
    quantity: Option<u32>,
    price: Option<Decimal>,
    amount: Decimal,
}

#[derive(Extract)]
struct Address {
    street: String,
    city: String,
}

fn line(name: &str, quantity: u32, price: f64) -> Value {
    json!({"name": name, "quantity": quantity, "price": price, "amount": f64::from(quantity) * price})
}

fn locate(source: &Source, values: Value) -> Vec<Location> {
    let mut reply =
        json!({"lines": [], "subtotal": null, "total": null, "tendered": null, "billing": null, "shipping": null});
    reply.as_object_mut().unwrap().extend(values.as_object().unwrap().clone());
    Bill::parse(reply.to_string()).unwrap().locate(source)
}

/// The line, from 0, of each value's first place. No two values may share one.
fn rows(text: &str, values: Value) -> Vec<usize> {
    let starts: Vec<usize> = locate(&Source::new(text), values).iter().map(|at| at.places()[0].range().start).collect();
    assert_eq!(starts.iter().collect::<std::collections::HashSet<_>>().len(), starts.len());
    let breaks: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).collect();
    starts.iter().map(|start| breaks.partition_point(|at| at < start)).collect()
}

#[test]
fn the_name_and_the_description_find_their_label() {
    let values = || json!({"subtotal": 9, "total": 9, "tendered": 9});
    assert_eq!(rows("Tea 9.00\nSub total 9.00\nSubtotal 9.00\nTOTAL (RM): 9.00\nCASH 9.00", values()), [2, 3, 4]);
    assert_eq!(rows("Cash\n9.00\nTotal\n9.00\nSubtotal\n9.00", values()), [5, 3, 1]);
}

#[test]
fn siblings_keep_together() {
    let address = |street| json!({"street": street, "city": "Leeds"});
    let text = "2 Mill Rd\nLeeds\nUK\nPhone\n1 High St\nLeeds";
    assert_eq!(rows(text, json!({"billing": address("1 High St"), "shipping": address("2 Mill Rd")})), [4, 5, 0, 1]);
}

#[test]
fn three_equal_amounts_get_three_places_in_order() {
    let item = json!({"name": null, "quantity": null, "price": null, "amount": 5});
    let values = json!({"lines": [item, item, item]});
    assert_eq!(rows("Tea 5.00\nMilk 5.00\nAmount 5.00", values), [0, 1, 2]);
}

#[test]
fn items_get_their_own_rows_in_any_order() {
    let text = "Page 1, tea for 2\nTea 1 5.00 5.00\nMilk 2 5.00 10.00\nTea 2 2.50 5.00\nTotal 5.00";
    let values = json!({"lines": [line("Tea", 2, 2.5), line("Tea", 1, 5.0), line("Milk", 2, 5.0)], "total": 5});
    assert_eq!(rows(text, values), [3, 3, 3, 3, 1, 1, 1, 1, 2, 2, 2, 2, 4]);
}

#[test]
fn identical_items_keep_their_order_on_one_line_or_on_several() {
    let values = || json!({"lines": vec![line("Tea", 1, 5.0); 300]});
    assert_eq!(rows(&"Tea 1 5.00 5.00\n".repeat(300), values()), (0..1200).map(|at| at / 4).collect::<Vec<_>>());
    assert_eq!(rows(&"Tea\n1\n5.00\n5.00\n".repeat(300), values()), (0..1200).collect::<Vec<_>>());
}

#[test]
fn a_long_table_of_few_values_is_followed_row_by_row() {
    let mut rng = fastrand::Rng::with_seed(3);
    let items: Vec<_> =
        (0..500).map(|_| (rng.choice(["Tea", "Milk"]).unwrap(), rng.u32(1..4), f64::from(rng.u8(1..4)))).collect();
    let row = |(name, quantity, price): &(&str, u32, f64)| {
        format!("{name}  {quantity}  {price:.2}  {:.2}\n", f64::from(*quantity) * price)
    };
    let values = json!({"lines": items.iter().map(|item| line(item.0, item.1, item.2)).collect::<Vec<_>>()});
    assert_eq!(
        rows(&items.iter().map(row).collect::<String>(), values),
        (0..2000).map(|at| at / 4).collect::<Vec<_>>()
    );
}

#[test]
fn every_place_is_counted_and_a_few_are_listed() {
    let locations = locate(&Source::new("9.00\u{c}".repeat(20) + "Total 9.00"), json!({"total": 9, "subtotal": 8}));
    let summary = |at: &Location| {
        (at.path().to_owned(), at.count(), at.places().len(), at.places().first().map(|place| place.page()))
    };
    assert_eq!(
        locations.iter().map(summary).collect::<Vec<_>>(),
        [("/subtotal".to_owned(), 0, 0, None), ("/total".to_owned(), 21, 8, Some(21))]
    );
}
