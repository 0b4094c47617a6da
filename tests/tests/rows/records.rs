//! A missed row in a record: it blocks until it is inserted or waived.

use extract_core::engine::model::Scripted;
use extract_core::engine::source::Input;
use extract_core::engine::store::Sqlite;
use extract_core::engine::{Engine, Record, WaiverRequest};
use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "basket")]
struct Basket {
    #[extract(complete)]
    lines: Vec<Line>,
}

#[derive(Extract)]
struct Line {
    name: String,
    amount: Decimal,
}

fn findings(record: &Record) -> Vec<String> {
    record.findings().iter().map(|it| format!("{} {} {}", it.path(), it.rule().unwrap(), it.blocks())).collect()
}

#[tokio::test]
async fn a_waiver_stays_with_its_row_while_another_row_is_inserted() {
    let model =
        Scripted::new().reply(r#"{"lines": [{"name": "Tea", "amount": 2.50}, {"name": "Bread", "amount": 3.10}]}"#);
    let engine = Engine::<Basket>::new(Sqlite::in_memory().unwrap()).with_model(model);
    let text = "Tea     2.50\nBread   3.10\nJam     4.75\nBag     0.20\nTotal  10.55";
    let record = engine.extract("a", Input::text(text), "robot").await.unwrap();
    assert_eq!(findings(&record), ["/lines/2 page 1, line 3 true", "/lines/2 page 1, line 4 true"]);
    assert_eq!(record.findings()[0].explanation(), Some("Lines lacks a row after row 2. Page 1 prints “Jam 4.75”."));

    let bag = WaiverRequest::new("/lines/2", "row_missed", "no article");
    assert!(engine.waive_finding("a", record.revision(), "ann", &bag).await.is_err());
    let record = engine.waive_finding("a", record.revision(), "ann", &bag.with_rule("page 1, line 4")).await.unwrap();
    assert_eq!(findings(&record), ["/lines/2 page 1, line 3 true", "/lines/2 page 1, line 4 false"]);
    assert!(engine.submit("a", record.revision(), "ann").await.is_err());

    let patch = r#"[{"op": "add", "path": "/lines/2", "value": {"name": "Jam", "amount": 4.75}}]"#;
    let record = engine.patch("a", record.revision(), "ann", patch).await.unwrap();
    assert_eq!(findings(&record), ["/lines/3 page 1, line 4 false"]);
    let submission = engine.submit("a", record.revision(), "ann").await.unwrap();
    assert_eq!(engine.value(submission.record()).unwrap().lines.len(), 3);
}
