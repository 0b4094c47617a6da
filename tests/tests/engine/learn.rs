//! The second reader as a user runs it: `learn`, `--learned`, `--correct`, `--audit` and `stats`.

use std::ops::Range;

use extract_core::engine::model::{BoxFuture, Scripted};
use extract_core::engine::source::Input;
use extract_core::engine::store::Sqlite;
use extract_core::engine::{Check, CheckError, CheckFinding, Engine, Subject};
use extract_tests::loopback::Reply;
use serde_json::{Value, json};

use crate::desk::Desk;
use crate::documents::number_in;

fn issued(number: usize) -> String {
    format!("2026-04-{:02}", 1 + number % 28)
}

fn due(number: usize) -> String {
    format!("2026-05-{:02}", 1 + number * 5 % 28)
}

fn text(number: usize) -> String {
    let (amount, limit) = (10 + number, 500 + number * 37 % 90);
    let (issued, due) = (issued(number), due(number));
    format!(
        "Bill B{number}X\nIssued {issued}\nPay by {due}\nBolts {amount}.50\nCredit limit {limit}.00\nTotal {amount}.50\n"
    )
}

fn value(number: usize, date: &str) -> String {
    let amount = 10 + number;
    let lines = format!(r#"[{{"item":"Bolts","amount":{amount}.50}}]"#);
    format!(r#"{{"number":"B{number}X","date":"{date}","note":null,"lines":{lines},"total":{amount}.50}}"#)
}

/// From bill 100 on, the model takes the due date for the date of each odd bill. No gate stops that.
fn reply(number: usize) -> String {
    value(number, &if number >= 100 && number % 2 == 1 { due(number) } else { issued(number) })
}

fn set(numbers: Range<usize>) -> String {
    let line = |number| {
        let expected: Value = value(number, &issued(number)).parse().unwrap();
        json!({"name": format!("bill {number}"), "text": text(number), "expected": expected, "reply": reply(number)})
    };
    numbers.map(|number| format!("{}\n", line(number))).collect()
}

/// A desk with these bills in `in`, and a set of 70 others.
fn desk(bills: Range<usize>) -> Desk {
    let desk = Desk::new(0, |request| Reply::chat(&reply(number_in(&request.body))));
    bills.for_each(|number| desk.write(&format!("in/{number}.txt"), text(number)));
    desk.write("set.jsonl", set(0..70));
    desk
}

fn learned(bills: Range<usize>) -> Desk {
    let desk = desk(bills);
    let printed = desk.xtask(0, "learn bill --set set.jsonl --out bill.json --max-wrong 10%");
    printed.says("Learned /date, /total from 70 documents").says("at most 10% of the accepted documents");
    desk
}

fn record(desk: &Desk, number: usize) -> Value {
    desk.records().into_iter().find(|record| record["value"]["number"] == format!("B{number}X")).unwrap()
}

fn id(record: &Value) -> &str {
    record["id"].as_str().unwrap()
}

fn codes(record: &Value) -> Vec<&str> {
    record["findings"].as_array().unwrap().iter().map(|finding| finding["code"].as_str().unwrap()).collect()
}

fn stats(desk: &Desk, status: i32, options: &str) -> Value {
    desk.xtask(status, &format!("stats --json{options}")).lines().remove(0)
}

#[test]
fn a_doubted_value_is_stopped_with_a_suggestion_until_a_person_decides() {
    let desk = learned(100..102);
    desk.xtask(0, "run bill in --learned bill.json --submit").says("1 clean, 1 flagged").says("; 1 submitted");
    let wrong = record(&desk, 101);
    let (finding, confidence) = (&wrong["findings"][0], &wrong["confidence"]);
    assert_eq!((codes(&wrong), &finding["suggestion"]["value"]), (vec!["doubted"], &json!(issued(101))));
    assert_eq!(finding["suggestion"]["location"]["places"][0]["start"], text(101).find(&issued(101)).unwrap());
    assert!(confidence["/date"].as_f64().unwrap() < 0.1 && confidence["/total"].as_f64().unwrap() > 0.9);

    // Leaving the learned file out does not get round it.
    desk.xtask(1, &format!("submit {}", id(&wrong))).says("doubted");
    desk.xtask(0, &format!("amend {} /date \"{}\"", id(&wrong), issued(101)));
    assert_eq!(record(&desk, 101)["confidence"], Value::Null, "it was for another value");
    desk.xtask(0, &format!("submit {} --learned bill.json", id(&wrong)));
    let stats = stats(&desk, 0, "");
    assert_eq!((&stats["untouched"], &stats["corrections"]), (&json!(1), &json!({"/date": 1})));
    assert_eq!((&stats["input_tokens"], &stats["output_tokens"]), (&json!(200), &json!(40)));
}

#[test]
fn a_correction_is_an_act_of_its_own_and_vouches_for_nothing() {
    let desk = learned(101..102);
    desk.xtask(0, "run bill in --learned bill.json --correct --submit").says("1 clean").says("; 1 submitted");
    let shown = desk.xtask(0, &format!("show {} /date --json", desk.id())).lines().remove(0);
    let actions = Vec::from_iter(shown["trail"].as_array().unwrap().iter().map(|entry| &entry["action"]));
    assert_eq!(actions, ["extract", "correct", "submit"]);
    assert_eq!((&shown["value"], &shown["set_by"]["action"]), (&json!(issued(101)), &json!("correct")));
    assert_eq!(stats(&desk, 0, "")["reader_corrections"], json!({"/date": 1}));
    desk.xtask(2, "learn bill --store records.db --out again.json").says("automatic submits teach nothing");
}

#[test]
fn a_value_that_a_person_has_touched_is_not_corrected() {
    let desk = learned(101..102);
    desk.xtask(0, "run bill in");
    desk.xtask(0, &format!("amend {} /note \"seen\"", desk.id()));
    desk.xtask(1, "recheck --learned bill.json --correct").says("doubted");
    assert_eq!(record(&desk, 101)["value"]["date"], due(101));
}

#[test]
fn a_lot_is_cast_once_and_a_drawn_record_waits_for_a_person() {
    let desk = desk(0..60);
    let drawn = |desk: &Desk| desk.records().iter().filter(|record| codes(record) == ["audit"]).count();
    desk.xtask(0, "run bill in --audit 50%");
    let first = drawn(&desk);
    // Fewer than 7 or more than 53 of 60 come once in 10,000 million runs.
    assert!((7..=53).contains(&first), "{first}");
    desk.xtask(0, "run bill in --audit 50% --again");
    desk.xtask(0, "run bill in --audit 50% --submit").says(&format!("; {} submitted", 60 - first));
    desk.xtask(0, "run bill in --submit").says("; 0 submitted");
    assert_eq!((drawn(&desk), &stats(&desk, 0, "")["audits"][0]["drawn"]), (first, &json!(first)));
}

#[test]
fn audits_that_contradict_the_certificate_stop_automatic_submits() {
    let desk = learned(70..75);
    desk.xtask(0, "run bill in --learned bill.json --audit 100% --submit").says("; 0 submitted");
    let ids = Vec::from_iter((70..75).map(|number| id(&record(&desk, number)).to_owned()));
    // A field that is not learned makes no audit wrong. Rejecting and erasing do, so neither can hide one.
    desk.xtask(0, &format!("amend {} /note \"seen\"", ids[0]));
    desk.xtask(0, &format!("amend {} /date null", ids[1]));
    desk.xtask(0, &format!("amend {} /date null", ids[2]));
    desk.xtask(0, &format!("submit {} {} {}", ids[0], ids[1], ids[2]));
    desk.xtask(0, &format!("erase {}", ids[2]));
    desk.xtask(0, &format!("reject {} --reason junk", ids[3]));
    desk.xtask(0, &format!("erase {}", ids[4]));
    let audits = &stats(&desk, 1, " --learned bill.json")["audits"][0];
    assert_eq!([&audits["checked"], &audits["wrong"], &audits["contradicted"]], [&json!(5), &json!(4), &json!(true)]);
    assert_eq!(stats(&desk, 0, "")["audits"][0]["wrong"], 5, "without the file, any field counts");

    desk.write("more/76.txt", text(76));
    desk.xtask(0, "run bill more --learned bill.json --submit").says("; 0 submitted").says("bound_contradicted");
    desk.write("other/78.txt", text(78));
    desk.xtask(0, "run bill other --learned bill.json --submit --model chat:better").says("; 1 submitted");
}

#[test]
fn a_store_teaches_from_every_review_and_certifies_on_audits_alone() {
    let desk = desk(0..20);
    let submit_all = |desk: &Desk| {
        let open = desk.xtask(0, "records --status extracted --json").lines();
        desk.xtask(0, &format!("submit {}", Vec::from_iter(open.iter().map(id)).join(" ")));
    };
    desk.xtask(0, "run bill in");
    submit_all(&desk);
    let learn = "learn bill --store records.db --out bill.json --max-wrong 20%";
    desk.xtask(1, learn).says("from 20 documents").says("not certified").says("14 more labels");
    assert!(!desk.path("bill.json").exists());

    (20..40).for_each(|number| desk.write(&format!("in/{number}.txt"), text(number)));
    desk.xtask(0, "run bill in --audit 100%");
    submit_all(&desk);
    desk.xtask(0, learn).says("from 40 documents").says("of 20 labelled documents").says("the model that gave");
    desk.xtask(0, "stats").says("20 drawn").says("no bound until the first batch of 100");
}

#[test]
fn audits_give_a_bound_once_a_batch_is_full() {
    let desk = learned(0..29);
    desk.xtask(0, "run bill in --learned bill.json --audit 100%");
    desk.xtask(0, &format!("submit {}", Vec::from_iter(desk.records().iter().map(id)).join(" ")));
    desk.xtask(0, "stats --learned bill.json").says("at most 9.9% of the accepted documents").says("batch of 29");
}

#[test]
fn validate_and_eval_apply_the_reader() {
    let desk = learned(101..102);
    desk.write("reply.json", reply(101));
    let validate = "validate bill reply.json --source in/101.txt --learned bill.json";
    desk.xtask(1, validate).says("error[doubted]").says(&format!("choice is \"{}\"", issued(101)));
    let line = desk.xtask(1, &format!("{validate} --json")).lines().remove(0);
    assert_eq!(line["findings"][0]["suggestion"]["value"], issued(101));
    assert!(line["confidence"]["/total"].as_f64().unwrap() > 0.9);
    let line = desk.xtask(0, &format!("{validate} --correct --json")).lines().remove(0);
    assert_eq!((&line["value"]["date"], &line["corrected"]), (&json!(issued(101)), &json!({"/date": issued(101)})));

    desk.write("new.jsonl", set(100..120));
    desk.xtask(0, "eval bill new.jsonl").says("Accepted and wrong: 10 of 20");
    desk.xtask(0, "eval bill new.jsonl --learned bill.json").says("Accepted and wrong: 0 of 10").says("===xxx");
    desk.xtask(0, "eval bill new.jsonl --learned bill.json --correct").says("Accepted and wrong: 0 of 20");
    let curve = &desk.xtask(0, "eval bill new.jsonl --learned bill.json --json").lines()[0]["curve"];
    assert_eq!(curve[9], json!({"threshold": 0.5, "accepted": 10, "accepted_wrong": 0}));
    assert_eq!(curve[10], json!({"threshold": 0.0, "accepted": 20, "accepted_wrong": 10}));
}

#[test]
fn wrong_use_is_refused_before_anything_is_paid_or_written() {
    let desk = learned(0..1);
    let file = std::fs::read_to_string(desk.path("bill.json")).unwrap();
    desk.write("cut.json", &file[..file.len() / 2]);
    desk.write("bare.jsonl", r#"{"name": "a", "expected": {"total": 1}}"#);
    for (line, words) in [
        ("run bill in --learned cut.json", "damaged"),
        ("run payment in --learned bill.json", "was learned for `bill`, not for `payment`"),
        ("run bill in --learned bill.json --learned bill.json", "another learned file"),
        ("run bill in --correct", "--learned"),
        ("run bill in --audit 5", "such as `5%`"),
        ("validate bill in/0.txt --learned bill.json", "--source"),
        ("learn bill --out x.json", "--set"),
        ("learn bill --set set.jsonl --out set.jsonl", "would overwrite"),
        ("learn bill --set set.jsonl --out x.json --fields totl", "no example has a value at `/totl`"),
        ("learn bill --set bare.jsonl --out x.json", "line 1 has no `text`"),
    ] {
        desk.xtask(2, line).says(words);
    }
    assert!(desk.server.count() == 0 && !desk.path("x.json").exists());
}

#[tokio::test]
async fn a_correction_fills_a_null_unless_the_model_found_nothing_at_all() {
    #[derive(extract_core::Extract)]
    #[extract(document = "slip")]
    struct Slip {
        shop: Option<String>,
        total: Option<u32>,
    }
    struct Filling;
    impl Check for Filling {
        fn name(&self) -> &str {
            "filling"
        }

        fn run<'a>(&'a self, subject: Subject<'a>) -> BoxFuture<'a, Result<Vec<CheckFinding>, CheckError>> {
            let doubt = CheckFinding::error("/total", "doubted", "expected a total").with_correction("4", None);
            let is_null = subject.record().value_at("/total").as_deref() == Some("null");
            Box::pin(async move { Ok(Vec::from_iter(is_null.then_some(doubt))) })
        }
    }
    for (shop, total) in [(r#""Quay""#, "4"), ("null", "null")] {
        let model = Scripted::new().reply(format!(r#"{{"shop": {shop}, "total": null}}"#));
        let engine = Engine::<Slip>::new(Sqlite::in_memory().unwrap()).with_model(model).with_check(Filling);
        let record = engine.extract("a", Input::text("Quay raises its prices by 4"), "robot").await.unwrap();
        assert_eq!((record.value_at("/total").as_deref(), record.is_flagged()), (Some(total), total == "null"));
    }
}
