//! Sets as users write them, and mistakes in them.

use serde_json::{Value, json};

use crate::folder::{Folder, TEXT, case, headline, reply};

fn answered(changes: Value) -> Value {
    let mut line = case("a");
    line["reply"] = reply("2025-04-03", 9.0);
    line.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    line
}

#[test]
fn a_source_is_text_a_file_or_boxes() {
    let folder = Folder::with_set(&[]);
    std::fs::create_dir(folder.0.path().join("sets")).unwrap();
    folder.write("sets/a.txt", TEXT);
    let boxes =
        json!([{"text": "03/04/2025", "box": [0, 0, 90, 10]}, {"text": "9.00", "box": [0, 20, 40, 20, 40, 30, 0, 30]}]);
    for source in [json!({}), json!({"text": null, "file": "a.txt"}), json!({"text": null, "lines": boxes})] {
        folder.write("sets/set.jsonl", format!("\u{feff}\r\n{}\r\n\r\n", answered(source)));
        let headlines =
            ["dmy", "mdy"].map(|order| headline(&folder.figures(&format!("receipt sets/set.jsonl --dates {order}"))));
        assert_eq!(headlines, [[0, 1, 0, 0], [0, 0, 0, 1]]);
    }
}

#[test]
fn labels_may_be_copied_as_printed_and_are_never_guessed() {
    let folder = Folder::with_set(&[]);
    let printed = answered(json!({"expected": {"date": "03/04/2025", "total": "RM9,00", "cashier": "x"}}));
    folder.write_lines("set.jsonl", [printed.clone()]);
    let (status, output) = folder.eval("receipt set.jsonl");
    assert!(
        status == 2 && output.contains("line 1: the label of /date has two readings; give --label-dates"),
        "{output}"
    );
    assert!(output.contains("not scored: /cashier"), "{output}");
    assert_eq!(headline(&folder.figures("receipt set.jsonl --label-dates mdy --dates dmy")), [1, 1, 0, 0]);

    folder.write_lines("set.jsonl", [printed, json!({"name": "b", "expected": {"date": "20/04/2025"}})]);
    assert_eq!(headline(&folder.figures("receipt set.jsonl")), [0, 1, 0, 0]);
}

#[test]
fn a_mistake_is_named_with_its_line_and_without_its_data() {
    let folder = Folder::with_set(&[]);
    let good = answered(json!({})).to_string();
    let with = |changes| answered(changes).to_string();
    for (set, options, message) in [
        (String::new(), "", "has no lines"),
        (format!("{good}\n{{\"SECRET"), "", "line 2: each line must be one whole JSON object"),
        (format!("{good}\n\n{good}"), "", "line 3: it has the same `name` as line 1"),
        (format!("{:#}", json!([{"name": "SECRET"}])), "", "spread over several lines"),
        (with(json!({"name": null})), "", "needs a `name`"),
        (with(json!({"expected": null})), "", "needs `expected`"),
        (with(json!({"expected": {"totl": 1}})), "", "labels no field of `receipt`"),
        (with(json!({"expected": {"total": "SECRET"}})), "", "the label of /total is not one amount"),
        (with(json!({"expected": {"company": ["SECRET"]}})), "", "/company is not of the field's JSON type"),
        (with(json!({"file": "a.txt"})), "", "one of `text`"),
        (with(json!({"text": null, "file": "a.txt"})), "", "cannot read the source a.txt"),
        (with(json!({"reply": null})), "", "give --replies"),
        (with(json!({"eval_format": 2})), " --against set.jsonl", "later version"),
        (good.clone(), " --fields totl", "no document labels /totl"),
        (good.clone(), " --save ./set.jsonl", "would overwrite"),
    ] {
        folder.write("set.jsonl", set);
        let (status, output) = folder.eval(&format!("receipt set.jsonl{options}"));
        assert!(status == 2 && output.contains(message) && !output.contains("SECRET"), "{message}: {output}");
    }
}
