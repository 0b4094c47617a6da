//! `inbox` and `run --split`, and the other commands on the records that they make.

use extract_tests::loopback::Reply;
use serde_json::{Value, json};

use crate::desk::Desk;
use crate::documents::{PURCHASE, bill, wrong_total};
use crate::post::{LETTER, answer, mixed, text_of};

fn desk() -> Desk {
    Desk::new(0, |request| Reply::chat(&answer(&text_of(request))))
}

/// The pages of each line's id, with the line's type and its value under `key`.
fn parts(lines: &[Value], key: &str) -> Vec<String> {
    let words = |line: &Value| format!("{} {} {}", &line["id"].as_str().unwrap()[64..], line["document"], line[key]);
    let mut parts: Vec<_> = lines.iter().map(|line| words(line).replace('"', "")).collect();
    parts.sort();
    parts
}

#[test]
fn a_mixed_folder_is_sorted_listed_shown_copied_and_erased() {
    let desk = desk();
    desk.write("in/post.txt", mixed().replace('\n', "\r\n"));
    desk.write("in/one.html", format!("<pre>{}</pre>", bill(3)));
    desk.write("in/empty.txt", "\u{c}\u{c}");
    let lines = desk.xtask(1, "inbox in --json").says("failed[no_text] in/empty.txt").says("1 other").lines();
    let expected = [" _inbox failed", " bill clean", "#1-2 bill clean", "#3-3 other other", "#4-4 payment flagged"];
    assert_eq!(parts(&lines, "outcome")[..5], expected);
    assert_eq!((lines.len(), desk.server.count()), (6, 6));
    desk.xtask(1, "inbox in").says("0 clean, 0 flagged, 1 failed, 4 already done, 1 other; 0 tokens");

    let records = desk.records();
    assert_eq!(parts(&records, "name")[..3], [" bill in/one.html", "#1-2 bill in/post.txt", "#3-3 other in/post.txt"]);
    assert_eq!((records.len(), desk.xtask(0, "records --csv").out.lines().count()), (5, 6));
    assert_eq!(desk.xtask(0, "records --status sorted --json").lines().len(), 2);
    let start =
        |name: &str| &records.iter().find(|record| record["name"] == name).unwrap()["part_of"].as_str().unwrap()[..12];
    let (post, one) = (start("in/post.txt"), start("in/one.html"));
    desk.xtask(0, &format!("show {post}")).says(&format!("pages 3: {post}#3-3 other")).says("sort by");
    desk.xtask(0, &format!("show {one}")).says("B3X");
    desk.xtask(0, &format!("submit {post}#5-5 {one}")).says(&format!("{post}#5-5 bill (in/post.txt): submitted"));
    desk.xtask(2, &format!("submit {post}#3-3"));
    desk.xtask(2, &format!("show {post}#2-2")).says("no record");
    desk.xtask(1, "run bill in/post.txt").says("use `run --split`");
    desk.xtask(1, "recheck").says("4 records checked");
    desk.xtask(0, "copy records.db new.db");
    desk.xtask(0, "inbox in/post.txt --store new.db").says("0 tokens");
    desk.xtask(0, &format!("show {post}#1-2 --original --store new.db")).says(LETTER);

    desk.xtask(0, &format!("erase {post}#3-3 {post} {one}")).says(&format!("{post}#5-5 bill: erased"));
    assert!(!desk.stores("records.db", "Quay") && !desk.stores("records.db", "Bolts"));
    desk.xtask(0, "inbox in/post.txt in/one.html").says("2 erased; 0 tokens");
    desk.xtask(0, "inbox in/post.txt --again=all-and-erased").says("2 clean, 1 flagged");
    desk.xtask(0, &format!("erase {post}#4-4"));
    assert!(!desk.stores("records.db", "DE44"));
}

#[test]
fn three_bills_in_one_file_are_submitted_as_three() {
    let desk = desk();
    desk.write("three.txt", [1, 2, 3].map(bill).join("\u{c}"));
    desk.xtask(0, "run bill three.txt --split --submit").says("3 clean").says("3 submitted");
    let numbers: Vec<_> = desk.records().iter().map(|record| record["value"]["number"].clone()).collect();
    assert_eq!(numbers, ["B1X", "B2X", "B3X"]);
    assert!(!desk.server.received()[0].body.contains("payment"), "only the one type is on offer");
}

#[test]
fn another_selection_of_pages_says_what_it_replaces_and_is_not_submitted() {
    let desk = desk();
    desk.write("three.txt", [1, 2, 3].map(bill).join("\u{c}"));
    desk.xtask(0, "run bill three.txt --pages 1-2").says("1 clean");
    desk.xtask(0, "run bill three.txt --pages 1 --again").says("1 clean");
    let printed = desk.xtask(0, "run bill three.txt --pages 2 --again --submit");
    printed.says("replaces what was read from other pages (1)").says("--split").says("0 submitted");
}

#[test]
fn a_type_without_its_context_holds_up_only_its_own_parts() {
    let desk = Desk::new(0, |request| match text_of(request) {
        text if text.starts_with("M8") => Reply::chat(PURCHASE),
        text => Reply::chat(&answer(&text).replace("other", "purchase")),
    });
    desk.write("post.txt", format!("M8 at 40\u{c}{}", bill(1)));
    desk.write("prices.json", r#"{"M8": 40}"#);
    desk.xtask(1, "inbox post.txt").says("`purchase` need a context").says("1 clean");
    desk.xtask(0, "inbox post.txt --context prices.json").says("1 clean, 0 flagged, 0 failed, 1 already done");
}

#[test]
fn wrong_arguments_are_refused_before_a_store_is_made() {
    let desk = desk();
    desk.write("post.txt", mixed());
    for (line, words) in [
        ("inbox post.txt --types bill,bil", "bil`"),
        ("inbox post.txt --types purchase", "--context"),
        ("inbox post.txt --pages 1", "drop --pages"),
        ("run bill post.txt --split --pages 1", "drop --pages"),
        ("inbox post.txt --max-attempts 0", "--max-attempts"),
        ("inbox post.txt --escalate nobody:large", "provider"),
        ("inbox nothing.txt", "no file"),
    ] {
        desk.xtask(2, line).says(words);
    }
    assert!(!desk.path("records.db").exists() && desk.server.count() == 0);
}

#[test]
fn eval_scores_a_split_by_its_pages_and_an_escalation_by_the_last_reply() {
    let desk = Desk::new(0, |request| match (request.json()["model"].as_str(), text_of(request)) {
        (Some("weak"), text) if text.starts_with("Bill B2X") => Reply::chat(&wrong_total(2)),
        (_, text) => Reply::chat(&answer(&text)),
    });
    desk.write("post.txt", mixed());
    let case = |number: usize, first: u32, last: u32| {
        let expected = json!({"number": format!("B{number}X"), "total": 9.5});
        json!({"name": number.to_string(), "file": "post.txt", "first_page": first, "last_page": last, "expected": expected})
    };
    // The model takes the second page for a part of the first bill, and the label does not.
    desk.write("set.jsonl", format!("{}\n{}\n", case(1, 1, 1), case(2, 5, 5)));
    let eval = |options: &str| {
        let model = format!("--model chat:weak --base-url {}/v1", desk.server.url());
        let figures = desk.xtask(0, &format!("eval bill set.jsonl --json {model} {options}")).lines().remove(0);
        ["accepted", "accepted_wrong", "stopped_wrong"].map(|key| figures[key].as_u64().unwrap())
    };
    assert_eq!(eval("--limit 2"), [1, 0, 1]);
    assert_eq!(eval("--escalate chat:strong"), [2, 0, 0]);
    desk.write("post.txt", mixed().replace("IBAN", "account"));
    assert_eq!(eval("--split --save run.jsonl"), [1, 1, 1]);
    assert_eq!(desk.server.count(), 8);
    desk.xtask(0, "eval bill set.jsonl --replies run.jsonl --show").says("pages 1-2, expected pages 1-1");
}
