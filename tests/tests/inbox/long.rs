//! A `long` list through the engine and the commands.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use extract_core::engine::model::{ErrorKind as Fault, Response, Scripted, Usage};
use extract_core::engine::source::Input;
use extract_core::engine::store::Sqlite;
use extract_core::engine::{Engine, Error, Job, Record};
use extract_tests::loopback::Reply;

use crate::desk::{Desk, actions, codes, engine, extract, wait_until};
use crate::ledger::{Ledger, ledger, pages_in, read};
use crate::post::{text, text_of};

/// Follows `script`, and then reads rightly, but is cut off after `most` rows.
fn model(script: Scripted, most: usize) -> Scripted {
    script.otherwise(move |request| {
        let reply = read(text(request), most).ok_or(Fault::CutOff)?;
        Ok(Response::new(reply).with_usage(Usage::new(100, 20)))
    })
}

fn ledgers(model: &Scripted) -> Engine<Ledger> {
    Engine::new(Sqlite::in_memory().unwrap()).with_model(model.clone())
}

async fn take(engine: &Engine<Ledger>, text: &str) -> Result<Record, Error> {
    engine.extract("a", Input::text(text), "robot").await
}

/// The pages of each request from the one with index `from` on, sorted.
fn asked(model: &Scripted, from: usize) -> Vec<String> {
    let mut pages: Vec<_> = model.requests()[from..].iter().map(|request| pages_in(text(request))).collect();
    pages.sort();
    pages
}

#[tokio::test]
async fn a_document_is_halved_until_it_fits_and_gives_the_value_of_one_reply() {
    let whole = read(&ledger(8, 5), 40);
    for (most, part_pages, pages) in [
        (40, 0, &["1-8"][..]),
        (40, 8, &["1-8"]),
        (20, 0, &["1-4", "1-8", "5-8"]),
        (40, 3, &["1-3", "4-6", "7-8"]),
        (10, 3, &["1-2", "1-3", "3-3", "4-5", "4-6", "6-6", "7-8"]),
    ] {
        let model = model(Scripted::new(), most);
        let record = take(&ledgers(&model).with_part_pages(part_pages), &ledger(8, 5)).await.unwrap();
        assert_eq!((record.value(), codes(record.findings())), (whole.as_deref(), vec![]));
        assert_eq!(asked(&model, 0), pages);
        assert!(model.requests().iter().all(|request| text(request).contains("Item   ")), "each part has the header");
    }
}

#[tokio::test]
async fn a_size_that_was_too_much_is_not_tried_on_every_part() {
    let model = model(Scripted::new(), 3);
    take(&ledgers(&model), &ledger(64, 3)).await.unwrap();
    assert!(model.requests().len() < 64 + 24, "{} calls; halving each range would take 127", model.requests().len());
}

#[tokio::test]
async fn a_part_that_fails_is_asked_again_alone_by_either_model() {
    let refuses = Arc::new(AtomicBool::new(true));
    let is_refusing = Arc::clone(&refuses);
    let weak = Scripted::new().otherwise(move |request| match pages_in(text(request)).as_str() {
        "2-2" if is_refusing.load(Ordering::Relaxed) => Err(Fault::Refused.into()),
        _ => Ok(Response::new(read(text(request), 9).unwrap())),
    });
    let engine = ledgers(&weak).with_part_pages(1);
    let error = take(&engine, &ledger(3, 4)).await.unwrap_err();
    assert!(error.code() == "refused" && error.to_string().starts_with("page 2: "), "{error}");
    assert_eq!(actions(&engine).await, ["extract_part", "extract_part", "extract_part", "extract_failed"]);
    let trail = engine.records().trail(&engine.key("a")).await.unwrap();
    assert!(
        trail[3].reply().is_some_and(|rest| rest.contains("P1R1") && rest.contains("P3R4") && !rest.contains("P2"))
    );

    let strong = model(Scripted::new(), 9);
    assert!(!take(&engine.clone().with_escalation(strong.clone()), &ledger(3, 4)).await.unwrap().is_flagged());
    assert_eq!((asked(&weak, 3), asked(&strong, 0)), (vec!["2-2".to_owned()], vec!["2-2".to_owned()]));

    // Parts that were merged, or were read from another text, are not used again.
    assert!(take(&engine, &ledger(3, 4)).await.is_err());
    refuses.store(false, Ordering::Relaxed);
    assert_eq!(take(&engine, &ledger(3, 5)).await.unwrap().value(), read(&ledger(3, 5), 15).as_deref());
    assert_eq!(weak.requests().len(), 10);
}

#[tokio::test]
async fn a_page_that_does_not_fit_fails_and_a_blank_one_costs_nothing() {
    let error = take(&ledgers(&model(Scripted::new(), 2)), &ledger(2, 3)).await.unwrap_err();
    assert!(error.code() == "cut_off" && !error.to_string().contains("long"), "{error}");

    let model = model(Scripted::new(), 9);
    let engine = ledgers(&model).with_part_pages(1);
    assert!(!take(&engine, &ledger(2, 3).replace('\u{c}', "\u{c} \u{c}")).await.unwrap().is_flagged());
    assert_eq!(take(&engine, "\u{c}\u{c}").await.unwrap_err().code(), "no_text");
    assert_eq!(model.requests().len(), 2);
}

#[tokio::test]
async fn a_list_without_the_attribute_fails_and_the_error_names_it() {
    let error = extract(&engine(&Scripted::new().fail(Fault::CutOff))).await.unwrap_err();
    assert!(error.code() == "cut_off" && error.to_string().contains("`#[extract(long)]`"), "{error}");
}

#[tokio::test]
async fn parts_that_disagree_block_until_a_person_decides() {
    let engine = ledgers(&model(Scripted::new(), 9)).with_part_pages(1);
    let text = ledger(3, 2).replacen('\u{c}', "\u{c}\nAccount B9", 1);
    let record = take(&engine, &text).await.unwrap();
    assert_eq!(codes(record.findings()), ["parts_disagree /account"]);
    assert!(record.findings()[0].explanation().unwrap().contains("“B9” on page 2"));
    assert!(engine.submit("a", record.revision(), "ann").await.is_err());

    let record = take(&engine, &text).await.unwrap();
    assert_eq!(codes(record.findings()), ["parts_disagree /account"]);
    let record = engine.amend("a", record.revision(), "ann", "/account", r#""A7""#).await.unwrap();
    assert!(!record.is_flagged() && !take(&engine, &text).await.unwrap().is_flagged());
}

#[tokio::test]
async fn a_value_that_no_part_states_is_a_failure() {
    let engine = ledgers(&model(Scripted::new(), 9)).with_part_pages(1);
    let error = take(&engine, &ledger(2, 2).replace("Total", "Sum")).await.unwrap_err();
    assert_eq!((error.code(), codes(error.findings())), ("wrong_shape", vec!["type /total".to_owned()]));
}

#[tokio::test]
async fn a_budget_stops_between_parts_and_the_next_run_pays_for_the_rest() {
    let model = model(Scripted::new(), 9);
    let engine = ledgers(&model).with_part_pages(1);
    let job = || [Job::new("a", || async { Ok(Input::text(ledger(5, 2))) })];
    let first = engine.batch("robot").with_concurrency(1).with_max_tokens(200).run(job(), |_, _| ()).await.unwrap();
    assert_eq!((first.is_over_budget(), first.failed(), first.usage().total_tokens()), (true, 0, 240));
    let second = engine.batch("robot").run(job(), |_, _| ()).await.unwrap();
    assert_eq!((second.clean(), second.usage().total_tokens(), model.requests().len()), (1, 360, 5));
}

#[test]
fn parts_run_side_by_side_and_survive_a_kill() {
    let stalls = Arc::new(AtomicBool::new(true));
    let is_stalling = Arc::clone(&stalls);
    let desk = Desk::new(0, move |request| {
        let text = text_of(request);
        let is_stuck = is_stalling.load(Ordering::Relaxed) && ["1-2", "7-8"].contains(&pages_in(&text).as_str());
        Reply::chat(&read(&text, 99).unwrap()).after(Duration::from_secs(if is_stuck { 600 } else { 0 }))
    });
    desk.write("in/ledger.txt", ledger(8, 3));
    let run = "run ledger in --part-pages 2 --concurrency 2 --lease 1";
    let mut killed = desk.command(run).spawn().unwrap();
    wait_until("the last part is asked for", || desk.server.count() == 4);
    killed.kill().and_then(|()| killed.wait()).unwrap();
    stalls.store(false, Ordering::Relaxed);
    desk.xtask(0, run).says("1 clean");
    assert_eq!(desk.server.count(), 6);
    desk.xtask(0, &format!("show {}", desk.id())).says("extract_part");
}

#[test]
fn eval_measures_parts_with_their_tokens_and_disagreements() {
    let desk = Desk::new(0, |request| Reply::chat(&read(&text_of(request), 99).unwrap()));
    let case = |name: &str, text: String| {
        let expected: serde_json::Value = serde_json::from_str(&read(&ledger(3, 2), 9).unwrap()).unwrap();
        serde_json::json!({"name": name, "text": text, "expected": expected})
    };
    let torn = ledger(3, 2).replacen('\u{c}', "\u{c}\nAccount B9", 1);
    desk.write("set.jsonl", format!("{}\n{}\n", case("whole", ledger(3, 2)), case("torn", torn)));
    let eval = format!("eval ledger set.jsonl --json --model chat:test --base-url {}/v1", desk.server.url());
    let live = desk.xtask(0, &format!("{eval} --part-pages 1 --save run.jsonl")).lines().remove(0);
    assert_eq!((&live["accepted"], &live["stopped_by"]["parts_disagree"]["right"]), (&1.into(), &1.into()));
    let one_call = desk.xtask(0, &format!("{eval} --limit 1")).lines().remove(0)["tokens"].as_u64().unwrap();
    assert!(one_call > 0 && live["tokens_per_accepted"] == 6 * one_call, "{live}");
    assert_eq!(desk.xtask(0, "eval ledger set.jsonl --json --replies run.jsonl").lines(), [live]);
    desk.xtask(2, &format!("{eval} --max-tokens 1")).says("budget");
    assert_eq!(desk.server.count(), 8);
}
