//! SROIE: the reader learns from the 60 receipts without a model's reply, and is tried on the 60 with one.

use std::collections::{BTreeMap, BTreeSet};

use extract_core::ground::{DateOrder, PageWords};
use extract_core::{Date, Decimal, Source};
use extract_learn::{Example, Learner, Mode, Reader, Score};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::lines;

#[derive(Deserialize)]
struct Receipt {
    name: String,
    lines: Vec<Segment>,
    key: BTreeMap<String, String>,
}

#[derive(Deserialize)]
struct Segment {
    #[serde(rename = "box")]
    corners: [f64; 8],
    text: String,
}

#[derive(Deserialize)]
struct Reply {
    name: String,
    reply: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Form {
    Boxes,
    BoxesAndDateOrder,
    /// Each segment is a line of text.
    Lines,
}

impl Receipt {
    fn source(&self, form: Form) -> Source {
        let mut page = PageWords::new(5000.0, 8000.0);
        for Segment { corners: [x1, y1, x2, y2, x3, y3, x4, y4], text } in &self.lines {
            page.push(text, [x1.min(*x4), y1.min(*y2), x2.max(*x3), y3.max(*y4)]);
        }
        match form {
            Form::Boxes => Source::from_pages([page]),
            Form::BoxesAndDateOrder => Source::from_pages([page]).with_dates(DateOrder::Dmy),
            Form::Lines => Source::new(self.lines.iter().map(|line| &*line.text).collect::<Vec<_>>().join("\n")),
        }
    }

    fn right(&self) -> Json {
        let formats = ["%d/%m/%y", "%d-%m-%y", "%d/%m/%Y", "%d-%m-%Y", "%d %b %Y", "%Y%m%d", "%m/%d/%Y"];
        let date = formats.iter().find_map(|format| Date::strptime(format, &self.key["date"]).ok()).unwrap();
        let total: f64 = self.key["total"].trim_matches(|c: char| !c.is_ascii_digit()).parse().unwrap();
        let (company, address) = (&self.key["company"], &self.key["address"]);
        json!({"company": company, "address": address, "date": date.to_string(), "total": total})
    }
}

struct Tried {
    source: Source,
    right: Json,
    reply: Json,
}

fn learned(form: Form, learner: &Learner) -> (Reader, Vec<Tried>) {
    let replies: Vec<Reply> = lines("sroie/model-replies.jsonl");
    let (mut examples, mut tried) = (Vec::new(), Vec::new());
    for receipt in lines::<Receipt>("sroie/receipts.jsonl") {
        let (source, right) = (receipt.source(form), receipt.right());
        match replies.iter().find(|reply| reply.name == receipt.name) {
            Some(Reply { reply, .. }) => tried.push(Tried { source, right, reply: reply.parse().unwrap() }),
            None => examples.push(Example::new(source, right.to_string())),
        }
    }
    assert_eq!((examples.len(), tried.len()), (60, 60));
    (learner.learn(examples).unwrap(), tried)
}

fn learner(fields: &[&str]) -> Learner {
    Learner::new("receipt", 1).with_fields(fields.iter().copied())
}

fn score(reader: &Reader, source: &Source, value: &Json) -> Score {
    reader.score(source, &value.to_string()).unwrap().remove(0)
}

fn same(one: &Json, other: &Json) -> bool {
    let plain =
        |value: &Json| value.as_str().map(|text| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), ""));
    one.as_f64() == other.as_f64() && plain(one) == plain(other)
}

/// Of the wrong replies and of the right ones: how many are doubted, and how many there are.
fn doubts(form: Form, field: &str) -> [[usize; 2]; 2] {
    let (reader, tried) = learned(form, &learner(&[&format!("/{field}")]));
    let mut counts = [[0; 2]; 2];
    for Tried { source, right, reply } in &tried {
        let [doubted, all] = &mut counts[usize::from(same(&reply[field], &right[field]))];
        (*doubted, *all) = (*doubted + usize::from(score(&reader, source, reply).is_doubted()), *all + 1);
    }
    let choice = |each: &Tried| score(&reader, &each.source, &each.reply).choice().unwrap().json().parse().unwrap();
    let chosen = tried.iter().filter(|each| same(&choice(each), &each.right[field])).count();
    println!("{field}, {form:?}: [doubted, all] of wrong and right replies {counts:?}; own choice right on {chosen}");
    counts
}

#[test]
fn wrong_totals_of_a_real_model_are_doubted_and_few_right_ones() {
    let (boxes, lines) = (doubts(Form::Boxes, "total"), doubts(Form::Lines, "total"));
    assert!(matches!(boxes, [[16 | 17, 17], [..=7, 43]]) && matches!(lines, [[16 | 17, 17], [_, 43]]));
}

#[test]
fn most_wrong_dates_and_strings_are_doubted() {
    for field in ["date", "company", "address"] {
        let [[caught, wrong], [doubted, right]] = doubts(Form::Boxes, field);
        assert!(caught * 10 >= wrong * 8 && doubted < right, "{field}");
    }
}

#[test]
fn corrected_dates_and_totals_are_mostly_accepted_and_never_wrong() {
    let counts = [Form::Boxes, Form::BoxesAndDateOrder, Form::Lines].map(|form| {
        let (reader, tried) = learned(form, &learner(&["/date", "/total"]));
        let reader = reader.with_mode(Mode::Correct).unwrap();
        let (mut accepted, mut wrong) = (0, 0);
        for Tried { source, right, mut reply } in tried {
            for score in reader.score(&source, &reply.to_string()).unwrap() {
                if let Some(correction) = score.correction() {
                    *reply.pointer_mut(score.path()).unwrap() = correction.json().parse().unwrap();
                }
            }
            if !reader.score(&source, &reply.to_string()).unwrap().iter().any(Score::is_doubted) {
                accepted += 1;
                wrong += usize::from(!["date", "total"].iter().all(|field| same(&reply[field], &right[field])));
            }
        }
        println!("corrected, {form:?}: {accepted} of 60 accepted, {wrong} wrong");
        (accepted, wrong)
    });
    assert!(matches!(counts, [(48.., 0), (48.., 0), _]), "{counts:?}");
}

#[test]
fn a_total_that_is_swapped_for_another_printed_amount_is_doubted() {
    let (reader, tried) = learned(Form::Boxes, &learner(&["/total"]));
    let (mut kept, mut swaps, mut caught) = (0, 0, 0);
    for Tried { source, right, .. } in &tried {
        kept += usize::from(!score(&reader, source, right).is_doubted());
        // Only amounts with cents are tried, as a house number would be too easy to catch.
        let words = source.text().split(|c: char| !c.is_ascii_digit() && c != '.');
        let amounts: BTreeSet<Decimal> =
            words.filter_map(|word| word.parse().ok()).filter(|amount: &Decimal| amount.scale() == 2).collect();
        for other in amounts
            .iter()
            .map(|amount| amount.to_string().parse().unwrap())
            .filter(|other| !same(other, &right["total"]))
        {
            swaps += 1;
            caught += usize::from(score(&reader, source, &json!({"total": other})).is_doubted());
        }
    }
    println!("{caught} of {swaps} swapped totals caught; {kept} of 60 right ones kept");
    assert!(swaps > 200 && caught * 100 >= swaps * 98 && kept * 100 >= 60 * 85);
}

#[test]
fn sixty_receipts_certify_a_loose_target_and_no_tight_one() {
    let certification = |target: &str| {
        let learner = learner(&["/total"]).with_group("/company").with_max_wrong(target.parse().unwrap());
        let certification = learned(Form::Boxes, &learner).0.certification(Mode::Doubt).unwrap().clone();
        println!("{certification}");
        certification
    };
    assert!(certification("10%").threshold().is_some());
    assert!(certification("1%").more_labels() >= Some(299 - 60));
}
