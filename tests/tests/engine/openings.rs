//! What a program outside the library builds on: engines by name, checks, decoders, pages, and the three steps.

use std::error::Error as _;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

use extract_core::engine::model::{self, BoxFuture, ModelError, Scripted};
use extract_core::engine::source::{Decoder, Input, InputFile, SourceError};
use extract_core::engine::store::{Query, Sqlite, StoreError};
use extract_core::engine::{Check, CheckError, CheckFinding, DynContext, DynEngine, ErrorKind, Job, Status, Subject};
use extract_core::prelude::*;
use serde_json::{Value, json};

use crate::desk::{codes, engine, extract, script};
use crate::documents::{Bill, PURCHASE, Prices, bill, number_in, reply, wrong_total};

fn purchases(model: Scripted) -> DynEngine {
    DynEngine::new("purchase", Sqlite::in_memory().unwrap()).unwrap().with_model(model)
}

fn prices() -> DynContext {
    DynContext::new(Prices([("M8".to_owned(), 45)].into()), "may")
}

#[tokio::test]
async fn an_engine_chosen_by_name_does_every_act_in_a_spawned_task() {
    let engine = purchases(Scripted::new().reply(PURCHASE)).with_context(prices()).unwrap();
    let acts = async move {
        engine.extract("a", Input::text("M8"), "robot").await?;
        engine.patch("a", 1, "ada", r#"[{"op":"replace","path":"/cents","value":41}]"#).await?;
        engine
            .waive("a", 2, "ada", &extract_core::engine::WaiverRequest::new("/cents", "list_price", "quoted"))
            .await?;
        engine.submit("a", 3, "ada").await?;
        engine.reopen("a", 4, "ada").await?;
        engine.amend("a", 5, "ada", "/cents", "45").await?;
        engine.recheck("a", "ada").await?;
        let rejected = engine.reject("a", 6, "ada", "twice").await?;
        engine.add("b", Input::text("M8"), "ada", PURCHASE).await?;
        engine.records().copy_all(&Sqlite::in_memory().unwrap().into(), Query::new(), |_, _| ()).await?;
        engine.erase("b", 1, "ada").await.map(|_| rejected)
    };
    let line = serde_json::to_value(tokio::spawn(acts).await.unwrap().unwrap()).unwrap();
    let expected = json!(["rejected", {"sku": "M8", "cents": 45}, [], "may"]);
    assert_eq!(json!([line["status"], line["value"], line["findings"], line["context_version"]]), expected);
}

#[tokio::test]
async fn an_error_says_whose_fault_it_is_and_keeps_its_cause() {
    let store = || Sqlite::in_memory().unwrap();
    let unknown = DynEngine::new("purchse", store()).unwrap_err();
    assert!(unknown.is_callers_fault() && unknown.to_string().contains("purchase"), "{unknown}");
    let wrong_context = purchases(Scripted::new()).with_context(DynContext::new(7_u8, "")).unwrap_err();
    assert!(!wrong_context.is_callers_fault() && wrong_context.to_string().contains("not a `u8`"), "{wrong_context}");
    let no_context = purchases(Scripted::new()).extract("a", Input::text("M8"), "robot").await.unwrap_err();
    assert_eq!((no_context.kind(), no_context.is_callers_fault()), (ErrorKind::Usage, false));

    let engine = purchases(Scripted::new().fail(model::ErrorKind::Refused)).with_context(prices()).unwrap();
    let refused = engine.extract("a", Input::text("M8"), "robot").await.unwrap_err();
    assert!(!refused.is_callers_fault() && refused.source().unwrap().is::<ModelError>());
    assert_eq!(serde_json::to_value(&refused).unwrap()["error"]["code"], "refused");
    let empty = engine.extract("b", Input::text(""), "robot").await.unwrap_err();
    assert!(empty.is_callers_fault() && empty.source().unwrap().is::<SourceError>());
    let unopened = extract_core::engine::Error::from(Sqlite::open("no/such/folder.db").unwrap_err());
    assert!(!unopened.is_callers_fault() && unopened.source().unwrap().is::<StoreError>());
    assert!(unopened.source().unwrap().source().unwrap().is::<rusqlite::Error>());
}

#[tokio::test]
async fn the_three_steps_can_be_taken_one_by_one() {
    let model = script(&[wrong_total(1), "[]".to_owned()]);
    let engine = DynEngine::from(engine(&model));
    let prepared = engine.prepare(Input::text(bill(1))).unwrap();
    assert_eq!((prepared.request().messages()[0].text(), model.requests().len()), (&*bill(1), 0));
    let asked = engine.ask(prepared.clone()).await.unwrap();
    assert_eq!((asked.reply().unwrap(), engine.record("a").await.unwrap()), (&*wrong_total(1), None));
    let record = engine.keep("a", asked, "robot").await.unwrap();
    assert_eq!(codes(record.findings()), ["adds_up /total"]);

    let asked = engine.ask(prepared).await.unwrap();
    assert_eq!((asked.reply().unwrap(), asked.error().unwrap().code()), ("[]", "wrong_shape"));
    assert_eq!(engine.keep("a", asked, "robot").await.unwrap_err().code(), "wrong_shape");
    assert_eq!(engine.records().trail(record.key()).await.unwrap()[1].reply(), Some("[]"));
}

#[tokio::test]
async fn pages_give_each_matching_record_once() {
    let engine = engine(&Scripted::new().reply("{}"));
    extract(&engine).await.unwrap_err();
    for number in 0..330 {
        let value = if number % 110 == 109 { wrong_total(number) } else { reply(number) };
        engine.add(&format!("{number:03}"), Input::text(bill(number)), "ada", &value).await.unwrap();
    }
    for (query, expected) in
        [(Query::new(), 331), (Query::new().without_failed(), 330), (Query::new().with_flagged(), 3)]
    {
        let (mut ids, mut after) = (std::collections::BTreeSet::new(), None::<String>);
        loop {
            let page = engine.records().page(&query, after.as_deref()).await.unwrap();
            assert!(page.records().iter().all(|record| ids.insert(record.id().to_owned())));
            assert!(page.records().len() <= 100 && (page.next().is_none() || !page.records().is_empty()));
            let printed = serde_json::to_value(&page).unwrap();
            after = printed["next"].as_str().map(str::to_owned);
            if after.is_none() {
                break;
            }
        }
        assert_eq!(ids.len(), expected);
    }
}

/// Holds a bill's total against an order's open amount, which a test can change. It fails while that is 0.
#[derive(Default)]
struct OpenAmount(AtomicU32);

impl Check for OpenAmount {
    fn name(&self) -> &str {
        "order"
    }

    fn run<'a>(&'a self, subject: Subject<'a>) -> BoxFuture<'a, Result<Vec<CheckFinding>, CheckError>> {
        Box::pin(async move {
            let (bill, open) = (Bill::parse(subject.record().value().unwrap())?, self.0.load(SeqCst));
            if open == 0 {
                return Err("the ERP is down: SECRET".into());
            }
            let finding = CheckFinding::error("/total", "over_order", "expected no more than is open");
            let finding = finding.with_read("/number").with_explanation(format!("Only {open} is open."));
            Ok(Vec::from_iter((bill.total > open.into()).then_some(finding)))
        })
    }
}

#[tokio::test]
async fn a_check_runs_again_at_submit_and_its_findings_are_waived_like_any_other() {
    let order = Arc::new(OpenAmount(10.into()));
    let engine = engine(&script(&[reply(1)])).with_check(Arc::clone(&order));
    assert!(!extract(&engine).await.unwrap().is_flagged());
    order.0.store(9, SeqCst);
    assert_eq!(codes(engine.submit("a", 1, "ada").await.unwrap_err().findings()), ["over_order /total"]);
    let record = engine.record("a").await.unwrap().unwrap();
    assert_eq!(
        (record.findings()[0].rule(), record.findings()[0].explanation()),
        (Some("order"), Some("Only 9 is open."))
    );

    assert!(!engine.waive("a", 2, "ada", "/total", "over_order", "agreed").await.unwrap().is_blocked());
    assert!(
        engine.amend("a", 3, "ada", "/number", r#""B2X""#).await.unwrap().is_blocked(),
        "the check read the number"
    );
    engine.waive("a", 4, "ada", "/total", "over_order", "agreed").await.unwrap();
    engine.submit("a", 5, "ada").await.unwrap();
}

#[tokio::test]
async fn a_finding_stays_while_its_check_is_absent_or_fails() {
    let order = Arc::new(OpenAmount(9.into()));
    let without = engine(&script(&[reply(1), reply(1)]));
    let with = without.clone().with_check(Arc::clone(&order));
    extract(&with).await.unwrap();
    assert_eq!(codes(without.submit("a", 1, "ada").await.unwrap_err().findings()), ["over_order /total"]);
    assert_eq!(codes(extract(&without).await.unwrap().findings()), ["over_order /total"]);
    assert_eq!(codes(without.amend("a", 2, "ada", "", &reply(1)).await.unwrap().findings()), ["over_order /total"]);

    order.0.store(0, SeqCst);
    let error = with.submit("a", 3, "ada").await.unwrap_err();
    assert_eq!(codes(error.findings()), ["over_order /total", "unchecked "]);
    assert!(!format!("{error}{error:?}").contains("SECRET"));
    assert_eq!(codes(without.amend("a", 4, "ada", "/total", "9.50").await.unwrap().findings()), ["unchecked "]);
    order.0.store(10, SeqCst);
    with.submit("a", 5, "ada").await.unwrap();
}

/// A `.box` file is a JSON list of texts and of further lists. A `.rev` file is text written backwards.
#[derive(Default)]
struct Boxes {
    decoded: Mutex<Vec<String>>,
}

impl Decoder for Boxes {
    fn decode(&self, file: &InputFile) -> Result<Option<Input>, SourceError> {
        if !file.has_extension(&["rev"]) {
            return Ok(None);
        }
        self.decoded.lock().unwrap().push(file.hash().to_owned());
        Ok(Some(Input::text(String::from_utf8_lossy(file.bytes()).chars().rev().collect::<String>())))
    }

    fn unpack(&self, file: &InputFile) -> Result<Option<Vec<InputFile>>, SourceError> {
        if !file.has_extension(&["box"]) {
            return Ok(None);
        }
        let items: Vec<Value> = serde_json::from_slice(file.bytes()).map_err(|_| SourceError::unreadable("no box"))?;
        let part = |item: &Value| match item.as_str() {
            Some(text) => InputFile::from_bytes(text.chars().rev().collect::<String>()).with_name("bill.rev"),
            None => InputFile::from_bytes(item.to_string()).with_name("inner.box"),
        };
        Ok(Some(items.iter().map(part).collect()))
    }
}

#[tokio::test]
async fn a_decoder_turns_a_file_into_one_document_or_several() {
    let folder = tempfile::tempdir().unwrap();
    let deep = (0..9).fold(json!(bill(3)), |inner, _| json!([inner]));
    let files = [
        ("a.box", json!([bill(1), [bill(2)]])),
        ("empty.box", json!([])),
        ("broken.box", json!(1)),
        ("deep.box", deep),
    ];
    files.iter().for_each(|(name, content)| std::fs::write(folder.path().join(name), content.to_string()).unwrap());
    let model =
        Scripted::new().otherwise(|request| Ok(model::Response::new(reply(number_in(request.messages()[0].text())))));
    let boxes = Arc::new(Boxes::default());
    let engine = engine(&model).with_decoder(Arc::clone(&boxes));
    for (clean, skipped) in [(2, 0), (0, 2)] {
        let jobs = files.iter().map(|(name, _)| Job::file(folder.path().join(name)).with_name(*name));
        let summary = engine.batch("robot").run(jobs, |_, _| ()).await.unwrap();
        assert_eq!((summary.clean(), summary.skipped(), summary.failed()), (clean, skipped, 3));
    }
    let decoded = boxes.decoded.lock().unwrap().clone();
    let mut names = Vec::new();
    for id in &decoded {
        let record = engine.record(id).await.unwrap().unwrap();
        assert_eq!(
            (record.status(), engine.records().original(&record).await.unwrap().unwrap().hash()),
            (Status::Extracted, &**id)
        );
        names.push(record.name().unwrap().to_owned());
    }
    names.sort();
    assert_eq!(names, ["a.box/bill.rev", "a.box/inner.box/bill.rev"]);
}
