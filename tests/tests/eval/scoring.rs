//! The figures, and the comparison of two runs.

use serde_json::{Value, json};

use crate::folder::{Folder, field, headline, reply};

fn mixed() -> Folder {
    let folder = Folder::with_set(&["right", "swapped", "garbled", "cash", "broken", "unasked"]);
    folder.write_replies(
        "replies.jsonl",
        &[
            ("right", reply("2025-04-03", 9.0)),
            ("swapped", reply("2025-03-04", 9.0)),
            ("garbled", reply("0304-02-25", 9.0)),
            ("cash", reply("2025-04-03", 10.0).to_string().into()),
            ("broken", "{\"company\": ".into()),
        ],
    );
    folder
}

#[test]
fn wrong_values_are_caught_warned_of_or_missed() {
    let figures = mixed().figures("receipt set.jsonl --replies replies.jsonl");
    assert_eq!((headline(&figures), &figures["without_reply"]), ([2, 3, 2, 0], &json!(1)));
    assert_eq!(field(&figures, "/date"), [2, 2, 1, 0, 0]);
    assert_eq!(field(&figures, "/total"), [3, 1, 0, 1, 0]);
    assert_eq!(field(&figures, "/company"), [4, 1, 0, 0, 0]);
    assert_eq!(figures["stopped_by"]["not_in_source"], json!({"wrong": 1, "right": 0}));
}

#[test]
fn a_wrong_convention_flags_right_values() {
    let figures = mixed().figures("receipt set.jsonl --replies replies.jsonl --dates mdy --fields date --limit 2");
    assert_eq!((headline(&figures), field(&figures, "/date")), ([1, 1, 0, 1], [1, 0, 0, 1, 1]));
}

#[test]
fn the_headline_comes_first_and_data_only_when_asked_for() {
    let (folder, args) = (mixed(), "receipt set.jsonl --replies replies.jsonl");
    let (status, output) = folder.eval(args);
    assert!(status == 0 && output.starts_with("Accepted and wrong: 2 of 3 accepted documents (66.7%)\n"), "{output}");
    assert!(!output.contains("0304"), "{output}");
    let (_, shown) = folder.eval(&format!("{args} --show"));
    assert!(shown.contains(r#"caught  /date: "0304-02-25", expected "2025-04-03""#), "{shown}");
    assert_eq!([1, 2].map(|most| folder.eval(&format!("{args} --max-wrong {most}")).0), [1, 0]);
}

#[test]
fn a_saved_run_keeps_its_verdicts_and_gives_its_replies() {
    let folder = mixed();
    let before = folder.figures("receipt set.jsonl --replies replies.jsonl --save before.jsonl");
    assert_eq!(folder.figures("receipt set.jsonl --replies before.jsonl"), before);

    let args = "receipt set.jsonl --replies before.jsonl --dates dmy --against before.jsonl";
    let against = &folder.figures(args)["against"];
    assert_eq!([headline(&against["before"]), headline(&against["after"])], [[2, 3, 2, 0], [1, 2, 3, 0]]);
    assert_eq!(against["changes"], json!([{"name": "swapped", "before": "accepted_wrong", "after": "stopped_wrong"}]));
    assert!(folder.eval(args).1.contains("Now stopped and wrong, before accepted and wrong: swapped"));
}

#[test]
fn two_runs_are_compared_on_the_documents_that_both_have() {
    let folder = mixed();
    folder.write_replies("better.jsonl", &[("cash", reply("2025-04-03", 9.0)), ("unasked", reply("2025-04-03", 9.0))]);
    let against = &folder.figures("receipt set.jsonl --replies better.jsonl --against replies.jsonl")["against"];
    assert_eq!([headline(&against["before"]), headline(&against["after"])], [[1, 1, 0, 0], [0, 1, 0, 0]]);
}

#[test]
fn lists_are_matched_item_by_item_in_any_order() {
    let lines = |lines: &[(u32, u32)]| -> Value {
        json!({"lines": lines.iter().map(|(quantity, amount)| json!({"quantity": quantity, "amount": amount})).collect::<Vec<_>>()})
    };
    let folder = Folder::with_set(&[]);
    // The right and the wrong quantities and amounts, and the items too many.
    for (reply, expected) in [
        (lines(&[(3, 30), (1, 10), (1, 20)]), json!([[3, 0], [3, 0]])),
        (lines(&[(3, 31), (2, 20), (1, 10)]), json!([[2, 1], [2, 1]])),
        (lines(&[(1, 99), (7, 10), (3, 30)]), json!([[2, 1], [2, 1]])),
        (lines(&[(3, 30), (1, 10)]), json!([[2, 1], [2, 1]])),
        (lines(&[(1, 10), (1, 10), (1, 20), (3, 30)]), json!([[3, 0], [3, 0], [0, 1]])),
    ] {
        let labels = lines(&[(1, 10), (1, 20), (3, 30)]);
        folder.write_lines("set.jsonl", [json!({"name": "a", "expected": labels, "reply": reply})]);
        let figures = folder.figures("invoice set.jsonl");
        let counts = figures["fields"].as_array().unwrap().iter().map(|field| json!([field["right"], field["wrong"]]));
        assert_eq!(counts.collect::<Value>(), expected, "{reply}");
    }
}

#[cfg(feature = "data")]
#[test]
fn the_recorded_receipts_are_scored_as_they_come() {
    let folder = Folder::with_set(&[]);
    for file in ["receipts.jsonl", "model-replies.jsonl"] {
        folder.write(file, std::fs::read(extract_tests::data("sroie").join(file)).unwrap());
    }
    let args = "receipt receipts.jsonl --replies model-replies.jsonl";
    let [right, caught, _, missed, flagged] = field(&folder.figures(&format!("{args} --label-dates dmy")), "/date");
    assert!(matches!([right, caught, missed, flagged], [29, 27..=31, 0, 0]));
    let figures = folder.figures(&format!("{args} --dates dmy"));
    assert_eq!([field(&figures, "/date"), field(&figures, "/total")], [[29, 31, 0, 0, 0], [43, 0, 0, 17, 0]]);
}
