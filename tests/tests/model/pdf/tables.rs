//! Rows, columns and wrapped cells, in whatever order they are drawn.

use super::{assert_read_as, text_of};
use crate::pdf_writer::{pdf, text_at};

const COLUMNS: [u32; 5] = [50, 130, 300, 380, 460];

#[derive(Clone, Copy, Debug)]
enum Order {
    Cells,
    Lines,
    Columns,
}

/// A table whose rows are written with `|` between cells and `/` between the lines of a cell. A cell with fewer lines
/// than its row stands `sink` halves of the difference lower: 0 at the top, 1 in the middle, 2 at the bottom.
fn table(rows: &[&str], order: Order, sink: u32) -> String {
    let (mut texts, mut top) = (Vec::new(), 700);
    for row in rows {
        let height = |cell: &str| 12 * u32::try_from(cell.matches('/').count()).unwrap();
        let tallest = row.split('|').map(height).max().unwrap();
        for (cell, x) in row.split('|').zip(COLUMNS) {
            let first = top - (tallest - height(cell)) * sink / 2;
            texts.extend(cell.split('/').zip(0..).map(|(line, at)| (x, first - 12 * at, line)));
        }
        top -= tallest + 18;
    }
    match order {
        Order::Cells => {}
        Order::Lines => texts.sort_by_key(|(x, y, _)| (800 - y, *x)),
        Order::Columns => texts.sort_by_key(|(x, y, _)| (*x, 800 - y)),
    }
    texts.into_iter().map(|(x, y, text)| text_at(x, y, text)).collect()
}

#[test]
fn a_wrapped_cell_is_whole_and_in_its_row() {
    let rows = [
        "Code|Item|Price|Amount",
        "A100|Stainless steel wood/screws|4.95|9.90",
        "B200|Tape|3.40|3.40",
        "C300|Leather gloves with/reinforced fingertips/in grey|10.50|21.00",
    ];
    let expected = "Code  Item  Price  Amount\n\
        A100  Stainless steel wood screws  4.95  9.90\n\
        B200  Tape  3.40  3.40\n\
        C300  Leather gloves with reinforced fingertips in grey  10.50  21.00";
    for order in [Order::Cells, Order::Lines, Order::Columns] {
        for sink in 0..=2 {
            assert_eq!(text_of(pdf(&[&table(&rows, order, sink)])), expected, "{order:?}, {sink}");
        }
    }
}

#[test]
fn an_empty_cell_shows() {
    let rows = ["Date|Text|Debit|Credit|Balance", "1.3.2026|Rent|800.00||200.00", "2.3.2026|Refund||30.00|230.00"];
    let expected = "\
        Date     | Text   | Debit  | Credit | Balance\n\
        1.3.2026 | Rent   | 800.00 |        | 200.00\n\
        2.3.2026 | Refund |        | 30.00  | 230.00";
    for order in [Order::Cells, Order::Columns] {
        assert_eq!(text_of(pdf(&[&table(&rows, order, 0)])), expected, "{order:?}");
    }
    let goes_on = table(&["3.3.2026|Wages||70.00|300.00"], Order::Cells, 0);
    let text = text_of(pdf(&[&table(&rows, Order::Cells, 0), &goes_on]));
    assert_eq!(text, format!("{expected}\u{c}3.3.2026 | Wages |   | 70.00 | 300.00"));
}

#[test]
fn a_second_table_has_its_own_columns() {
    let first = table(&["Text|Qty|Debit|Credit", "Rent|1|800.00|"], Order::Cells, 0);
    let second = table(&["Name|Days|Paid|Open", "Acme|30||20.00"], Order::Cells, 0);
    let expected =
        "Text | Qty | Debit  | Credit\nRent | 1   | 800.00 |\nName | Days | Paid | Open\nAcme | 30   |      | 20.00";
    assert_read_as([(format!("{first} 1 0 0 1 3 -40 cm {second}"), expected)]);
}

#[test]
fn an_amount_finds_a_heading_that_it_does_not_stand_under() {
    let heading = text_at(50, 700, "Text") + &text_at(200, 700, "Debit") + &text_at(320, 700, "Credit");
    let row = |y, text, x| text_at(50, y, text) + &text_at(x, y, "5.00");
    let page = heading + &row(680, "Fee", 290) + &row(660, "Refund", 410);
    assert_read_as([(page, "Text   | Debit | Credit\nFee    | 5.00  |\nRefund |       | 5.00")]);
}

#[test]
fn lines_that_are_no_wrapped_cell_stay_apart() {
    let stack =
        |x, lines: &[&str]| lines.iter().zip(0..).map(|(line, at)| text_at(x, 700 - 12 * at, line)).collect::<String>();
    let item = text_at(50, 700, "Screws") + &text_at(200, 700, "2") + &text_at(300, 700, "9.90");
    let list = text_at(300, 700, "Number")
        + &text_at(400, 700, "17")
        + &text_at(300, 688, "Terms")
        + &text_at(400, 688, "Cash");
    let address = stack(50, &["Acme Ltd", "4 High Street", "Leeds"]);
    assert_read_as([
        (
            stack(50, &["Net", "Tax", "Total"]) + &stack(300, &["4.00", "1.00", "5.00"]),
            "Net  4.00\nTax  1.00\nTotal  5.00",
        ),
        (stack(50, &["Buyer", "Terms"]) + &stack(300, &["Acme", "Cash"]), "Buyer  Acme\nTerms  Cash"),
        (item + &text_at(50, 688, "Tools") + " 40 697 300 0.5 re f", "Screws  2  9.90\nTools"),
        (
            text_at(50, 700, "Total") + &text_at(300, 700, "5.00") + &text_at(50, 688, "Thank you all"),
            "Total  5.00\nThank you all",
        ),
        (
            address.clone() + &stack(300, &["Depot", "9 Dock Road", "Hull"]),
            "Acme Ltd\n4 High Street\nLeeds\nDepot\n9 Dock Road\nHull",
        ),
        (address + &list, "Acme Ltd\n4 High Street\nLeeds\nNumber  17\nTerms  Cash"),
    ]);
}

#[test]
fn the_end_of_a_line_makes_no_number_and_no_sign() {
    let row = |name: &str| table(&[&format!("A100|{name}|4.95")], Order::Cells, 0);
    assert_read_as([
        (row("Bottles, box of 12/500 ml each"), "A100  Bottles, box of 12  500 ml each  4.95"),
        (row("Cable, 3 -/5 metres"), "A100  Cable, 3 -  5 metres  4.95"),
        (row("Order of 2026-/03-14"), "A100  Order of 2026-03-14  4.95"),
        (row("Personen-/Unfall"), "A100  Personen-Unfall  4.95"),
    ]);
}

#[test]
fn any_scatter_of_words_is_read_once() {
    let (mut random, words) =
        (fastrand::Rng::with_seed(11), ["Total", "12.50", "7", "Date:", "-", "$", "long text here"]);
    for _ in 0..60 {
        let mut places: Vec<(u32, u32)> =
            (0..150).map(|at| (30 + at % 6 * 90 + random.u32(..15), 700 - at / 6 * 12)).collect();
        places.retain(|_| random.bool());
        places.chunks_mut(random.usize(1..20)).for_each(|part| random.shuffle(part));
        let texts: Vec<&str> = places.iter().map(|_| random.choice(words).unwrap()).collect();
        let content: String = places.iter().zip(&texts).map(|((x, y), text)| text_at(*x, *y, text)).collect();
        let (read, drawn) = (text_of(pdf(&[&content])).replace('|', " "), texts.join(" "));
        let [mut read, mut drawn] = [&read, &drawn].map(|text| text.split_whitespace().collect::<Vec<_>>());
        read.sort_unstable();
        drawn.sort_unstable();
        assert_eq!(read, drawn);
    }
}
