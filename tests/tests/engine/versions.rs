//! Stored records under a later version of their type.

use extract_core::engine::model::Scripted;
use extract_core::engine::source::Input;
use extract_core::engine::store::{Sqlite, Store as _};
use extract_core::engine::{Engine, ErrorKind, Record};
use extract_core::prelude::*;
use extract_core::{MigrationError, StoredValue};

use crate::desk::{Desk, actions, read_bill};

#[derive(Debug, Extract)]
#[extract(document = "slip", rule(adds_up: sum(rows, |r| r.sum) == total))]
struct First {
    #[extract(grounded)]
    number: String,
    rows: Vec<OldRow>,
    total: Decimal,
    weight: String,
}

#[derive(Debug, Extract)]
struct OldRow {
    #[extract(grounded)]
    sum: Decimal,
}

#[derive(Debug, Extract)]
#[extract(document = "slip", version = 2, migrate(from = 1, with = weigh))]
#[extract(rule(adds_up: sum(lines, |l| l.amount) == total))]
struct Second {
    #[extract(grounded, renamed_from("number", before = 2))]
    slip_number: String,
    #[extract(renamed_from("rows", before = 2))]
    lines: Vec<Line>,
    total: Decimal,
    weight: u32,
    #[extract(since = 2)]
    note: Option<String>,
}

#[derive(Debug, Extract)]
struct Line {
    #[extract(grounded, renamed_from("sum", before = 2))]
    amount: Decimal,
}

fn weigh(value: &mut StoredValue) -> Result<(), MigrationError> {
    let weight = value.get::<String>("/weight")?.trim_end_matches(" kg").parse::<u32>();
    value.set("/weight", weight.map_err(|_| MigrationError::new("/weight", "expected a weight in kg"))?)
}

const OLD: &str = r#"{"number":"X1","rows":[{"sum":4.00},{"sum":7.10}],"total":20.00,"weight":"3 kg"}"#;
const NEW: &str =
    r#"{"slip_number":"S2","lines":[{"amount":4.00},{"amount":7.10}],"total":20.00,"weight":5,"note":null}"#;

/// A record of the first version at revision 5, with two amendments and two waivers.
async fn reviewed(store: &Sqlite) -> (Engine<First>, Engine<Second>) {
    let old = Engine::<First>::new(store.clone());
    old.clone()
        .with_model(Scripted::new().reply(OLD))
        .extract("a", Input::text("Slip S1: 4.00"), "robot")
        .await
        .unwrap();
    old.amend("a", 1, "ada", "/number", r#""S2""#).await.unwrap();
    old.amend("a", 2, "ada", "/weight", r#""5 kg""#).await.unwrap();
    old.waive("a", 3, "ada", "/rows/1/sum", "not_in_source", "handwritten").await.unwrap();
    assert!(!old.waive("a", 4, "ada", "/total", "adds_up", "as printed").await.unwrap().is_flagged());
    (old, Engine::new(store.clone()))
}

fn assert_carried_along(record: &Record) {
    assert_eq!((record.value(), record.version(), record.is_blocked()), (Some(NEW), 2, false));
    assert_eq!(Vec::from_iter(record.waivers().iter().map(|waiver| waiver.path())), ["/lines/1/amount", "/total"]);
    assert_eq!(record.amendment_at("/slip_number").unwrap().actor(), "ada");
    assert!(record.locations().iter().any(|location| location.path() == "/lines/0/amount" && location.count() == 1));
}

#[tokio::test]
async fn amendments_waivers_and_locations_follow_renames_and_steps() {
    for act in ["recheck", "amend", "submit", "extract"] {
        let (_, new) = reviewed(&Sqlite::in_memory().unwrap()).await;
        assert_eq!(new.record("a").await.unwrap().unwrap().version(), 1, "reading rewrites nothing");
        let model = Scripted::new().reply(NEW.replace("S2", "S1").replace(":5,", ":3,"));
        let record = match act {
            "recheck" => new.recheck("a", "ada").await,
            "amend" => new.amend("a", 5, "bob", "/note", "null").await,
            "submit" => new.submit("a", 5, "ada").await.map(|submission| submission.record().clone()),
            _ => new.clone().with_model(model).extract("a", Input::text("Slip S1: 4.00"), "robot").await,
        };
        assert_carried_along(&record.unwrap());
        assert_carried_along(&new.record("a").await.unwrap().unwrap());
    }
}

#[tokio::test]
async fn a_submitted_record_keeps_its_bytes_and_is_read_as_todays_type() {
    let store = Sqlite::in_memory().unwrap();
    let (old, new) = reviewed(&store).await;
    let record = old.submit("a", 5, "ada").await.unwrap().record().clone();
    let stored = store.record(record.key()).await.unwrap();
    assert_eq!(new.value(&record).unwrap().to_json(), NEW);
    assert_carried_along(&new.recheck("a", "ada").await.unwrap());
    assert_eq!(store.record(record.key()).await.unwrap(), stored);
}

#[tokio::test]
async fn a_failing_step_names_the_version_and_the_path_and_touches_nothing() {
    let (old, new) = reviewed(&Sqlite::in_memory().unwrap()).await;
    let before = old.amend("a", 5, "ada", "/weight", r#""SECRET""#).await.unwrap();
    for error in [
        new.recheck("a", "ada").await.unwrap_err(),
        new.submit("a", 6, "ada").await.unwrap_err(),
        new.amend("a", 6, "ada", "/total", "1").await.unwrap_err(),
        new.waive("a", 6, "ada", "/total", "adds_up", "why").await.unwrap_err(),
        new.clone().with_model(Scripted::new()).extract("a", Input::text("S2"), "robot").await.unwrap_err(),
    ] {
        let text = error.to_string();
        assert!(
            text.contains("from version 1 to 2") && text.contains("at /weight") && !text.contains("SECRET"),
            "{text}"
        );
    }
    assert_eq!((new.record("a").await.unwrap(), actions(&new).await.len()), (Some(before), 6));
}

#[derive(Debug, Extract)]
#[extract(document = "slip", context = u32, rule(never: weight == "", waive = never))]
struct WithContext {
    weight: String,
}

#[tokio::test]
async fn a_record_of_a_later_version_is_not_waived_even_without_a_context() {
    let store = Sqlite::in_memory().unwrap();
    reviewed(&store).await.1.recheck("a", "ada").await.unwrap();
    let error = Engine::<WithContext>::new(store).waive("a", 6, "ada", "/total", "adds_up", "why").await.unwrap_err();
    assert!(error.kind() == ErrorKind::Usage && error.to_string().contains("version 2"), "{error}");
}

#[tokio::test]
async fn a_rule_that_may_never_be_waived_is_not() {
    let engine = Engine::<WithContext>::new(Sqlite::in_memory().unwrap());
    engine.clone().with_context(1, "").add("a", Input::text("x"), "ada", r#"{"weight":"1"}"#).await.unwrap();
    let error = engine.waive("a", 1, "ada", "/weight", "never", "please").await.unwrap_err();
    assert!(error.to_string().contains("`waive = never`"), "{error}");
}

#[test]
fn the_commands_say_when_they_show_a_value_of_an_earlier_version() {
    let desk = Desk::new(1, read_bill);
    desk.xtask(0, "run bill in");
    assert_eq!(desk.xtask(0, "records --json").err, "");
    extract_tests::store_files::set_member(&desk.path("records.db"), "records", "body", "$.content.version", "0");
    for command in ["records --json", "records --csv", "review", &format!("show {}", desk.id())] {
        desk.xtask(0, command).says("1 record shown as stored, in an earlier version");
    }
}
