//! `migrate`, and its order among the renames.

use extract_core::prelude::*;
use extract_core::{MigrationError, StoredValue};

use crate::{opened, refused};

#[derive(Extract)]
#[extract(document = "bill", version = 4, providers())]
#[extract(migrate(from = 3, with = name_the_currency), migrate(from = 1, with = cents_to_amounts))]
struct Bill {
    #[extract(renamed_from("rows", before = 2), renamed_from("items", before = 3))]
    lines: Vec<Line>,
    #[extract(since = 3, renamed_from("money", before = 4))]
    currency: Option<String>,
    rate: Decimal,
}

#[derive(Extract)]
struct Line {
    #[extract(renamed_from("cents", before = 2), range = 0..)]
    amount: Decimal,
}

fn cents_to_amounts(bill: &mut StoredValue) -> Result<(), MigrationError> {
    bill.each("/rows", |row| row.set("/cents", Decimal::new(row.get("/cents")?, 2)))
}

fn name_the_currency(bill: &mut StoredValue) -> Result<(), MigrationError> {
    match bill.get::<Option<String>>("/money")?.as_deref() {
        None | Some("€") => bill.set("/money", String::from("EUR")),
        Some(_) => Err(MigrationError::new("/money", "expected a sign that is known")),
    }
}

const RATE: &str = "0.1234567890123456789012345670";

#[test]
fn a_step_sees_the_data_as_its_version_wrote_it() {
    let today = format!(r#"{{"lines":[{{"amount":19.90}}],"currency":"EUR","rate":{RATE}}}"#);
    for (version, members) in [
        (1, r#""rows":[{"cents":1990}]"#),
        (2, r#""items":[{"amount":19.90}]"#),
        (3, r#""lines":[{"amount":19.90}],"money":"€""#),
        (4, r#""lines":[{"amount":19.90}],"currency":"EUR""#),
    ] {
        assert_eq!(opened::<Bill>(&format!(r#"{{{members},"rate":{RATE}}}"#), version), today);
    }
}

#[test]
fn a_failing_step_names_the_version_and_the_path_and_no_data() {
    for (version, json, finding) in [
        (
            1,
            r#"{"rows":[{"cents":1},{"cents":"SECRET"}]}"#,
            "/rows/1/cents: the step from version 1 to 2 failed: expected an",
        ),
        (1, r#"{"SECRET":[]}"#, "/rows: the step from version 1 to 2 failed: expected a list here"),
        (3, r#"{"money":"SECRET"}"#, "/money: the step from version 3 to 4 failed: expected a sign that is known"),
    ] {
        let rejection = Bill::open(json, version).err().unwrap();
        assert!(rejection.report().to_string().starts_with(&format!("error[migration] at {finding}")), "{rejection}");
        assert!(!format!("{rejection} {rejection:?}").contains("SECRET"));
    }
}

#[test]
fn what_a_step_makes_passes_gate_2() {
    assert_eq!(refused::<Bill>(r#"{"rows":[{"cents":-1}],"rate":1}"#, 1), ["range /lines/0/amount"]);
}

#[derive(Extract)]
#[extract(document = "moved", version = 3, providers())]
#[extract(migrate(from = 1, with = restructure), migrate(from = 2, with = count_in_words))]
struct Moved {
    supplier: Supplier,
    lines: Vec<Line>,
    tags: Vec<Supplier>,
    #[extract(renamed_from("number", before = 2))]
    reference: String,
    number: u8,
    size: Size,
}

#[derive(Extract)]
struct Supplier {
    name: String,
}

#[derive(Extract)]
#[serde(untagged)]
enum Size {
    Weight {
        grams: u8,
    },
    Count {
        #[extract(renamed_from("n", before = 2))]
        count: String,
    },
}

fn restructure(value: &mut StoredValue) -> Result<(), MigrationError> {
    value.move_to("/vendor", "/supplier/name")?;
    value.move_to("/line", "/lines/-")?;
    value.set("/lines/-", Line { amount: Decimal::new(50, 2) })?;
    value.each("/tags", |tag| tag.move_to("", "/name"))?;
    value.move_to("/number", "/reference")?;
    value.set("/number", 1)?;
    if value.contains("/draft") { value.remove("/draft") } else { Ok(()) }
}

fn count_in_words(value: &mut StoredValue) -> Result<(), MigrationError> {
    value.set("/size/count", value.get::<u8>("/size/count")?.to_string())
}

#[test]
fn a_step_moves_wraps_adds_and_removes() {
    let old = r#"{"vendor":"A","line":{"cents":1.0},"tags":["x"],"number":"R-1","draft":null,"size":{"n":2}}"#;
    assert_eq!(
        opened::<Moved>(old, 1),
        r#"{"supplier":{"name":"A"},"lines":[{"amount":1.0},{"amount":0.50}],"tags":[{"name":"x"}],"reference":"R-1","number":1,"size":{"count":"2"}}"#
    );
}

#[derive(Extract)]
#[extract(document = "misused", version = 2, migrate(from = 1, with = misuse))]
struct Misused {
    a: u8,
    b: Vec<u8>,
}

fn misuse(value: &mut StoredValue) -> Result<(), MigrationError> {
    for (outcome, path) in [
        (value.get::<u8>("a").map(drop), "a"),
        (value.get::<Vec<bool>>("/b").map(drop), "/b/0"),
        (value.set("/a/x", 1), "/a/x"),
        (value.set("/b/1", 1), "/b/1"),
        (value.remove("/b/00"), "/b/00"),
        (value.move_to("/c", "/d"), "/c"),
        (value.move_to("/a", "/b"), "/b"),
        (value.move_to("/b", "/a/x"), "/a/x"),
        (value.each("/a", |_| Ok(())), "/a"),
        (value.each("/b", |item| item.remove("")), "/b/0"),
    ] {
        let error = outcome.unwrap_err().to_string();
        assert!(error.starts_with(&format!("a migration failed at {path}: expected ")), "{error}");
    }
    assert_eq!(format!("{value:?}"), "StoredValue { .. }");
    Ok(())
}

#[test]
fn an_act_that_fails_says_where_and_loses_nothing() {
    assert_eq!(opened::<Misused>(r#"{"a":1,"b":[2]}"#, 1), r#"{"a":1,"b":[2]}"#);
}
