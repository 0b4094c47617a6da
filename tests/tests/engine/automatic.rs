//! Automatic submits pass over whatever a person should look at.

use extract_core::engine::model::{BoxFuture, Scripted};
use extract_core::engine::source::Input;
use extract_core::engine::store::Sqlite;
use extract_core::engine::{Again, Check, CheckError, CheckFinding, Engine, Job, Record, Status, Subject};
use extract_core::ground::DateOrder;
use extract_core::prelude::*;

use crate::desk::{actions, codes, engine, extract, script};
use crate::documents::{Bill, bill, reply, wrong_total};

/// Runs the document `a` through a batch that extracts again and submits.
async fn run<T: Document>(engine: &Engine<T>, input: Input) -> Record {
    let job = Job::new("a", move || std::future::ready(Ok(input.clone())));
    let summary =
        engine.batch("robot").with_again(Again::AllAndErased).with_submit().run([job], |_, _| ()).await.unwrap();
    let record = engine.record("a").await.unwrap().unwrap();
    assert_eq!(summary.submitted(), u64::from(record.status() == Status::Submitted));
    record
}

#[tokio::test]
async fn a_record_that_a_person_ever_touched_stays_open() {
    for act in ["amend", "patch", "waive", "reopen", "reject", "amend and erase"] {
        let engine = engine(&script(&[if act == "waive" { wrong_total(1) } else { reply(1) }, reply(1)]));
        extract(&engine).await.unwrap();
        let acted = match act {
            "patch" => engine.patch("a", 1, "ada", r#"[{"op":"replace","path":"/note","value":null}]"#).await,
            "waive" => engine.waive("a", 1, "ada", "/total", "adds_up", "as printed").await,
            "reopen" => engine.submit("a", 1, "ada").await.map(drop).and(engine.reopen("a", 2, "ada").await),
            "reject" => engine.reject("a", 1, "ada", "junk").await.and(engine.reopen("a", 2, "ada").await),
            _ => engine.amend("a", 1, "ada", "/date", r#""2026-04-13""#).await,
        };
        acted.unwrap();
        if act == "amend and erase" {
            engine.erase("a", 2, "ada").await.unwrap();
        }
        let record = run(&engine, Input::text(bill(1))).await;
        assert_eq!((record.status(), codes(record.findings())), (Status::Extracted, vec![]), "{act}");
    }
}

#[tokio::test]
async fn the_trail_tells_an_automatic_submit_from_a_persons() {
    let engine = engine(&script(&[reply(1)]));
    run(&engine, Input::text(bill(1))).await;
    engine.reopen("a", 2, "ada").await.unwrap();
    engine.submit("a", 3, "ada").await.unwrap();
    let trail = engine.records().trail(&engine.key("a")).await.unwrap();
    assert_eq!(Vec::from_iter(trail.iter().map(|entry| entry.is_automatic())), [None, Some(true), None, Some(false)]);
}

#[derive(Debug, Extract)]
#[extract(document = "card")]
struct Card {
    name: Option<String>,
    tags: Vec<String>,
}

#[tokio::test]
async fn what_nobody_should_trust_unseen_is_flagged_and_a_person_can_still_submit_it() {
    let text = || Input::text("Müller");
    for (reply, input, expected) in [
        (r#"{"name":"Müller\n\tGmbH","tags":[]}"#, text(), &[][..]),
        (r#"{"name":"Müller","tags":[]}"#, text().with_warning("a glyph has no character"), &["source_warning "]),
        (r#"{"name":null,"tags":[]}"#, text(), &["nothing_found "]),
        (r#"{"name":" ","tags":[""]}"#, text(), &["nothing_found "]),
        (r#"{"name":"M\u0000ller","tags":[]}"#, text(), &["control_character /name"]),
        (
            r#"{"name":null,"tags":["M\u0081ller","M\ufffdller"]}"#,
            text(),
            &["control_character /tags/0", "control_character /tags/1"],
        ),
    ] {
        let engine = Engine::<Card>::new(Sqlite::in_memory().unwrap()).with_model(Scripted::new().reply(reply));
        let record = run(&engine, input).await;
        assert_eq!(codes(record.findings()), expected, "{reply}");
        assert_eq!(record.status() == Status::Submitted, expected.is_empty());
        let submitted = engine.submit("a", record.revision(), "ada").await.unwrap();
        assert_eq!(codes(submitted.record().findings()), expected, "the findings are stored");
    }
}

#[derive(Debug, Extract)]
#[extract(document = "spend", context = Budget, warn(small: cents <= context().cents))]
struct Spend {
    cents: u32,
}

struct Budget {
    cents: u32,
}

#[tokio::test]
async fn a_warning_that_arises_only_at_submit_stops_an_automatic_one() {
    let engine = Engine::<Spend>::new(Sqlite::in_memory().unwrap()).with_model(Scripted::new().reply(r#"{"cents":5}"#));
    let record = engine.clone().with_context(Budget { cents: 9 }, "may").extract("a", Input::text("5"), "robot").await;
    assert!(!record.unwrap().is_flagged());
    let engine = engine.with_context(Budget { cents: 1 }, "june");
    let job = Job::new("a", || async { Ok(Input::text("5")) });
    assert_eq!(engine.batch("robot").with_submit().run([job], |_, _| ()).await.unwrap().submitted(), 0);
    assert_eq!(codes(engine.record("a").await.unwrap().unwrap().findings()), ["small /cents"]);
}

#[tokio::test]
async fn a_stated_convention_holds_for_later_extractions() {
    let swapped = reply(1).replace("2026-04-13", "2026-03-04");
    let input = Input::text(bill(1).replace("13 April 2026", "03/04/2026"));
    for first in [swapped.clone(), "{}".to_owned()] {
        let engine = engine(&script(&[first, swapped.clone(), swapped.clone()]));
        drop(engine.extract("a", input.clone().map_source(|source| source.with_dates(DateOrder::Dmy)), "robot").await);
        assert_eq!(codes(run(&engine, input.clone()).await.findings()), ["not_in_source /date"]);
        let restated = input.clone().map_source(|source| source.with_dates(DateOrder::Mdy));
        assert_eq!(run(&engine, restated).await.status(), Status::Submitted);
    }
}

/// Runs a batch that submits over the document `a`, which is extracted already, and says how many it submitted.
async fn submit_stored(engine: &Engine<Bill>) -> u64 {
    let job = Job::new("a", || async { Ok(Input::text(bill(1))) });
    engine.batch("robot").with_submit().run([job], |_, _| ()).await.unwrap().submitted()
}

#[tokio::test]
async fn a_record_from_before_the_audits_is_drawn_at_an_automatic_submit_and_not_at_a_persons() {
    let [automatic, personal] = [(); 2].map(|()| engine(&script(&[reply(1)])));
    extract(&automatic).await.unwrap();
    assert_eq!(submit_stored(&automatic.clone().with_audit(1.0)).await, 0);
    let drawn = automatic.record("a").await.unwrap().unwrap();
    assert_eq!((drawn.audit().is_some(), drawn.revision()), (true, 2));

    extract(&personal).await.unwrap();
    assert!(personal.with_audit(1.0).submit("a", 1, "ada").await.unwrap().record().audit().is_none());
}

#[tokio::test]
async fn erasing_a_record_and_extracting_it_again_casts_no_second_lot() {
    // If the lot were cast again, none of 48 would be newly drawn once in a million runs.
    for _ in 0..48 {
        let engine = engine(&script(&[reply(1), reply(1)])).with_audit(0.5);
        let first = extract(&engine).await.unwrap();
        engine.erase("a", first.revision(), "ada").await.unwrap();
        assert_eq!(run(&engine, Input::text(bill(1))).await.audit().is_some(), first.audit().is_some());
    }
}

/// A person who submits the record between another act's read and its write.
struct Overtakes(Engine<Bill>);

impl Check for Overtakes {
    fn name(&self) -> &str {
        "overtakes"
    }

    fn run<'a>(&'a self, _: Subject<'a>) -> BoxFuture<'a, Result<Vec<CheckFinding>, CheckError>> {
        Box::pin(async {
            self.0.submit("a", 1, "ada").await.unwrap();
            Ok(Vec::new())
        })
    }
}

#[tokio::test]
async fn a_submit_that_a_person_overtakes_hands_nothing_on_a_second_time() {
    for is_automatic in [true, false] {
        let person = engine(&script(&[reply(1)]));
        extract(&person).await.unwrap();
        let late = person.clone().with_audit(1.0).with_check(Overtakes(person.clone()));
        if is_automatic {
            assert_eq!(submit_stored(&late).await, 0);
        } else {
            assert!(!late.submit("a", 1, "bea").await.unwrap().is_new());
        }
        assert_eq!(actions(&person).await, ["extract", "submit"]);
        assert_eq!(person.records().events(None).await.unwrap().events().len(), 1);
    }
}
