//! Real documents with labels. `--nocapture` shows the counts.

use extract_core::Source;
use extract_core::ground::{DateOrder, PageWords};
use extract_core::prelude::*;
use extract_examples::Receipt;
use extract_tests::data;
use serde_json::Value as Json;

use crate::probe::{self, Value, Verdict};

fn read(path: &str) -> String {
    std::fs::read_to_string(data(path)).unwrap()
}

fn lines(path: &str) -> Vec<Json> {
    read(path).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn items(list: &Json) -> &[Json] {
    list.as_array().unwrap()
}

/// The rectangle around corners, which are x and y in turn.
fn bounds(corners: &Json) -> [f64; 4] {
    let edge = |axis, pick: fn(f64, f64) -> f64| {
        items(corners).iter().skip(axis).step_by(2).map(|at| at.as_f64().unwrap()).reduce(pick).unwrap()
    };
    [edge(0, f64::min), edge(1, f64::min), edge(0, f64::max), edge(1, f64::max)]
}

fn page(size: (f64, f64), words: &Json) -> PageWords {
    let mut page = PageWords::new(size.0, size.1);
    items(words).iter().for_each(|word| page.push(word["text"].as_str().unwrap(), bounds(&word["box"])));
    page
}

/// With its boxes, and as plain lines.
fn sources(receipt: &Json) -> [Source; 2] {
    let text: Vec<&str> = items(&receipt["lines"]).iter().map(|line| line["text"].as_str().unwrap()).collect();
    [Source::from_pages([page((5000.0, 8000.0), &receipt["lines"])]), Source::new(text.join("\n"))]
}

/// A label is read by a date library, and not by the code under test.
fn parsed(label: &str, formats: &[&str]) -> String {
    formats.iter().find_map(|format| Date::strptime(format, label).ok()).expect(label).to_string()
}

fn labelled_date(receipt: &Json) -> String {
    let formats = ["%d/%m/%y", "%d-%m-%y", "%d/%m/%Y", "%d-%m-%Y", "%d %b %Y", "%Y%m%d", "%m/%d/%Y"];
    parsed(receipt["key"]["date"].as_str().unwrap(), &formats)
}

fn labelled_total(receipt: &Json) -> &str {
    receipt["key"]["total"].as_str().unwrap().trim_start_matches(['R', 'M', '$', ' '])
}

#[test]
fn the_wrong_dates_of_recorded_replies_are_blocked_and_no_right_one() {
    let receipts = lines("sroie/receipts.jsonl");
    for form in 0..2 {
        // Of the wrong dates and of the right ones: how many there are, and are blocked without and with the order.
        let mut counts = [[0; 3]; 2];
        for recorded in lines("sroie/model-replies.jsonl") {
            let receipt = receipts.iter().find(|receipt| receipt["name"] == recorded["name"]).unwrap();
            let reply: Json = serde_json::from_str(recorded["reply"].as_str().unwrap()).unwrap();
            let (date, source) = (reply["date"].as_str().unwrap(), sources(receipt)[form].clone());
            let blocked = |source: &Source| usize::from(probe::date(source, date).0 == Verdict::Missing);
            let [all, unknown, stated] = &mut counts[usize::from(date == labelled_date(receipt))];
            (*all, *unknown, *stated) =
                (*all + 1, *unknown + blocked(&source), *stated + blocked(&source.with_dates(DateOrder::Dmy)));
        }
        println!("wrong and right dates, each as [all, blocked, blocked with dmy]: {counts:?}");
        assert!(matches!(counts, [[31, 27..=31, 31], [29, 0, 0]]), "{counts:?}");
    }
}

#[test]
fn the_dates_and_totals_of_receipts_are_located() {
    let receipts = lines("sroie/receipts.jsonl");
    for form in 0..2 {
        let mut missed = Vec::new();
        for receipt in &receipts {
            let source = &sources(receipt)[form];
            let total = labelled_total(receipt);
            for (field, value) in [("date", Value::date(&labelled_date(receipt))), ("total", Value::amount(total))] {
                if !value.places(source).first().is_some_and(|place| form == 1 || !place.regions().is_empty()) {
                    missed.push((receipt["name"].as_str().unwrap(), field));
                }
            }
        }
        let all = 2 * receipts.len();
        println!("receipts: {} of {all} dates and totals located; not {missed:?}", all - missed.len());
        assert!(all == 240 && missed.len() * 100 <= all, "{missed:?}");
    }
}

#[test]
fn the_labels_of_receipts_raise_few_alarms() {
    for form in 0..2 {
        // Of the dates, totals, companies and addresses: how many are found, ambiguous and missing.
        let mut counts = [[0; 3]; 4];
        for receipt in lines("sroie/receipts.jsonl") {
            let source = sources(&receipt)[form].clone().with_dates(DateOrder::Dmy);
            let text = |key: &str| probe::text(&source, receipt["key"][key].as_str().unwrap());
            let (date, total) = (labelled_date(&receipt), labelled_total(&receipt));
            let verdicts =
                [probe::date(&source, &date), probe::amount(&source, total), text("company"), text("address")];
            counts.iter_mut().zip(verdicts).for_each(|(count, (verdict, _))| count[verdict as usize] += 1);
        }
        println!("dates, totals, companies and addresses, each as [found, ambiguous, missing]: {counts:?}");
        assert_eq!(counts, [[120, 0, 0], [120, 0, 0], [116, 0, 4], [111, 0, 9]]);
    }
}

/// Whether the first place of the total is level with a segment that says `TOTAL`. It is `None` if the total is
/// printed once.
fn is_on_a_totals_row(receipt: &Json, segments: &[Json]) -> Option<bool> {
    let source = Source::from_pages([page((5000.0, 8000.0), &segments.into())]);
    let value = Receipt { company: None, date: None, address: None, total: labelled_total(receipt).parse().ok() };
    let location = value.locate(&source).pop().filter(|location| location.count() > 1)?;
    let region = location.places()[0].regions()[0];
    let middle = (region.top() + region.bottom()) / 2.0 * 8000.0;
    Some(segments.iter().any(|segment| {
        let [_, top, _, bottom] = bounds(&segment["box"]);
        segment["text"].as_str().unwrap().contains("TOTAL") && (top..=bottom).contains(&middle)
    }))
}

#[test]
fn a_repeated_total_is_placed_on_a_totals_row_in_any_order_of_segments() {
    let orders: [fn(&mut [Json]); 3] = [
        |_| {},
        |segments| segments.sort_by_key(|segment| bounds(&segment["box"])[0] as u32 / 100),
        |segments| fastrand::Rng::with_seed(1).shuffle(segments),
    ];
    let receipts = lines("sroie/receipts.jsonl");
    let counts = orders.map(|order| {
        let placed = receipts.iter().filter_map(|receipt| {
            let mut segments = items(&receipt["lines"]).to_vec();
            order(&mut segments);
            is_on_a_totals_row(receipt, &segments)
        });
        placed.fold((0, 0), |(right, all), on_row| (right + usize::from(on_row), all + 1))
    });
    println!("repeated totals on a total's row, as published, by columns and shuffled: {counts:?}");
    assert!(counts.iter().all(|(right, all)| *all > 100 && right * 100 >= all * 90), "{counts:?}");
}

/// Each number and date among the labels, with its key.
fn dates_and_amounts(key: &str, labels: &Json, found: &mut Vec<(String, Value)>) {
    let name = format!("{key}={labels}");
    match labels {
        Json::Number(number) => found.push((name, Value::amount(&number.to_string()))),
        Json::String(text) if key.split('_').any(|word| word == "date") => found.push((name, Value::date(text))),
        Json::Array(items) => items.iter().for_each(|item| dates_and_amounts(key, item, found)),
        Json::Object(members) => members.iter().for_each(|(key, value)| dates_and_amounts(key, value, found)),
        _ => {}
    }
}

/// How many labelled dates and amounts have a region, and those that have none.
fn in_invoices(source: fn(&str) -> Source) -> (usize, Vec<String>) {
    let names = "azure-samples/invoice_1 azure-samples/invoice_2 invoice2data/AzureInterior invoice2data/coolblue1 \
        invoice2data/coolblue2 invoice2data/saeco invoice2data/SammyMaystoneLinesTest invoice2data/Orlen";
    let (mut located, mut missed) = (0, Vec::new());
    for name in names.split(' ') {
        let (path, is_text) = (format!("pdf-invoices/{name}"), name.ends_with("Orlen"));
        let (source, mut values) =
            (if is_text { Source::new(read(&format!("{path}.txt"))) } else { source(&path) }, Vec::new());
        dates_and_amounts("", &serde_json::from_str(&read(&format!("{path}.json"))).unwrap(), &mut values);
        for (label, value) in values {
            match value.places(&source).first() {
                Some(place) if is_text || !place.regions().is_empty() => located += 1,
                _ => missed.push(format!("{name} {label}")),
            }
        }
    }
    println!("invoices: {located} of {} dates and amounts located; not {missed:?}", located + missed.len());
    missed.sort();
    (located, missed)
}

/// A period that the labels' template worked out, and a tax number that is printed as `774-00-01-454`.
const NOT_PRINTED: [&str; 3] = [
    r#"invoice2data/AzureInterior date_end="2023-03-31""#,
    r#"invoice2data/AzureInterior date_start="2023-03-01""#,
    "invoice2data/Orlen vat=7740001454",
];

#[test]
fn the_dates_and_amounts_of_invoices_are_located_in_their_word_boxes() {
    let (located, missed) = in_invoices(|path| {
        let pages: Json = serde_json::from_str(&read(&format!("{path}.words.json"))).unwrap();
        let size = |json: &Json| (json["width"].as_f64().unwrap(), json["height"].as_f64().unwrap());
        Source::from_pages(items(&pages).iter().map(|json| page(size(json), &json["words"])))
    });
    assert_eq!((located, missed), (124, NOT_PRINTED.map(String::from).to_vec()));
}

#[cfg(feature = "engine")]
#[test]
fn the_dates_and_amounts_of_invoices_are_located_in_their_pdfs() {
    use extract_core::engine::source::Input;
    let (located, missed) = in_invoices(|path| Input::read(data(&format!("{path}.pdf"))).unwrap().source().clone());
    assert_eq!((located, missed), (124, NOT_PRINTED.map(String::from).to_vec()));
}

#[test]
fn the_values_of_a_form_overlap_their_labelled_boxes() {
    let source = Source::from_layout(read("azure-layout/di-v4-layout-form.json")).unwrap();
    let labels: Json = serde_json::from_str(&read("azure-layout/di-v4-layout-form.labels.json")).unwrap();
    let (mut all, mut first, mut missed) = (0, 0, Vec::new());
    for label in items(&labels["labels"]) {
        let (name, words) = (label["label"].as_str().unwrap(), items(&label["value"]));
        let text = words.iter().map(|word| word["text"].as_str().unwrap()).collect::<Vec<_>>().join(" ");
        // An empty cell, a signature and a tick are no text.
        if ["", "selected"].contains(&text.as_str()) {
            continue;
        }
        let value = if text.trim_start_matches('$').parse::<f64>().is_ok() {
            Value::amount(text.trim_start_matches('$'))
        } else if text.matches(['-', '/']).count() == 2 {
            Value::date(&parsed(&text, &["%Y-%m-%d", "%d-%m-%Y", "%m/%d/%Y"]))
        } else {
            Value::text(&text)
        };
        let overlaps = |place: &extract_core::ground::Place| {
            words.iter().all(|word| {
                let [left, top, right, bottom] = bounds(&word["boundingBoxes"][0]);
                let mut regions = place.regions().iter().filter(|region| word["page"] == region.page());
                regions.any(|at| at.left() < right && left < at.right() && at.top() < bottom && top < at.bottom())
            })
        };
        all += 1;
        match value.places(&source).iter().position(overlaps) {
            Some(rank) => first += usize::from(rank == 0),
            None => missed.push(name),
        }
    }
    println!(
        "form: {} of {all} values overlap their boxes, {first} at the first place; not {missed:?}",
        all - missed.len()
    );
    assert_eq!((all, missed), (53, vec![]));
}
