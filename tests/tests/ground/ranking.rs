//! Which of several places comes first.

use extract_core::Source;
use extract_core::ground::{Location, PageWords};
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
fn a_number_within_a_name_is_not_taken_for_the_amount() {
    let item = json!({"name": "Cable 12 m", "quantity": null, "price": null, "amount": 12});
    let places = locate(&Source::new("Cable 12 m  12.00"), json!({"lines": [item]}));
    assert_eq!(places[1].places()[0].range(), 12..17);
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

/// A cell's text, and its left, top, right and bottom.
type Cell = (String, [f64; 4]);

/// Rows of cells between bars, 20 apart, and each cell as words. The page is 1,000 wide and 10,000 high.
fn cells(rows: &[String]) -> Vec<Vec<Cell>> {
    let mut cells = Vec::new();
    for (row, top) in rows.iter().zip((100..).step_by(20).map(f64::from)) {
        for (cell, left) in row.split('|').zip((0..).step_by(250).map(f64::from)) {
            let words = cell.split(' ').zip((0..).step_by(44).map(|offset| left + f64::from(offset)));
            cells.push(words.map(|(word, left)| (word.to_owned(), [left, top, left + 40.0, top + 12.0])).collect());
        }
    }
    cells
}

/// The row, from 0, that each value's first place has on the upright page.
fn boxed_rows(cells: &[Vec<Cell>], values: Value, slope: f64) -> Vec<usize> {
    let mut page = PageWords::new(1000.0, 10000.0);
    for (word, [left, top, right, bottom]) in cells.concat() {
        page.push(word, [left, top + slope * left, right, bottom + slope * left]);
    }
    let row = |at: &Location| {
        let region = at.places()[0].regions()[0];
        ((region.top() * 10000.0 - slope * region.left() * 1000.0 - 100.0) / 20.0).round() as usize
    };
    locate(&Source::from_pages([page]), values).iter().map(row).collect()
}

#[test]
fn boxes_make_rows_in_any_order_of_the_text() {
    let mut rows: Vec<String> = (0..300).map(|row| format!("Tea {row}a|1|5.00|5.00")).collect();
    rows.extend(["Subtotal|9.00", "Total|9.00", "Cash|9.00"].map(String::from));
    let lines: Vec<_> = (0..300).map(|row| line(&format!("Tea {row}a"), 1, 5.0)).collect();
    let values = json!({"lines": lines, "subtotal": 9, "total": 9, "tendered": 9});
    let expected: Vec<_> = (0..1200).map(|at| at / 4).chain(300..303).collect();

    let mut cells = cells(&rows);
    assert_eq!(boxed_rows(&cells, values.clone(), 0.0), expected);
    cells.sort_by_key(|cell| cell[0].1[0] as u32);
    assert_eq!(boxed_rows(&cells, values.clone(), 0.0), expected);
    fastrand::Rng::with_seed(1).shuffle(&mut cells);
    assert_eq!(boxed_rows(&cells, values, 0.0), expected);
}

#[test]
fn the_rows_of_a_tilted_page_do_not_slip() {
    let mut rows = vec!["thank you for your visit".to_owned(); 12];
    rows.extend(["Subtotal|-|-|9.00", "Total|-|-|9.00", "Cash|-|-|9.00"].map(String::from));
    let mut cells = cells(&rows);
    cells.sort_by_key(|cell| cell[0].1[0] as u32);
    for slope in [-0.03, 0.03] {
        assert_eq!(boxed_rows(&cells, json!({"subtotal": 9, "total": 9, "tendered": 9}), slope), [12, 13, 14]);
    }
}

#[test]
fn a_layout_by_columns_has_its_rows_however_the_page_is_turned() {
    let mut cells = cells(&["thank you for your visit", "Cash|9.00", "Total|9.00", "Subtotal|9.00"].map(String::from));
    cells.sort_by_key(|cell| cell[0].1[0] as u32);
    let texts = cells.iter().map(|cell| cell.iter().map(|(word, _)| word.as_str()).collect::<Vec<_>>().join(" "));
    let content = texts.collect::<Vec<_>>().join("\n");
    let amounts: Vec<usize> = content.match_indices("9.00").map(|(at, _)| at).collect();
    for turns in 0..4 {
        let turned = |x, y| (0..turns).fold([x, y], |[x, y], _| [1000.0 - y, x]);
        let mut end = 0;
        let words = cells.iter().flatten().map(|(word, [left, top, right, bottom])| {
            end += word.len() + 1;
            let (polygon, offset) = ([turned(*left, *top), turned(*right, *bottom)].concat(), end - word.len() - 1);
            json!({"content": word, "polygon": polygon, "span": {"offset": offset, "length": word.len()}})
        });
        let page = json!({"width": 1000, "height": 1000, "words": words.collect::<Vec<_>>()});
        let source = Source::from_layout(json!({"content": content, "pages": [page]}).to_string()).unwrap();
        let locations = locate(&source, json!({"subtotal": 9, "total": 9, "tendered": 9}));
        let starts: Vec<usize> = locations.iter().rev().map(|at| at.places()[0].range().start).collect();
        assert_eq!(starts, amounts, "{turns} turns");
    }
}
