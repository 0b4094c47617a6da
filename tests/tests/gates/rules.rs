//! Gate 3: the rule language's logic, and where its findings point.

use extract_core::prelude::*;
use extract_core::{Severity, Source};
use extract_examples::Invoice;

use crate::{expect, field, listed, report};

/// Declares a document with these fields and the one rule `r`, and holds each reply against its findings.
macro_rules! rule {
    ({$($fields:tt)*} ($($rule:tt)*) $($values:expr => $expected:expr),+ $(,)?) => {{
        #[derive(extract_core::Extract)]
        #[extract(document = "ruled", providers(), rule(r: $($rule)*))]
        struct Ruled { $($fields)* }
        $($crate::expect::<Ruled>(&[(&format!("{{{}}}", $values.replace('\'', "\"")), $expected)]);)+
    }};
}
pub(crate) use rule;

const RIGHT: &str = include_str!("../../../examples/samples/invoice/right.json");

#[derive(Extract)]
enum Kind {
    Sale,
    Refund,
    Other { why: String },
}

#[derive(Extract)]
struct Row {
    id: Option<String>,
    n: Option<i32>,
}

#[derive(Extract)]
struct Party {
    #[serde(rename = "Age")]
    age: Option<u8>,
}

#[test]
fn the_invoice_of_the_readme_is_judged_as_it_says() {
    expect::<Invoice>(&[
        (RIGHT, ""),
        (&RIGHT.replace("182.90", "182.91"), ""),
        (&RIGHT.replace("182.90", "182.92"), "total_adds_up /total_amount"),
        (&RIGHT.replace("59.70", "59.73"), "line_adds_up /lines/1/amount, lines_add_up /subtotal"),
        (&RIGHT.replace("153.70", "null"), "unchecked /subtotal, unchecked /total_amount"),
        (&RIGHT.replace("\"2026-04-13\"", "null"), "not_found /invoice_date"),
    ]);
}

#[test]
fn a_warning_does_not_block_and_is_skipped_over_a_null() {
    let early = Invoice::accept(RIGHT.replace("2026-05-13", "2026-04-12")).unwrap();
    let [finding] = early.report().findings() else { panic!() };
    assert_eq!((finding.gate(), finding.path(), finding.severity()), (3, "/due_date", Severity::Warning));
    assert_eq!(finding.rule(), Some("due_after_issue"));

    let open = Invoice::accept(RIGHT.replace("\"2026-05-13\"", "null")).unwrap();
    let json = r#"{"findings":[],"skipped":[{"path":"/due_date","code":"due_after_issue"}],"truncated":false}"#;
    assert_eq!(serde_json::to_string(open.report()).unwrap(), json);
}

#[test]
fn an_accepted_document_serializes_in_wire_form() {
    let invoice = Invoice::accept(RIGHT).unwrap();
    assert_eq!(serde_json::to_string(&invoice).unwrap(), RIGHT.replace([' ', '\n', '\r'], ""));
    assert_eq!(Invoice::parse(invoice.to_json()).unwrap(), invoice.into_inner());
}

#[test]
fn logic_has_three_values() {
    rule!({ a: Option<bool>, b: Option<bool> } (a && b)
        "'a': true, 'b': true" => "", "'a': true, 'b': false" => "r /b", "'a': null, 'b': false" => "r /b",
        "'a': false, 'b': null" => "r /b", "'a': null, 'b': true" => "unchecked /b", "'a': true, 'b': null" => "unchecked /b");
    rule!({ a: Option<bool>, b: Option<bool> } (a || !b)
        "'a': null, 'b': false" => "", "'a': true, 'b': null" => "", "'a': false, 'b': true" => "r /b",
        "'a': null, 'b': true" => "unchecked /b", "'a': false, 'b': null" => "unchecked /b");
    rule!({ a: Option<bool>, b: Option<u8> } (if a { b > 1 })
        "'a': false, 'b': null" => "", "'a': true, 'b': 2" => "", "'a': true, 'b': 1" => "r /b", "'a': null, 'b': 2" => "unchecked /b");
    rule!({ a: u8, b: u8 } (b == if a < 1 { 10 } else if a <= 1 { 20 } else { 30 })
        "'a': 0, 'b': 10" => "", "'a': 1, 'b': 20" => "", "'a': 2, 'b': 30" => "", "'a': 2, 'b': 20" => "r /b");
    rule!({ a: Option<u8>, b: Option<u8> } (present(a) != present(b)) "'a': 0, 'b': null" => "", "'a': null, 'b': null" => "r /b");
    rule!({ a: Option<u8> } (a >= 1, if_known) "'a': null" => "", "'a': 1" => "", "'a': 0" => "r /a");
}

#[test]
fn enums_strings_and_constants_compare() {
    const HOME: &str = "DE";
    struct Limits;
    impl Limits {
        const HOME: &str = HOME;
    }
    rule!({ k: Option<Kind> } (k != Kind::Refund) "'k': 'Sale'" => "", "'k': 'Refund'" => "r /k", "'k': null" => "unchecked /k");
    rule!({ k: Option<Kind> } (matches!(k, Kind::Sale | Kind::Other { .. }))
        "'k': 'Sale'" => "", "'k': {'Other': {'why': ''}}" => "", "'k': 'Refund'" => "r /k", "'k': null" => "unchecked /k");
    rule!({ a: Kind, b: Kind } (a == b)
        "'a': {'Other': {'why': 'x'}}, 'b': {'Other': {'why': 'x'}}" => "", "'a': {'Other': {'why': 'x'}}, 'b': {'Other': {'why': 'y'}}" => "r /b");
    rule!({ c: String } (c == Limits::HOME || matches!(c, "AT" | "2026-01-01")) "'c': 'DE'" => "", "'c': '2026-01-01'" => "", "'c': 'de'" => "r /c");
    rule!({ n: Decimal } (matches!(n, -1 | 5..7 | 10..=11)) "'n': -1.0" => "", "'n': 5" => "", "'n': 11" => "", "'n': 7" => "r /n", "'n': 4.9" => "r /n");
}

#[test]
fn dates_have_their_arithmetic() {
    rule!({ a: Date, b: Date } (days(a, b) == 2 && a >= "2024-01-01")
        "'a': '2024-02-28', 'b': '2024-03-01'" => "", "'a': '2024-03-01', 'b': '2024-02-28'" => "r /b", "'a': '2023-12-31', 'b': '2024-01-02'" => "r /b");
    rule!({ a: Date, n: Decimal, b: Date } (add_months(a, n) == b)
        "'a': '2024-01-31', 'n': 1, 'b': '2024-02-29'" => "", "'a': '2024-01-31', 'n': -2.0, 'b': '2023-11-30'" => "",
        "'a': '9999-12-01', 'n': 1, 'b': '2024-01-01'" => "arithmetic /b", "'a': '2024-01-01', 'n': 0.5, 'b': '2024-01-01'" => "arithmetic /b");
}

#[test]
fn a_rule_over_one_list_points_at_each_offending_item() {
    let rows = |rows: &[(&str, &str)]| {
        format!(
            "'rows': [{}]",
            rows.iter().map(|(id, n)| format!("{{'id': {id}, 'n': {n}}}")).collect::<Vec<_>>().join(",")
        )
    };
    let mixed = rows(&[("'a'", "1"), ("'b'", "0"), ("'a'", "null"), ("null", "-1"), ("'a'", "1")]);
    rule!({ rows: Option<Vec<Row>> } (all(rows, |r| r.n > 0))
        mixed => "r /rows/1, unchecked /rows/2, r /rows/3", "'rows': []" => "", "'rows': null" => "unchecked /rows");
    rule!({ rows: Vec<Row> } (unique(rows, |r| r.id)) mixed => "r /rows/2, unchecked /rows/3, r /rows/4");
    rule!({ rows: Vec<Row> } (unique(rows, |r| (or(r.id, ""), or(r.n, 0)))) mixed => "r /rows/4");
    rule!({ rows: Vec<Row> } (pairs(rows, |a, b| or(a.n, 0) <= or(b.n, 0))) mixed => "r /rows/1, r /rows/3");

    let long: Vec<String> = (0..200).map(|n| if n == 150 { "7.0".to_owned() } else { n.to_string() }).collect();
    rule!({ ns: Vec<Decimal> } (unique(ns, |n| n)) format!("'ns': [{}]", long.join(",")) => "r /ns/150");
}

#[test]
fn list_functions_nest_in_expressions() {
    rule!({ ns: Vec<Option<i8>> } (any(ns, |n| n < 0))
        "'ns': [null, -1]" => "", "'ns': []" => "r /ns", "'ns': [1]" => "r /ns", "'ns': [1, null]" => "unchecked /ns");
    rule!({ ns: Vec<Option<i8>> } (count(ns) < 4 && all(ns, |n| n > 0) && unique(ns, |n| n) && pairs(ns, |a, b| a <= b))
        "'ns': [1, 2]" => "", "'ns': [null, 0]" => "r /ns", "'ns': [1, 1]" => "r /ns", "'ns': [2, 1]" => "r /ns",
        "'ns': [1, 2, 3, 4]" => "r /ns", "'ns': [1, null]" => "unchecked /ns");
    rule!({ total: u8, grid: Vec<Vec<Option<u8>>> } (sum(grid, |row| sum(row, |n| n)) == total)
        "'total': 0, 'grid': []" => "", "'total': 6, 'grid': [[1, 2], [], [3]]" => "", "'total': 1, 'grid': [[1, null]]" => "unchecked /grid");
}

#[test]
fn a_finding_points_at_its_field_in_wire_names() {
    rule!({ a: u8, b: u8, c: u8 } (b < a) "'a': 0, 'b': 0, 'c': 0" => "r /b");
    rule!({ a: u8, b: u8, c: u8 } (b < a, at = c) "'a': 0, 'b': 0, 'c': 0" => "r /c");
    rule!({ p: Option<Box<Party>> } (p.age >= 18) "'p': {'Age': 18}" => "", "'p': {'Age': 17}" => "r /p", "'p': null" => "unchecked /p");
    rule!({ p: Option<Party> } (p.age >= 18, at = p.age) "'p': {'Age': 17}" => "r /p/Age");
    rule!({ #[serde(flatten)] p: Party } (p.age >= 18) "'Age': 17" => "r /Age");
}

#[test]
fn newtypes_act_as_their_value_and_have_rules_of_their_own() {
    #[derive(Extract)]
    #[extract(rule(even: round(self / 2, 0) * 2 == self, message = "expected an even number"))]
    struct Even(u8);
    #[derive(Extract)]
    #[extract(rule(rising: pairs(self, |a, b| a < b)))]
    struct Rising(Vec<Even>);
    rule!({ ns: Rising } (count(ns) == 2) "'ns': [2, 4]" => "", "'ns': [3, 2, 4]" => "even /ns/0, rising /ns/1, r /ns");
}

#[test]
fn needed_blocks_null_and_blank() {
    #[derive(Extract)]
    struct Name(String);
    field!(#[extract(needed)] Option<Name>; r#""x""# => "", "null" => "not_found /v", r#"" \t\u00a0\u200b""# => "not_found /v");
    field!(#[extract(needed)] Option<u8>; "0" => "", "null" => "not_found /v");
}

#[test]
fn grounding_fails_closed() {
    #[derive(Debug, Extract)]
    #[extract(document = "grounded")]
    struct Grounded {
        #[extract(grounded)]
        amounts: Vec<Option<Decimal>>,
    }
    let (reply, gate) = (r#"{"amounts": [9.5, null, 7]}"#, Grounded::gate(&()));
    assert_eq!(listed(&report::<Grounded>(reply)), ["unchecked /amounts/0", "unchecked /amounts/2"]);
    assert_eq!(gate.without_source().accept(reply).unwrap().report().skipped().len(), 2);
    assert_eq!(
        listed(gate.source(&Source::new("Total 9.50")).accept(reply).unwrap_err().report()),
        ["not_in_source /amounts/2"]
    );
}

#[test]
fn a_value_that_is_grounded_twice_gets_one_finding() {
    #[derive(Extract)]
    struct Amount(#[extract(grounded)] Decimal);
    #[derive(Extract)]
    struct Net(Amount);
    field!(#[extract(grounded)] Vec<Option<Net>>; "[1]" => "unchecked /v/0");
}

/// Review shows a finding beside each of these fields.
#[test]
fn a_finding_knows_the_fields_that_its_rule_read() {
    let report = report::<Invoice>(RIGHT.replace("182.90", "128.90"));
    assert_eq!(report.findings()[0].__scope(), ["/subtotal", "/vat_amount", "/total_amount"]);
}

#[test]
fn warnings_cannot_crowd_an_error_out() {
    #[derive(Extract)]
    #[extract(document = "crowded", warn(small: all(ns, |n| n > 0)), rule(last: total > 0))]
    struct Crowded {
        ns: Vec<u8>,
        total: u8,
    }
    let reply = |total: u8| format!(r#"{{"ns": [{}], "total": {total}}}"#, ["0"; 300].join(","));
    let report = report::<Crowded>(reply(0));
    assert_eq!((report.findings().len(), report.truncated(), report.findings()[0].code()), (100, true, "last"));
    assert!(Crowded::accept(reply(0)).is_err() && Crowded::accept(reply(1)).is_ok());
}

#[test]
fn a_chain_of_conditions_is_quoted_as_it_was_written() {
    #[derive(Extract)]
    #[extract(document = "chain", rule(r: if a < 1 { false } else if a < 2 { true } else { false }))]
    struct Chain {
        a: u8,
    }
    let message = "expected if a < 1 { false } else if a < 2 { true } else { false }";
    assert_eq!(report::<Chain>(r#"{"a": 0}"#).findings()[0].message(), message);
}
