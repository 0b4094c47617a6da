//! The stronger model, the budget of a run and the cap on attempts.

use extract_core::engine::model::{ErrorKind as Fault, ModelError, Scripted};
use extract_core::engine::source::{Input, InputFile};
use extract_core::engine::{Engine, ErrorKind, Job, Status, Summary};
use extract_tests::loopback::Reply;

use crate::desk::{Desk, actions, engine, extract, read_bill};
use crate::documents::{Bill, bill, number_in, reply, wrong_total};
use crate::post::{mixed, reading, text};

async fn run(engine: &Engine<Bill>) -> Summary {
    let job = Job::new("a", || async { Ok(Input::text(bill(1))) });
    engine.batch("robot").run([job], |_, _| ()).await.unwrap()
}

#[tokio::test]
async fn the_stronger_model_gets_the_same_request_for_failed_and_flagged_documents_only() {
    let new = Scripted::new;
    for (first, second, trail, value) in [
        (new().reply(reply(1)), new(), &["extract"][..], Some(reply(1))),
        (new().reply(wrong_total(1)), new().reply(reply(1)), &["extract", "extract"], Some(reply(1))),
        (new().reply("{}").reply("{}"), new().reply(reply(1)), &["extract_failed", "extract"], Some(reply(1))),
        (new().reply(wrong_total(1)), new().fail(Fault::Refused), &["extract", "extract_failed"], Some(wrong_total(1))),
        (new().fail(Fault::CutOff), new().fail(Fault::Refused), &["extract_failed", "extract_failed"], None),
        (new().fail(Fault::Transport), new(), &["extract_failed"], None),
    ] {
        let engine = engine(&first).with_reasks(1).with_escalation(second.clone());
        let extracted = extract(&engine).await.ok();
        assert_eq!(extracted.as_ref().and_then(|record| record.value()), value.as_deref());
        assert_eq!((actions(&engine).await, second.requests().len()), (trail.to_vec(), trail.len() - 1));
        for (asked, again) in first.requests().iter().zip(second.requests()) {
            assert_eq!((asked.schema(), asked.instructions()), (again.schema(), again.instructions()));
            assert_eq!((again.messages().len(), text(&again)), (1, text(asked)));
        }
        if value.is_some() {
            assert_eq!(run(&engine).await.skipped(), 1, "neither model is asked again");
        }
    }
}

#[tokio::test]
async fn a_later_run_escalates_what_is_flagged_unless_a_person_or_the_source_is_the_reason() {
    let (first, second) = (Scripted::new().reply(wrong_total(1)), reading(Scripted::new()));
    let plain = engine(&first);
    run(&plain).await;
    assert_eq!(run(&plain.with_escalation(second.clone())).await.clean(), 1);
    assert_eq!((first.requests().len(), second.requests().len()), (1, 1));

    let amended = engine(&Scripted::new().reply(wrong_total(1)));
    run(&amended).await;
    amended.amend("a", 1, "ada", "/note", r#""seen""#).await.unwrap();
    assert_eq!(run(&amended.with_escalation(second.clone())).await.skipped(), 1);

    let smudged = engine(&Scripted::new().reply(reply(1))).with_escalation(second.clone());
    assert!(smudged.extract("a", Input::text(bill(1)).with_warning("smudged"), "ada").await.unwrap().is_flagged());
    assert_eq!(second.requests().len(), 1);
}

#[tokio::test]
async fn attempts_are_counted_over_runs_and_models_and_an_outage_is_none() {
    let first = Scripted::new().fail(Fault::RateLimited).otherwise(|_| Err(ModelError::new(Fault::Refused)));
    let second = Scripted::new().otherwise(|_| Err(ModelError::new(Fault::CutOff)));
    let engine = engine(&first).with_escalation(second.clone()).with_max_attempts(3);
    for calls in [(1, 0), (2, 1), (3, 1), (3, 1)] {
        assert_eq!(run(&engine).await.failed(), 1);
        assert_eq!((first.requests().len(), second.requests().len()), calls);
    }
    let error = extract(&engine).await.unwrap_err();
    assert_eq!((error.kind(), error.code(), actions(&engine).await.len()), (ErrorKind::Limit, "max_attempts", 4));
    let allowed = engine.with_model(Scripted::new().reply(reply(1))).with_max_attempts(4);
    assert_eq!(run(&allowed).await.clean(), 1);
}

#[tokio::test]
async fn a_queued_file_that_always_times_out_leaves_the_queue_at_the_cap() {
    let engine = engine(&Scripted::new().otherwise(|_| Err(Fault::Transport.into()))).with_max_attempts(2);
    let queued = engine.enqueue(InputFile::from_bytes(bill(1)), "client").await.unwrap();
    for status in [Status::Queued, Status::Failed] {
        let job = Job::queued(engine.records(), &queued, |file| file.decode());
        engine.batch("worker").run([job], |_, _| ()).await.unwrap();
        assert_eq!(engine.records().get(queued.key()).await.unwrap().unwrap().status(), status);
    }
}

#[test]
fn a_budget_stops_a_run_and_the_next_goes_on() {
    let desk = Desk::new(5, read_bill);
    desk.xtask(2, "run bill in --max-tokens 200 --concurrency 1").says("2 clean, 0 flagged, 0 failed").says("budget");
    assert_eq!(desk.xtask(0, "records --status failed --json").out, "");
    desk.xtask(0, "run bill in --max-tokens 360 --concurrency 1").says("3 clean, 0 flagged, 0 failed, 2 already done");
    assert_eq!(desk.server.count(), 5);
    desk.xtask(2, "run bill in --max-tokens 0").says("--max-tokens");
}

#[test]
fn a_budget_that_ends_between_two_steps_loses_neither() {
    let desk = Desk::new(0, |request| {
        let (text, is_small) = (crate::post::text_of(request), request.json()["model"] == "test");
        let is_misread = is_small && text.starts_with("Bill B2X");
        Reply::chat(&if is_misread { wrong_total(number_in(&text)) } else { crate::post::answer(&text) })
    });
    desk.write("post.txt", mixed().replace("IBAN", "us"));
    let line = "run bill post.txt --split --escalate chat:large --max-tokens 1 --concurrency 1 --submit";
    // The sorting, the first bill, the second bill, and that again by the stronger model.
    for (calls, status) in [(1, 2), (2, 2), (3, 2), (4, 0), (4, 0)] {
        desk.xtask(status, line);
        assert_eq!(desk.server.count(), calls);
    }
    let submitted = desk.xtask(0, "records --status submitted --json").lines();
    let id = submitted[1]["id"].as_str().unwrap();
    desk.xtask(0, &format!("show {id}")).says("chat:test, 120 tokens").says("the model chat:large");
}

#[test]
fn a_server_that_is_down_uses_up_no_attempt() {
    let desk = Desk::new(1, |request| match request.index {
        0 => Reply::json(503, "{}"),
        1 => Reply::json(500, "{}"),
        _ => Reply::chat("{}"),
    });
    for (status, calls) in [(2, 1), (2, 2), (1, 3)] {
        desk.xtask(status, "run bill in --max-attempts 2 --retries 0");
        assert_eq!(desk.server.count(), calls);
    }
    desk.xtask(1, "run bill in --max-attempts 2").says("failed[max_attempts] in/0.txt");
    assert_eq!(desk.server.count(), 3);
}
