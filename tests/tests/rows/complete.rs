//! What `complete` reports, as a user's program sees it.

use extract_core::ground::PageWords;
use extract_core::prelude::*;
use extract_core::{Report, Source};
use serde_json::{Value, json};

#[derive(Extract)]
#[extract(document = "till")]
struct Till {
    #[extract(complete)]
    lines: Vec<Line>,
    refunds: Vec<Line>,
}

#[derive(Extract)]
struct Line {
    name: String,
    amount: Decimal,
}

const RECEIPT: &str =
    "SHOP\nTea     2.50\nBread   3.10\nJam     4.75\nMilk    1.20\nTOTAL  11.55\nCash   20.00\nChange  8.45";

fn lines(items: &[(&str, f64)]) -> Value {
    items.iter().map(|(name, amount)| json!({"name": name, "amount": amount})).collect()
}

fn reply(items: &[(&str, f64)]) -> String {
    json!({"lines": lines(items), "refunds": []}).to_string()
}

fn check<T: Document<Context = ()>>(source: &Source, reply: &str) -> Report {
    T::gate(&()).source(source).check(&T::parse(reply).unwrap())
}

/// Each finding's path, and the text at its place or else its code.
fn found<T: Document<Context = ()>>(text: &str, reply: &str) -> Vec<String> {
    let report = check::<T>(&Source::new(text), reply);
    let shown =
        report.findings().iter().map(|it| (it.path(), it.place().map_or(it.code(), |place| &text[place.range()])));
    shown.map(|(path, text)| format!("{path} {}", Vec::from_iter(text.split_whitespace()).join(" "))).collect()
}

#[test]
fn a_missed_row_has_its_index_its_place_and_words_and_the_report_has_no_data() {
    let mut page = PageWords::new(100.0, 100.0);
    for (name, amount, top) in [("Tea", "2.50", 10.0), ("Bread", "3.10", 20.0), ("Jam", "4.75", 30.0)] {
        page.push(name, [10.0, top, 30.0, top + 5.0]);
        page.push(amount, [70.0, top, 90.0, top + 5.0]);
    }
    let reply = reply(&[("Tea", 2.5), ("Jam", 4.75)]);
    let report = check::<Till>(&Source::from_pages([page]), &reply);
    let region = json!({"page": 1, "left": 0.1, "top": 0.2, "right": 0.9, "bottom": 0.25});
    assert_eq!(
        serde_json::to_value(report.findings()).unwrap(),
        json!([{
            "gate": 3, "path": "/lines/1", "code": "row_missed", "severity": "error",
            "message": "expected an item for the row that the source prints on page 1, line 2",
            "place": {"start": 10, "end": 21, "page": 1, "ambiguous": false, "regions": [region]},
        }])
    );
    assert_eq!(report.words::<Till>(&reply), ["Lines lacks a row after row 1. Page 1 prints “Bread 3.10”."]);
    assert!(!format!("{report} {report:?}").contains("Bread"));
    assert!(report.show(&reply).to_string().contains("row_missed"));
}

#[test]
fn each_item_covers_one_row() {
    let [tea, bread, jam, milk] = [("Tea", 2.5), ("Bread", 3.1), ("Jam", 4.75), ("Milk", 1.2)];
    for (items, expected) in [
        (&[tea, bread, jam, milk][..], &[][..]),
        (&[milk, jam, tea, bread], &[]),
        (&[tea, ("Bread", 8.1), ("Marmalade", 4.75), milk], &[]),
        (&[bread, jam], &["/lines/0 Tea 2.50", "/lines/2 Milk 1.20"]),
        (&[tea, milk], &["/lines/1 Bread 3.10", "/lines/1 Jam 4.75"]),
        (&[tea, tea, jam, milk], &["/lines/1 Bread 3.10"]),
        (&[tea, ("Caviar", 99.0), jam, milk], &["/lines/1 Bread 3.10"]),
    ] {
        for text in [RECEIPT.to_owned(), format!("\u{feff}{}\r\n", RECEIPT.replace('\n', "\r\n\r\n"))] {
            assert_eq!(found::<Till>(&text, &reply(items)), expected, "{items:?}");
        }
    }
}

#[test]
fn equal_rows_need_an_item_each() {
    for count in [2, 3000] {
        let (text, items) = ("Bus fare  2.80\n".repeat(count), vec![("Bus fare", 2.8); count]);
        assert_eq!(found::<Till>(&text, &reply(&items)), [""; 0]);
        assert_eq!(found::<Till>(&text, &reply(&items[1..])), [format!("/lines/{} Bus fare 2.80", count - 1)]);
    }
}

#[test]
fn a_row_that_the_document_has_elsewhere_is_not_missed() {
    let reply =
        json!({"lines": lines(&[("Tea", 2.5), ("Bread", 3.1), ("Milk", 1.2)]), "refunds": lines(&[("Jam", 4.75)])});
    assert_eq!(found::<Till>(RECEIPT, &reply.to_string()), [""; 0]);
}

#[test]
fn what_cannot_be_checked_blocks_unless_the_caller_or_an_empty_list_says_why() {
    let tea = reply(&[("Tea", 2.5)]);
    assert_eq!(Till::accept(&tea).err().unwrap().report().findings()[0].code(), "unchecked");
    for text in ["", "Nothing of the kind"] {
        assert_eq!(found::<Till>(text, &tea), ["/lines unchecked"]);
    }
    let all = reply(&[("Tea", 2.5), ("Bread", 3.1), ("Jam", 4.75), ("Milk", 1.2)]);
    assert_eq!(found::<Till>(&RECEIPT.replace('\n', " "), &all), ["/lines unchecked"]);
    let without_source = Till::gate(&()).without_source().accept(&tea).unwrap().report().clone();
    for report in [without_source, check::<Till>(&Source::new(RECEIPT), &reply(&[]))] {
        assert!(report.is_accepted());
        assert_eq!(serde_json::to_value(report.skipped()).unwrap(), json!([{"path": "/lines", "code": "row_missed"}]));
    }
}

#[test]
fn the_lists_of_several_groups_are_one_table() {
    #[derive(Extract)]
    #[extract(document = "grouped")]
    struct Grouped {
        groups: Vec<Group>,
    }
    #[derive(Extract)]
    struct Group {
        #[extract(complete)]
        lines: Option<Vec<Line>>,
    }
    let text = "Food\nTea    2.50\nJam    4.75\nTotal  7.25\nTools\nSaw    9.90\nFile   3.30\nTotal 13.20";
    let reply = |food, tools| json!({"groups": [{"lines": lines(food)}, {"lines": lines(tools)}]}).to_string();
    let (food, tools) = ([("Tea", 2.5), ("Jam", 4.75)], [("Saw", 9.9), ("File", 3.3)]);
    assert_eq!(found::<Grouped>(text, &reply(&food, &tools)), [""; 0]);
    assert_eq!(found::<Grouped>(text, &reply(&food[..1], &tools)), ["/groups/0/lines/1 Jam 4.75"]);
    assert_eq!(found::<Grouped>(text, &reply(&food, &tools[1..])), ["/groups/1/lines/0 Saw 9.90"]);
}

#[test]
fn a_table_without_figures_is_told_from_its_header() {
    #[derive(Extract)]
    #[extract(document = "staff")]
    struct Staff {
        #[extract(complete)]
        people: Vec<Vec<String>>,
    }
    let people = [["Ada Byron", "Research"], ["Tom Hale", "Sales"], ["Ida Berg", "Legal"], ["Max Roth", "Sales"]];
    let page = |rows: &[[&str; 2]]| {
        rows.iter().fold(format!("{:12}Team", "Name"), |all, [name, team]| format!("{all}\n{name:12}{team}"))
    };
    let text = format!("Our staff\n{}\n\u{c}{}\nAsk at the desk for more.", page(&people[..2]), page(&people[2..]));
    assert_eq!(found::<Staff>(&text, &json!({"people": people}).to_string()), [""; 0]);
    for gone in 0..people.len() {
        let reply = json!({"people": ([&people[..gone], &people[gone + 1..]].concat())}).to_string();
        assert_eq!(found::<Staff>(&text, &reply), [format!("/people/{gone} {}", people[gone].join(" "))]);
    }
}

#[test]
fn no_text_makes_it_panic_or_point_outside_the_source() {
    let pieces = [
        "Tea", "2.50", "1 234,5", "Total", "|", ",", "\"", "..", "  ", " ", " ", "\n", "\n", "\u{c}", "3.4.26", "é",
        "計", "-",
    ];
    let (mut random, reply) = (fastrand::Rng::with_seed(3), reply(&[("Tea", 2.5), ("é", 1234.5), ("", 2.5)]));
    let mut missed = 0;
    for _ in 0..500 {
        let text: String = (0..random.usize(..120)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        missed += found::<Till>(&text, &reply).iter().filter(|finding| finding.starts_with("/lines/")).count();
    }
    assert!(missed > 0);
}
