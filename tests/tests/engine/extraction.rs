//! One document through the model and the gates, into a record with its audit entry.

use std::sync::Arc;

use extract_core::engine::model::{self, BoxFuture, Model, ModelError, Request, Response, Scripted, Usage};
use extract_core::engine::source::Input;
use extract_core::engine::store::Sqlite;
use extract_core::engine::{Engine, ErrorKind, Status};
use extract_core::ground::DateOrder;
use extract_core::prelude::*;
use tokio::sync::Notify;

use crate::desk::{actions, codes, engine, extract, script};
use crate::documents::{Bill, LINES, Purchase, bill, reply, wrong_total};

#[tokio::test]
async fn a_record_keeps_its_value_source_locations_and_evidence() {
    let response = Response::new(format!(" {}\n", reply(1))).with_body(r#"{"id":"r1"}"#).with_usage(Usage::new(7, 3));
    let engine = engine(&Scripted::new().respond(response));
    let record = extract(&engine).await.unwrap();
    assert_eq!(engine.record("a").await.unwrap().as_ref(), Some(&record));
    assert_eq!((record.status(), record.revision(), record.version()), (Status::Extracted, 1, 1));
    assert_eq!((record.value(), record.is_flagged()), (Some(&*reply(1)), false));
    assert_eq!(engine.value(&record).unwrap().total.to_string(), "9.50");

    let source = engine.records().source(record.key()).await.unwrap().unwrap();
    let date = record.locations().into_iter().find(|location| location.path() == "/date").unwrap();
    assert_eq!(&source.text()[date.places()[0].range()], "13 April 2026");

    let [entry] = &engine.records().trail(record.key()).await.unwrap()[..] else { panic!("one entry") };
    assert_eq!((entry.actor(), entry.model(), entry.usage()), ("robot", Some("scripted"), Usage::new(7, 3)));
    assert_eq!((entry.fingerprint(), entry.fingerprint().len()), (record.fingerprint(), 16));
    let call = entry.call().unwrap();
    assert_eq!(call.schema(), Bill::schema(Dialect::Full).unwrap().as_str());
    assert_eq!((call.instructions(), call.messages()[0].text()), (&*Bill::instructions(), &*bill(1)));
    assert_eq!(call.answers()[0].response(), Some(r#"{"id":"r1"}"#));
}

#[tokio::test]
async fn a_failure_is_audited_and_leaves_any_record_as_it_was() {
    let refusal = ModelError::new(model::ErrorKind::Refused).with_body("no").with_usage(Usage::new(5, 1));
    let model = Scripted::new().fail(refusal).reply(reply(1)).reply(r#"{"number":"#).reply(" ").reply("{}");
    let engine = engine(&model);
    let error = extract(&engine).await.unwrap_err();
    assert_eq!((error.code(), error.usage().total_tokens()), ("refused", 6));
    assert_eq!(engine.record("a").await.unwrap(), None);

    let before = extract(&engine).await.unwrap();
    for code in ["cut_off", "empty", "wrong_shape"] {
        assert_eq!(extract(&engine).await.unwrap_err().code(), code);
        assert_eq!(engine.record("a").await.unwrap().as_ref(), Some(&before), "{code}");
    }
    let trail = engine.records().trail(before.key()).await.unwrap();
    let failures: Vec<_> = trail.iter().map(|entry| entry.failure()).collect();
    assert_eq!(failures, [Some("refused"), None, Some("cut_off"), Some("empty"), Some("wrong_shape")]);
    assert_eq!(trail[0].call().unwrap().answers()[0].response(), Some("no"));
    assert_eq!(trail[2].call().unwrap().answers()[0].response(), Some(r#"{"number":"#));
    assert_eq!(trail[4].findings()[0].code(), "missing_key");
    engine.submit("a", before.revision(), "ada").await.unwrap();
}

#[tokio::test]
async fn asking_again_is_off_by_default_and_bounded() {
    for (reasks, calls) in [(0, 1), (1, 2), (200, 4)] {
        let model = Scripted::new().otherwise(|_| Ok(Response::new("{}").with_usage(Usage::new(1, 1))));
        let error = extract(&engine(&model).with_reasks(reasks)).await.unwrap_err();
        assert_eq!((error.code(), model.requests().len() as u64), ("wrong_shape", calls));
        assert_eq!(error.usage().total_tokens(), 2 * calls);
    }
    let model = Scripted::new().fail(model::ErrorKind::CutOff).reply(reply(1));
    assert_eq!(extract(&engine(&model).with_reasks(3)).await.unwrap_err().code(), "cut_off");
}

#[tokio::test]
async fn asking_again_never_presses_the_model_to_make_numbers_fit() {
    let misshapen = wrong_total(1).replace("59.00", "99999").replace(r#""note":null,"#, "");
    let model = script(&[misshapen.clone(), wrong_total(1), reply(1)]);
    let engine = engine(&model).with_reasks(3);
    let record = extract(&engine).await.unwrap();
    assert_eq!(codes(record.findings()), ["adds_up /total"]);

    let [_, second] = &model.requests()[..] else { panic!("a broken rule is no reason to ask again") };
    let correction = second.messages()[2].text();
    assert_eq!(second.messages()[1].text(), misshapen);
    assert!(correction.contains("/note") && correction.contains("/total"), "{correction}");
    assert!(!correction.contains("adds_up") && !correction.contains("777"), "{correction}");
    let trail = engine.records().trail(record.key()).await.unwrap();
    assert_eq!((trail[0].call().unwrap().messages().len(), trail[0].call().unwrap().answers().len()), (3, 2));
}

#[tokio::test]
async fn a_narrowed_schema_is_sent_and_kept() {
    let model = script(&[reply(1)]).with_dialect(Dialect::OpenAi);
    let engine = engine(&model).with_narrowing();
    let record = extract(&engine).await.unwrap();
    let sent = model.requests()[0].schema().as_str().to_owned();
    assert!(sent.contains(r#""2026-04-13""#), "{sent}");
    assert_eq!(engine.records().trail(record.key()).await.unwrap()[0].call().unwrap().schema(), sent);
}

#[tokio::test]
async fn a_stated_convention_still_holds_at_submit() {
    let engine = engine(&script(&[reply(1).replace("2026-04-13", "2026-03-04")]));
    let input = Input::text(bill(1).replace("13 April 2026", "03/04/2026"));
    let record = engine.extract("a", input.map_source(|source| source.with_dates(DateOrder::Dmy)), "robot").await;
    let error = engine.submit("a", record.unwrap().revision(), "ada").await.unwrap_err();
    assert_eq!(codes(error.findings()), ["not_in_source /date"]);
}

#[tokio::test]
async fn an_image_has_no_text_to_ground_in_and_is_kept_as_sent() {
    let engine = engine(&script(&[reply(1)]).with_files());
    let record = engine.extract("a", Input::from_bytes(*b"\x89PNG").unwrap(), "robot").await.unwrap();
    let unchecked = ["/number", "/date", "/lines/0/amount", "/lines/1/amount"].map(|path| format!("unchecked {path}"));
    assert_eq!(codes(record.findings()), [&unchecked[..], &["source_warning ".to_owned()]].concat());
    let trail = engine.records().trail(record.key()).await.unwrap();
    assert_eq!(trail[0].call().unwrap().messages()[0].file(), Some(("image/png", "iVBORw==")));
}

#[tokio::test]
async fn nothing_is_paid_for_what_cannot_be_recorded() {
    let (model, text) = (Scripted::new(), || Input::text("text"));
    let engine = engine(&model);
    let purchases = Engine::<Purchase>::new(engine.records().clone()).with_model(model.clone());
    let errors = [
        (purchases.extract("a", text(), "robot").await, "with_context"),
        (Engine::<Bill>::new(Sqlite::in_memory().unwrap()).extract("a", text(), "robot").await, "with_model"),
        (engine.extract("a", text(), " ").await, "actor"),
        (engine.extract("", text(), "robot").await, "1 to 1024"),
        (engine.extract(&"a".repeat(1025), text(), "robot").await, "1 to 1024"),
        (engine.extract("a", Input::text(" \n"), "robot").await, "empty"),
    ];
    for (outcome, words) in errors {
        assert!(outcome.unwrap_err().to_string().contains(words), "{words}");
    }
    assert!(model.requests().is_empty());
}

#[tokio::test]
async fn extracting_again_keeps_amendments_and_flags_disagreement() {
    let with_lines = |lines: &str| reply(1).replace(LINES, lines);
    let amended = LINES.replace("Nuts", "Hex nuts");
    let other_line_better = LINES.replace("Bolts", "M8 bolts");
    let another_row = LINES.replace(r#""Nuts","amount":5.50"#, r#""Washers","amount":60"#);
    let swapped = r#"[{"item":"Nuts","amount":5.50},{"item":"Bolts","amount":4.00}]"#;
    for (second, expected, flagged) in [
        (&*amended, amended.clone(), &[][..]),
        (LINES, amended.clone(), &["model_disagrees /lines/1/item"]),
        (&other_line_better, amended.replace("Bolts", "M8 bolts"), &["model_disagrees /lines/1/item"]),
        (swapped, amended.clone(), &["model_disagrees /lines"]),
        (&another_row, amended.clone(), &["model_disagrees /lines"]),
        ("[]", amended.clone(), &["model_disagrees /lines"]),
    ] {
        let engine = engine(&script(&[reply(1), with_lines(second).replace("null", r#""new""#)]));
        extract(&engine).await.unwrap();
        engine.amend("a", 1, "ada", "/lines/1/item", r#""Hex nuts""#).await.unwrap();
        let record = extract(&engine).await.unwrap();
        assert_eq!(record.value().unwrap(), with_lines(&expected).replace("null", r#""new""#), "{second}");
        assert_eq!(codes(record.findings()), flagged, "{second}");
        assert_eq!(record.amendment_at("/lines/1/item").unwrap().actor(), "ada");
        assert!(!record.is_blocked());
    }
}

/// A model that says when it is asked, and answers when it is told to.
#[derive(Clone, Default)]
struct Held {
    asked: Arc<Notify>,
    released: Arc<Notify>,
}

impl Model for Held {
    fn name(&self) -> &str {
        "held"
    }

    fn dialect(&self) -> Dialect {
        Dialect::Full
    }

    fn call<'a>(&'a self, _: &'a Request) -> BoxFuture<'a, Result<Response, ModelError>> {
        Box::pin(async {
            self.asked.notify_one();
            self.released.notified().await;
            Ok(Response::new(reply(1)))
        })
    }
}

#[tokio::test]
async fn an_act_during_the_call_is_never_lost() {
    for act in ["amend", "submit", "erase"] {
        let (engine, held) = (engine(&script(&[reply(1)])), Held::default());
        extract(&engine).await.unwrap();
        let slow = engine.clone().with_model(held.clone());
        let call = tokio::spawn(async move { extract(&slow).await });
        held.asked.notified().await;
        assert_eq!(extract(&engine).await.unwrap_err().kind(), ErrorKind::Busy);
        match act {
            "amend" => drop(engine.amend("a", 1, "ada", "/note", r#""paid""#).await.unwrap()),
            "submit" => drop(engine.submit("a", 1, "ada").await.unwrap()),
            _ => drop(engine.erase("a", 1, "ada").await.unwrap()),
        }
        held.released.notify_one();
        let outcome = call.await.unwrap();
        if act == "amend" {
            assert!(outcome.unwrap().value().unwrap().contains("paid"));
        } else {
            assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Conflict);
            assert_eq!(actions(&engine).await, ["extract", act]);
        }
    }
}
