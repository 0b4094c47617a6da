//! `complete` on generated tables in many layouts, with headers, totals and prose around their rows.

use extract_core::Source;
use extract_core::ground::PageWords;
use fastrand::Rng;
use serde_json::{Value, json};

use crate::tally::{Labelled, Tally};

const PAGES: usize = 3;
const ROWS: usize = 7;

const NAMES: [&str; 12] = [
    "Copy paper A4 80 g",
    "Toner",
    "Total Care shampoo",
    "Cable 2 m, black",
    "Desk lamp",
    "Pen",
    "Balance board",
    "Stapler No. 10",
    "Coffee beans",
    "Window cleaning",
    "USB-C hub",
    "Rent",
];

/// What a layout prints a row from.
struct Entry {
    number: usize,
    day: usize,
    name: &'static str,
    quantity: i64,
    price: i64,
    /// The sum of this row's amount and all earlier ones.
    running: i64,
}

impl Entry {
    fn amount(&self) -> i64 {
        self.quantity * self.price
    }

    fn date(&self) -> String {
        format!("2026-03-{:02}", self.day)
    }
}

fn money(cents: i64) -> String {
    format!("{}.{:02}", cents / 100, cents % 100)
}

fn german(cents: i64) -> String {
    match cents / 100_000 {
        0 => money(cents).replace('.', ","),
        thousands => format!("{thousands} {:03},{:02}", cents / 100 % 1000, cents % 100),
    }
}

fn value(cents: i64) -> Value {
    json!(cents as f64 / 100.0)
}

/// The sums of the amounts: before a page, on it, and with it.
struct Totals {
    page: usize,
    before: i64,
    own: i64,
    after: i64,
}

struct Layout {
    name: &'static str,
    head: fn(&Totals) -> String,
    row: fn(&Entry) -> (String, Value),
    foot: fn(&Totals) -> String,
}

const LAYOUTS: &[Layout] = &[
    Layout {
        name: "statement with debits, credits and an occasional balance",
        head: |t| {
            let header = format!("{:8}{:26}{:>10}{:>10}{:>10}", "Date", "Details", "Paid out", "Paid in", "Balance");
            format!(
                "Northern Bank    Sheet {}\n{header}\n01 Mar  {:26}{:>30}",
                t.page,
                "Balance brought forward",
                money(t.before)
            )
        },
        row: |e| {
            let (amount, balance) = (money(e.amount()), Some(e.running).filter(|_| e.number % 3 == 0));
            let (out, paid_in) = if e.quantity == 1 { ("", &*amount) } else { (&*amount, "") };
            let text = format!(
                "{:02} Mar  {:26}{out:>10}{paid_in:>10}{:>10}",
                e.day,
                e.name,
                balance.map(money).unwrap_or_default()
            );
            (text, json!([e.date(), e.name, value(-e.amount()), balance.map(value)]))
        },
        foot: |t| {
            format!(
                "31 Mar  {:26}{:>30}\nInterest is 4.50 per cent from 1 April 2026.",
                "Balance carried forward",
                money(t.after)
            )
        },
    },
    Layout {
        name: "German invoice with its amounts carried over",
        head: |t| {
            format!(
                "Rechnung 4711  Seite {} von 3\nPos  Bezeichnung  Menge  Preis  Betrag\nÜbertrag  {}",
                t.page,
                german(t.before)
            )
        },
        row: |e| {
            let text = format!(
                "{}  {}  {} Stk  {} €  {} €",
                e.number,
                e.name,
                e.quantity,
                german(e.price),
                german(e.amount())
            );
            (text, json!([e.name, e.quantity, value(e.price), value(e.amount())]))
        },
        foot: |t| {
            format!(
                "Zwischensumme  {} €\nzzgl. 19 % MwSt  {} €\nBLZ 100 200 30  Konto 12345",
                german(t.after),
                german(t.after / 5)
            )
        },
    },
    Layout {
        name: "receipt with single spaces",
        head: |t| format!("CORNER SHOP\nTill {} Clerk 12", t.page),
        row: |e| (format!("{} {}", e.name, money(e.amount())), json!([e.name, value(e.amount())])),
        foot: |t| format!("Subtotal {}\nThank you", money(t.own)),
    },
    Layout {
        name: "two columns with an unnamed sum",
        head: |_| format!("{:30}{:>10}", "Item", "Amount"),
        row: |e| (format!("{:30}{:>10}", e.name, money(e.amount())), json!([e.name, value(e.amount())])),
        foot: |t| format!("{:30}{:>10}\nPrinted 2026", "Office department", money(t.own)),
    },
    Layout {
        name: "CSV",
        head: |_| "date,item,quantity,amount".to_owned(),
        row: |e| {
            let text = format!("{},\"{}\",{},{}", e.date(), e.name, e.quantity, money(e.amount()));
            (text, json!([e.date(), e.name, e.quantity, value(e.amount())]))
        },
        foot: |t| format!(",Total,,{}", money(t.own)),
    },
    Layout {
        name: "Markdown",
        head: |t| format!("## Part {}\n\n| No | Item | Price |\n|---|---|--:|", t.page),
        row: |e| {
            (format!("| {} | {} | ${} |", e.number, e.name, money(e.amount())), json!([e.name, value(e.amount())]))
        },
        foot: |t| format!("| | **Page total** | ${} |", money(t.own)),
    },
    Layout {
        name: "rows of two or three lines",
        head: |_| "Booked      Text                          Amount".to_owned(),
        row: |e| {
            let (reference, note) = (
                format!("Mandate {}", 7000 + e.price),
                if e.quantity > 2 { "\n            Fee 0.50 waived" } else { "" },
            );
            let text =
                format!("{:02}.03.2026  {:26}{:>10}\n            {reference}{note}", e.day, e.name, money(e.amount()));
            (text, json!([e.date(), format!("{} {reference}", e.name), value(e.amount())]))
        },
        foot: |t| format!("            Carried forward           {:>10}", money(t.after)),
    },
    Layout {
        name: "a date that is left to the row above",
        head: |_| format!("{:12}{:26}{:>10}{:>10}", "Date", "Details", "Amount", "Balance"),
        row: |e| {
            let date = if e.number == 10 { String::new() } else { e.date() };
            let name = if date.is_empty() { "Refund" } else { e.name };
            let text = format!("{date:12}{name:26}{:>10}{:>10}", money(e.amount()), money(e.running));
            (text, json!([e.date(), name, value(e.amount()), value(e.running)]))
        },
        foot: |t| format!("{:12}{:26}{:>20}", "", "Carried forward", money(t.after)),
    },
    Layout {
        name: "amounts on the second line",
        head: |_| format!("{:8}{:26}{:>10}{:>10}", "Date", "Details", "Amount", "Balance"),
        row: |e| {
            let (reference, figures) = (format!("Ref {}", 4400 + e.number), [e.amount(), e.running].map(money));
            let text =
                format!("{:02} Mar  {}\n{:8}{reference:26}{:>10}{:>10}", e.day, e.name, "", figures[0], figures[1]);
            (text, json!([e.date(), format!("{} {reference}", e.name), value(e.amount()), value(e.running)]))
        },
        foot: |t| format!("{:8}{:26}{:>20}", "", "Carried forward", money(t.after)),
    },
    Layout {
        name: "name above its figures",
        head: |t| format!("Order 88 page {}", t.page),
        row: |e| {
            let text = format!("{}\n  {} x {}    {}", e.name, e.quantity, money(e.price), money(e.amount()));
            (text, json!([e.name, e.quantity, value(e.price), value(e.amount())]))
        },
        foot: |t| format!("Total    {}\nCash    9000.00", money(t.own)),
    },
    Layout {
        name: "cards of labels and values",
        head: |t| format!("Claims report\nReport: RP-{:05}", t.page),
        row: |e| {
            let code = format!("CL-{:05}", 300 + e.number);
            let text =
                format!("Claim: {code}\nPolicy: PO-{:05}\nDate: {}\nPaid: {}\n", e.price, e.date(), money(e.amount()));
            (text, json!([code, e.date(), value(e.amount())]))
        },
        foot: |t| format!("Total paid: {}", money(t.own)),
    },
    Layout {
        name: "a second table with the same columns",
        head: |_| "Item  Quantity  Price  Amount".to_owned(),
        row: |e| {
            let text = format!("{}  {}  {}  {}", e.name, e.quantity, money(e.price), money(e.amount()));
            (text, json!([e.name, e.quantity, value(e.price), value(e.amount())]))
        },
        foot: |t| {
            format!(
                "Levy  Rate  Base  Due\nStandard  20  {}  {}\nReduced  5  10.00  0.50",
                money(t.own - 7),
                money(t.own / 5)
            )
        },
    },
];

fn print(layout: &Layout, random: &mut Rng) -> Labelled {
    let (mut pages, mut rows, mut running) = (Vec::new(), Vec::new(), 0);
    for page in 1..=PAGES {
        let (before, mut lines) = (running, Vec::new());
        for _ in 0..ROWS {
            let (number, quantity, price) = (rows.len() + 1, random.i64(1..5), random.i64(100..60_000));
            running += quantity * price;
            let name = NAMES[random.usize(..NAMES.len())];
            let (text, row) = (layout.row)(&Entry { number, day: 2 + number / 2, name, quantity, price, running });
            lines.push(text);
            rows.push(row);
        }
        let totals = Totals { page, before, own: running - before, after: running };
        pages.push([(layout.head)(&totals), lines.join("\n"), (layout.foot)(&totals)].join("\n"));
    }
    Labelled { source: Source::new(pages.join("\n\u{c}")), other: json!([value(running)]), rows }
}

/// The same pages with a box for each cell, and their text column by column.
fn boxed(source: &Source) -> Source {
    Source::from_pages(source.pages().iter().map(|page| {
        let mut cells = Vec::new();
        for (row, line) in source.text()[page.range()].lines().enumerate() {
            let mut column = 0;
            for piece in line.split("  ") {
                let left = column + piece.len() - piece.trim_start().len();
                column += piece.chars().count() + 2;
                cells.push((left, row, column - 2, piece));
            }
        }
        cells.sort_unstable();
        let mut words = PageWords::new(600.0, 600.0);
        for (left, row, right, text) in cells {
            words.push(text, [5 * left, 12 * row, 5 * right, 12 * row + 9].map(|edge| edge as f64));
        }
        words
    }))
}

#[test]
fn each_row_is_missed_when_its_item_is_deleted_and_no_other_line_is() {
    let (mut random, mut failures) = (Rng::with_seed(7), Vec::new());
    for layout in LAYOUTS {
        let (mut table, mut tally) = (print(layout, &mut random), Tally::default());
        for source in [table.source.clone(), boxed(&table.source)] {
            table.source = source;
            tally.add(&table, &[]);
            (0..PAGES * ROWS).for_each(|row| tally.add(&table, &[row]));
            (0..PAGES).for_each(|page| tally.add(&table, &Vec::from_iter(page * ROWS..(page + 1) * ROWS)));
            tally.add(&table, &Vec::from_iter((0..PAGES * ROWS).step_by(2)));
        }
        println!("{}: {tally}", layout.name);
        failures.extend((tally.found < tally.deleted || !tally.false_alarms.is_empty()).then_some(layout.name));
    }
    assert_eq!(failures, [""; 0]);
}
