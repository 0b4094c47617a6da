//! Amending, waiving, submitting, reopening and rechecking through the library.

use extract_core::engine::model::Scripted;
use extract_core::engine::source::Input;
use extract_core::engine::store::Sqlite;
use extract_core::engine::{DynEngine, Engine, ErrorKind, Status, WaiverRequest};
use extract_core::prelude::*;

use crate::desk::{actions, codes, engine, extract, script};
use crate::documents::{Bill, LINES, PURCHASE, Payment, Prices, Purchase, reply, wrong_total};

#[tokio::test]
async fn rules_advise_at_extraction_and_decide_at_submit() {
    let engine = engine(&script(&[wrong_total(1)]));
    assert!(extract(&engine).await.unwrap().is_blocked());
    let error = engine.submit("a", 1, "ada").await.unwrap_err();
    assert_eq!((error.kind(), codes(error.findings())), (ErrorKind::Rejected, vec!["adds_up /total".to_owned()]));

    let record = engine.amend("a", 1, "ada", "/total", "9.50").await.unwrap();
    assert!(record.locations().iter().any(|location| location.path() == "/total" && location.count() == 1));
    assert!(engine.submit("a", 2, "bob").await.unwrap().is_new());
    for revision in [2, 3] {
        assert!(!engine.submit("a", revision, "bob").await.unwrap().is_new());
    }
    assert_eq!(engine.submit("a", 1, "bob").await.unwrap_err().kind(), ErrorKind::Conflict);
    for frozen in [engine.amend("a", 3, "ada", "/total", "1").await, extract(&engine).await] {
        assert_eq!(frozen.unwrap_err().kind(), ErrorKind::WrongStatus);
    }
    assert_eq!(engine.reopen("a", 3, "ada").await.unwrap().status(), Status::Extracted);
    assert_eq!(engine.reopen("a", 4, "ada").await.unwrap_err().kind(), ErrorKind::WrongStatus);
    assert_eq!(actions(&engine).await, ["extract", "submit_blocked", "amend", "submit", "reopen"]);
}

#[tokio::test]
async fn a_price_that_changes_before_submit_blocks_it() {
    let prices = |cents| Prices([("M8".to_owned(), cents)].into());
    let engine = Engine::<Purchase>::new(Sqlite::in_memory().unwrap()).with_model(Scripted::new().reply(PURCHASE));
    let (monday, tuesday) = (engine.clone().with_context(prices(40), "mon"), engine.with_context(prices(45), "tue"));
    let record = monday.extract("a", Input::text("M8 at 40"), "robot").await.unwrap();
    assert_eq!((record.is_flagged(), record.context_version()), (false, Some("mon")));

    assert_eq!(codes(tuesday.submit("a", 1, "ada").await.unwrap_err().findings()), ["list_price /cents"]);
    let record = tuesday.record("a").await.unwrap().unwrap();
    assert_eq!(
        (record.status(), record.is_blocked(), record.context_version()),
        (Status::Extracted, true, Some("tue"))
    );

    monday.submit("a", 2, "ada").await.unwrap();
    assert!(tuesday.recheck("a", "ada").await.unwrap().is_blocked());
    assert!(!tuesday.record("a").await.unwrap().unwrap().is_blocked(), "a submitted record is frozen");
}

#[tokio::test(flavor = "multi_thread")]
async fn of_two_writers_on_one_revision_one_gets_a_conflict() {
    let folder = tempfile::tempdir().unwrap();
    let connect = || Engine::<Bill>::new(Sqlite::open(folder.path().join("records.db")).unwrap());
    let (ada, bob) = (connect().with_model(script(&[reply(1)])), connect());
    extract(&ada).await.unwrap();
    for revision in 1..=20 {
        let (first, second) = (
            ada.amend("a", revision, "ada", "/note", r#""ada""#),
            bob.amend("a", revision, "bob", "/note", r#""bob""#),
        );
        let (won, lost) = match tokio::join!(first, second) {
            (Ok(won), Err(lost)) | (Err(lost), Ok(won)) => (won, lost),
            both => panic!("{both:?}"),
        };
        assert_eq!(lost.kind(), ErrorKind::Conflict);
        assert_eq!(bob.record("a").await.unwrap(), Some(won));
    }
    let (first, second) = tokio::join!(ada.submit("a", 21, "ada"), bob.submit("a", 21, "bob"));
    assert_ne!(first.unwrap().is_new(), second.unwrap().is_new());
    assert_eq!(actions(&ada).await.len(), 22);
}

#[tokio::test]
async fn an_amendment_passes_the_shape_gate_and_needs_no_grounding() {
    let engine = engine(&script(&[reply(1).replace("B1X", "B7X").replace("04-13", "04-14")]));
    let before = extract(&engine).await.unwrap();
    for (pointer, json, kind) in [
        ("/total", r#""9.50""#, ErrorKind::Rejected),
        ("/total", "99999", ErrorKind::Rejected),
        ("/date", r#""2026-02-31""#, ErrorKind::Rejected),
        ("/totl", "1", ErrorKind::Rejected),
        ("/lines/0", r#"{"item":"a","amount":1,"amount":2}"#, ErrorKind::Rejected),
        ("/lines/2/amount", "1", ErrorKind::Usage),
        ("total", "1", ErrorKind::Usage),
        ("/total", r#"1, "note": "x""#, ErrorKind::Usage),
    ] {
        assert_eq!(engine.amend("a", 1, "ada", pointer, json).await.unwrap_err().kind(), kind, "{pointer} {json}");
    }
    assert_eq!(engine.record("a").await.unwrap(), Some(before));

    let record = engine.amend("a", 1, "ada", "/number", r#""by phone""#).await.unwrap();
    assert_eq!(codes(record.findings()), ["not_in_source /date"]);
    let record = engine.amend("a", 2, "ada", "/lines/-", r#"{"amount":0.10,"item":"Tape"}"#).await.unwrap();
    assert_eq!(codes(record.findings()), ["not_in_source /date", "adds_up /total"]);
    assert!(record.value().unwrap().contains(r#"{"item":"Tape","amount":0.10}]"#));
    assert!(record.amendment_at("/lines/2/amount").is_some() && record.amendment_at("/lines/1").is_none());
}

#[tokio::test]
async fn a_waiver_lapses_for_good_when_a_value_under_its_rule_changes() {
    let engine = engine(&script(&[wrong_total(1), wrong_total(1)]));
    extract(&engine).await.unwrap();
    for (pointer, code, reason) in [("/total", "other", "why"), ("/note", "adds_up", "why"), ("/total", "adds_up", " ")]
    {
        assert_eq!(engine.waive("a", 1, "ada", pointer, code, reason).await.unwrap_err().kind(), ErrorKind::Usage);
    }
    let record = engine.waive("a", 1, "ada", "/total", "adds_up", "as printed").await.unwrap();
    assert!(record.findings()[0].is_waived() && !record.is_blocked());
    assert!(!extract(&engine).await.unwrap().is_blocked());
    for (revision, pointer, json, blocked) in [
        (3, "/note", r#""elsewhere""#, false),
        (4, "/total", "59.0", false),
        (5, "/lines/0/amount", "4.01", true),
        (6, "/lines/0/amount", "4.00", true),
    ] {
        assert_eq!(
            engine.amend("a", revision, "ada", pointer, json).await.unwrap().is_blocked(),
            blocked,
            "{revision}"
        );
    }
    engine.waive("a", 7, "ada", "/total", "adds_up", "again").await.unwrap();
    engine.submit("a", 8, "ada").await.unwrap();
}

#[tokio::test]
async fn findings_past_the_hundredth_still_block() {
    let lines = format!("[{}]", vec![r#"{"item":"a","amount":0.01}"#; 150].join(","));
    let engine = engine(&script(&[reply(1).replace(LINES, &lines)]));
    assert_eq!(extract(&engine).await.unwrap().findings().len(), 151);
    engine.amend("a", 1, "ada", "/lines", &lines).await.unwrap();
    assert_eq!(engine.submit("a", 2, "ada").await.unwrap_err().findings().len(), 151);
    engine.amend("a", 2, "ada", "/lines", &lines.replace("0.01", "0.02")).await.unwrap();
    assert_eq!(codes(engine.submit("a", 3, "ada").await.unwrap_err().findings()), ["adds_up /total"]);
}

#[derive(Debug, Extract)]
#[extract(document = "memo")]
struct First {
    pages: i32,
}

#[derive(Debug, Extract)]
#[extract(document = "memo", version = 2, rule(short: pages < 10))]
struct Second {
    #[extract(range = 0..)]
    pages: i32,
    #[extract(since = 2)]
    author: Option<String>,
}

#[derive(Debug, Extract)]
#[extract(document = "memo", version = 3)]
struct Third {
    sheets: i32,
}

#[tokio::test]
async fn records_follow_their_type_to_its_next_version() {
    let model = Scripted::new().reply(r#"{"pages":12}"#).reply(r#"{"pages":-1}"#).reply(r#"{"sheets":1}"#);
    let old = Engine::<First>::new(Sqlite::in_memory().unwrap()).with_model(model.clone());
    for id in ["a", "b"] {
        old.extract(id, Input::text("memo"), "robot").await.unwrap();
    }
    let new = Engine::<Second>::new(old.records().clone());
    let record = new.recheck("a", "ada").await.unwrap();
    assert_eq!((record.value(), record.version()), (Some(r#"{"pages":12,"author":null}"#), 2));
    assert_eq!(codes(record.findings()), ["short /pages"]);
    assert_eq!(new.recheck("a", "ada").await.unwrap(), record);
    assert_eq!(actions(&new).await, ["extract", "recheck"]);
    assert!(old.submit("a", 2, "ada").await.unwrap_err().to_string().contains("version 2"));

    assert_eq!(codes(new.submit("b", 1, "ada").await.unwrap_err().findings()), ["range /pages"]);
    assert!(new.waive("b", 2, "ada", "/pages", "range", "why").await.unwrap_err().to_string().contains("amend"));
    assert_eq!(new.amend("b", 2, "ada", "/pages", "1").await.unwrap().value(), Some(r#"{"pages":1,"author":null}"#));

    let renamed = Engine::<Third>::new(old.records().clone()).with_model(model);
    let record = renamed.extract("b", Input::text("memo"), "robot").await.unwrap();
    assert_eq!(codes(record.findings()), ["amendment_dropped /pages"]);
}

#[tokio::test]
async fn a_stored_value_is_given_in_todays_version_and_never_by_an_older_build() {
    let old = Engine::<First>::new(Sqlite::in_memory().unwrap());
    let new = Engine::<Second>::new(old.records().clone());
    let early = old.add("early", Input::text("memo"), "ada", r#"{"pages":1}"#).await.unwrap();
    let late = new.add("late", Input::text("memo"), "ada", r#"{"pages":1,"author":"Bea"}"#).await.unwrap();
    assert_eq!(DynEngine::from(new).value(&early).unwrap(), r#"{"pages":1,"author":null}"#);
    for refusal in [
        DynEngine::from(old.clone()).value(&late).unwrap_err(),
        old.recheck("late", "ada").await.unwrap_err(),
        old.submit("late", 1, "ada").await.unwrap_err(),
    ] {
        assert!(refusal.to_string().contains("the record has version 2"), "{refusal}");
    }
    assert_eq!(old.record("late").await.unwrap(), Some(late));
}

#[tokio::test]
async fn the_trail_says_what_was_amended_and_what_was_waived_and_why() {
    let engine = engine(&script(&[reply(1)]));
    extract(&engine).await.unwrap();
    engine.amend("a", 1, "ada", "/total", "59.00").await.unwrap();
    engine.waive("a", 2, "ada", "/total", "adds_up", "a first thought").await.unwrap();
    let record = engine.waive("a", 3, "bea", "/total", "adds_up", "as agreed").await.unwrap();
    assert_eq!(Vec::from_iter(record.waivers().iter().map(|waiver| waiver.actor())), ["bea"]);
    let trail = engine.records().trail(record.key()).await.unwrap();
    let [_, amended, _, waived] = &trail[..] else { panic!("{trail:?}") };
    assert_eq!([amended.path(), amended.previous()], ["/total", "9.50"].map(Some));
    assert_eq!(
        [waived.path(), waived.code(), waived.rule(), waived.reason()],
        ["/total", "adds_up", "adds_up", "as agreed"].map(Some)
    );
}

#[tokio::test]
async fn a_waiver_that_names_no_rule_is_for_the_one_finding_that_is_still_open() {
    let engine = Engine::<Payment>::new(Sqlite::in_memory().unwrap());
    let record = engine.add("a", Input::scan(1), "ada", r#"{"iban":"DE44"}"#).await.unwrap();
    assert_eq!(codes(record.findings()), ["unchecked /iban", "unchecked /iban", "source_warning "]);
    let request = WaiverRequest::new("/iban", "unchecked", "by phone");
    assert!(
        engine.waive_finding("a", 1, "ada", &request.clone().with_rule("known_account")).await.unwrap().is_blocked()
    );
    assert!(!engine.waive_finding("a", 2, "ada", &request).await.unwrap().is_blocked());
}
