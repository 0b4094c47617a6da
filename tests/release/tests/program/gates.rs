//! Each attribute and each rule passes a right value, and stops a wrong one with its code and path.

use std::process::ExitCode;

use extract_core::prelude::*;
use extract_core::{Accepted, Rejection, Source};
use release_user::attributes::{Delivery, Part};
use release_user::rules::{Ceiling, Names, Plan, Statement};

const DELIVERY: &str = r#"{"shippedOn":"2026-04-13","parcels":["DE123","DE124"],"weight":1.250,"pallets":2,"fee":4.50,"ccy":"EUR","tax":19,"scanner":"192.0.2.7","sent":"2026-04-13T08:00:00Z","loaded":"2026-04-13T09:30:00","opens":"07:30:00","billed":"2026-04","carrier":{"kind":"courier","NAME":"Swift"},"note":null}"#;
const PART: &str = r#"{"code":"M8","size":{"width":1.5,"height":2.5},"finish":"hot-dipped","origin":{"Bought":{"from":"Ada"}},"price":{"per":"Piece","amount":0.40},"stock":12,"formats":{"email":"ada@example.com","hostname":"example.org","ipv4":"192.0.2.1","ipv6":"2001:db8::1","uri":"https://example.net/","uuid":"123e4567-e89b-12d3-a456-426614174000","date":"2026-04-13","time":"09:30:00Z","date_time":"2026-04-14T10:00:00Z","duration":"P3D"},"parts":[{"code":"N8","size":{"width":0.5,"height":0.5},"finish":"none","origin":"Made","price":{"per":"Kilogram","amount":9},"stock":true,"formats":null,"parts":[]}]}"#;
const STATEMENT: &str = r#"{"kind":"Private","bank":{"name":"Quay","branch":7,"open":true},"from":"2026-04-01","to":"2026-04-30","opening":100,"rows":[{"date":"2026-04-02","amount":-20,"balance":80},{"date":"2026-04-09","amount":5,"balance":85}],"closing":85.01,"fee":null}"#;
const NAMES: &str = r#"{"context":{"limit":9},"first":1,"last":7,"key":"k","min":2,"max":3,"count":3,"label":"l","complete":[3,4],"running":5,"reads":5,"explain":true,"waive":false,"starts_with":"a","ends_with":"z","long":2,"within_percent":1}"#;

fn found<T>(verdict: Result<Accepted<T>, Rejection>) -> String {
    let report = match &verdict {
        Ok(accepted) => accepted.report(),
        Err(rejection) => rejection.report(),
    };
    let findings = report.findings().iter().map(|finding| format!("{} {}", finding.code(), finding.path()));
    findings.collect::<Vec<_>>().join(", ")
}

/// Each case replaces a text of the right reply, and names the findings that this causes.
#[track_caller]
fn holds<T: Document<Context = ()>>(right: &str, cases: &[(&str, &str, &str)]) {
    let source = Source::new("Shipped on 13 April 2026");
    let gate = T::gate(&()).source(&source);
    let accepted = gate.accept(right).unwrap_or_else(|rejection| panic!("{}", rejection.report()));
    assert_eq!(accepted.to_json(), right);
    assert_eq!(serde_json::to_string(&accepted).unwrap(), right);
    assert!(gate.check(&accepted).findings().is_empty());
    let outcome = |&(old, new, _): &(&str, &str, &str)| found(gate.accept(right.replacen(old, new, 1)));
    let expected: Vec<_> = cases.iter().map(|case| case.2).collect();
    assert_eq!(cases.iter().map(outcome).collect::<Vec<_>>(), expected);
}

#[test]
fn constraints_hold() {
    let cases = [
        (r#""2026-04-13""#, "null", "not_found /shippedOn"),
        ("2026-04-13", "2026-04-14", "not_in_source /shippedOn"),
        ("2026-04-13", "1999-04-13", "range /shippedOn"),
        (r#""DE123","DE124""#, "", "length /parcels"),
        ("DE124", "DE123", "unique /parcels"),
        ("DE124", "de124", "pattern /parcels/1"),
        ("1.250", "31", "range /weight"),
        ("1.250", "0", "range /weight"),
        ("1.250", "1.2501", "scale /weight"),
        (":2,", ":34,", "range /pallets"),
        ("4.50", "4.51", "multiple_of /fee"),
        ("EUR", "GBP", "enum /ccy"),
        (":19,", ":20,", "enum /tax"),
        ("192.0.2.7", "192.0.2", "format /scanner"),
        ("Swift", "", "length /carrier/NAME"),
    ];
    holds::<Delivery>(DELIVERY, &cases);
    assert!(Delivery::parse(DELIVERY.replace("Swift", &"x".repeat(4096))).is_err());
}

#[test]
fn wire_forms_and_formats_hold() {
    let cases = [
        ("ada@", "", "format /formats/email"),
        ("example.org", "-", "format /formats/hostname"),
        ("192.0.2.1", "1", "format /formats/ipv4"),
        ("2001:db8::1", "1", "format /formats/ipv6"),
        ("https:", " ", "format /formats/uri"),
        ("123e4567", "", "format /formats/uuid"),
        ("2026-04-13", "2026-04-31", "format /formats/date"),
        ("09:30:00Z", "9", "format /formats/time"),
        ("T10:00:00Z", "", "format /formats/date_time"),
        ("P3D", "3", "format /formats/duration"),
    ];
    holds::<Part>(PART, &cases);
}

#[test]
fn rules_hold() {
    let cases = [
        ("85.01", "85.02", "balances /closing"),
        (":85}", ":86}", "running /rows/1"),
        (":85}", ":null}", ""),
        ("2026-04-09", "2026-05-01", "in_period /rows/1"),
        (r#":5,"balance":85}],"closing":85.01"#, r#":-5,"balance":75}],"closing":75"#, "has_credit /rows"),
        ("85}]", r#"85},{"date":"2026-04-09","amount":5,"balance":90}]"#, "balances /closing, distinct /rows/2"),
        (":100", ":-100000", "balances /closing, interest /fee"),
        ("2026-04-30", "2026-05-02", "short /to"),
        ("Private", "Business", "fee_given /fee"),
        (":7", ":100", "known_branch /bank"),
        ("true", "false", "open /bank"),
        ("85.01", "-1", "balances /closing, in_credit "),
        ("null", "10", "fee_is_small "),
        ("null", "-1", "not_negative /fee"),
    ];
    holds::<Statement>(STATEMENT, &cases);
}

#[test]
fn names_of_fields_and_rules_stay_the_users() {
    let cases = [
        (r#""l""#, r#""k""#, "duplicate /label"),
        (":9", ":1", "identifier /max"),
        (r#""first":1"#, r#""first":2"#, "doubted /count"),
        (":7", ":8", "row_missed /complete"),
        (":5", ":6", "source_warning /reads"),
        ("true", "false", "nothing_found /waive"),
        (r#""z""#, r#""a""#, "key /ends_with"),
        (r#""long":2"#, r#""long":1"#, "context /within_percent"),
    ];
    holds::<Names>(NAMES, &cases);

    let plan = r#"{"budgets":[{"context":{"limit":5}},{"context":{"limit":0}},{"context":{"limit":6}}]}"#;
    assert_eq!(found(Plan::gate(&Ceiling(5)).accept(plan)), "field /budgets/1/context, state /budgets/2");
}

#[test]
fn a_document_gives_its_schemas_and_opens_older_data() {
    assert_eq!((Delivery::NAME, Delivery::VERSION), ("delivery", 2));
    assert!(Delivery::instructions().starts_with("Read the delivery note."));
    for name in ["full", "openai", "anthropic", "gemini", "llama_cpp", "basic"] {
        let schema = Delivery::schema(name.parse::<Dialect>().unwrap()).unwrap();
        assert_eq!(schema.to_value()["required"][0], "shippedOn");
    }

    let older = DELIVERY.replace(r#","note":null"#, "");
    assert!(Delivery::parse(&older).is_err());
    let delivery = Delivery::open(&older, 1).unwrap();
    let locations = delivery.locate(&Source::new("Shipped on 13 April 2026"));
    let shipped = locations.iter().find(|location| location.path() == "/shippedOn").unwrap();
    assert_eq!(shipped.places()[0].range(), 11..24);
}

#[test]
fn the_commands_run_within_the_program() {
    assert_eq!(release_user::xtask().run_from(["xtask", "list"]), ExitCode::SUCCESS);
    assert_eq!(release_user::xtask().run_from(["xtask", "schema", "no_such_type"]), ExitCode::from(2));
}
