//! The rule language's functions over lists and strings, and its tolerances.

use extract_core::prelude::*;

use crate::{expect, listed, report};

#[derive(Extract)]
struct Row {
    amount: Option<Decimal>,
    balance: Option<Decimal>,
}

/// Declares a document with one rule over `rows` and `n`. Each case gives the rows as `amount/balance`, and then `n`.
macro_rules! over_rows {
    ([$($rule:tt)*] $($rows:literal, $n:literal => $expected:literal;)+) => {{
        #[derive(Extract)]
        #[extract(document = "rows", providers(), rule(r: $($rule)*))]
        struct Rows {
            rows: Option<Vec<Row>>,
            n: Option<Decimal>,
        }
        $(expect::<Rows>(&[(&reply($rows, $n), $expected)]);)+
    }};
}

fn reply(rows: &str, n: &str) -> String {
    let row = |row: &str| {
        let (amount, balance) = row.split_once('/').unwrap_or((row, "null"));
        format!(r#"{{"amount": {amount}, "balance": {balance}}}"#)
    };
    let list = format!("[{}]", rows.split_whitespace().map(row).collect::<Vec<_>>().join(","));
    format!(r#"{{"rows": {}, "n": {n}}}"#, if rows == "no list" { "null" } else { &list })
}

#[test]
fn first_and_last_read_one_item() {
    over_rows!([first(rows, |r| r.amount) == n]
        "1 null 3", "1" => ""; "1 2 3", "3" => "r /n"; "null 1", "1" => "unchecked /n"; "", "0" => "unchecked /n";);
    over_rows!([last(rows, |r| r.amount) == n]
        "null 3", "3" => ""; "1 2 3", "1" => "r /n"; "1 null", "1" => "unchecked /n"; "no list", "0" => "unchecked /n";);
    over_rows!([or(last(rows, |r| r.amount), 7) == n] "", "7" => "";);
}

#[test]
fn min_and_max_are_unknown_beside_a_null() {
    over_rows!([min(rows, |r| r.amount) == n]
        "2 -1.50 3", "-1.5" => ""; "2 1", "2" => "r /n"; "1 null", "1" => "unchecked /n"; "", "0" => "unchecked /n";);
    over_rows!([max(rows, |r| 6 / r.amount) == n]
        "6 2 3", "3" => ""; "6 2", "1" => "r /n"; "null 0", "1" => "arithmetic /n";);

    #[derive(Extract)]
    #[extract(document = "days", rule(r: min(days, |d| d) >= "2026-04-01" && max(names, |name| name) < "c"))]
    struct Days {
        days: Vec<Date>,
        names: Vec<String>,
    }
    expect::<Days>(&[
        (r#"{"days": ["2026-05-01", "2026-04-01"], "names": ["b", "a"]}"#, ""),
        (r#"{"days": ["2026-05-01", "2026-03-31"], "names": ["b"]}"#, "r /names"),
        (r#"{"days": ["2026-05-01"], "names": ["a", "c"]}"#, "r /names"),
    ]);
}

#[test]
fn count_takes_a_condition() {
    over_rows!([count(rows, |r| r.amount > 0) == n]
        "1 -2 3", "2" => ""; "1 -2 3", "3" => "r /n"; "", "0" => ""; "1 null", "1" => "unchecked /n";);
}

#[test]
fn running_reaches_across_rows_without_a_balance_and_points_at_the_first_break() {
    over_rows!([running(rows, n, |r| r.amount, |r| r.balance)]
        "-20 -5/75 10 1/86.00", "100" => "";
        "-20 -5/999999 10 1/86", "100" => "r /rows/1";
        "-2 -5/75 10 1/86", "100" => "r /rows/1";
        "", "100" => "";
        "1/1 null", "0" => "";
        "1/1 null 1/2", "0" => "unchecked /rows/2";
        "1/1", "null" => "unchecked /rows/0";
        "no list", "0" => "unchecked /n";
        "79228162514264337593543950335 1 0/1", "0" => "arithmetic /rows/2";);
    over_rows!([running(rows, n, |r| r.amount, |r| r.balance), within = 0.01]
        "1/1.01 1/1.99", "0" => ""; "1/1.01 1/2.02", "0" => "r /rows/1";);
    over_rows!([running(rows, 0, |r| -r.amount, |b| b.balance), if_known] "1/-1 null 1/9", "0" => "";);
    over_rows!([n < 0 || running(rows, n, |r| r.amount, |r| r.balance)]
        "1/3", "2" => ""; "1/4", "2" => "r /n"; "1/4", "-2" => "";);
}

#[test]
fn within_percent_is_a_share_of_the_right_side() {
    over_rows!([first(rows, |r| r.amount) == n, within_percent = 2]
        "102", "100" => ""; "98", "100" => ""; "-98", "-100" => ""; "0", "0" => "";
        "102.01", "100" => "r /n"; "100", "98" => "r /n"; "0.001", "0" => "r /n";
        "79228162514264337593543950000", "79228162514264337593543950335" => "";);

    #[derive(Extract)]
    #[extract(document = "weights", rule(r: net == gross && unit == "kg", within_percent = 0.5))]
    struct Weights {
        net: u8,
        gross: u8,
        unit: String,
    }
    let report = report::<Weights>(r#"{"net": 200, "gross": 201, "unit": "g"}"#);
    assert_eq!(report.findings()[0].message(), r#"expected net == gross && unit == "kg", within 0.5%"#);
}

#[test]
fn strings_have_a_start_and_an_end() {
    #[derive(Extract)]
    #[extract(document = "codes", rule(start: starts_with(code, country)), rule(end: ends_with(code, "01")))]
    struct Codes {
        country: String,
        code: Option<String>,
    }
    expect::<Codes>(&[
        (r#"{"country": "DE", "code": "DE1201"}"#, ""),
        (r#"{"country": "DE", "code": "de0112"}"#, "start /code, end /code"),
        (r#"{"country": "DE", "code": null}"#, "unchecked /code, unchecked /code"),
    ]);
}

#[test]
fn an_expression_reads_the_context() {
    struct Limits {
        most: Option<u32>,
    }
    struct Desk {
        today: Date,
        limits: Limits,
        currencies: Vec<String>,
    }
    #[derive(Extract)]
    #[extract(document = "claim", context = Desk, rule(past: date <= context().today))]
    #[extract(rule(small: amount <= context().limits.most), rule(known: any(context().currencies, |c| c == currency)))]
    #[extract(rule(plain: all(context().currencies, |c| c != "")))]
    struct Claim {
        date: Date,
        amount: Decimal,
        currency: String,
    }
    let found = |most, reply: &str| {
        let desk =
            Desk { today: jiff::civil::date(2026, 4, 13), limits: Limits { most }, currencies: vec!["EUR".into()] };
        Claim::gate(&desk).accept(reply).err().map(|rejection| listed(rejection.report()).join(", "))
    };
    let right = r#"{"date": "2026-04-13", "amount": 50, "currency": "EUR"}"#;
    assert_eq!(found(Some(50), right), None);
    assert_eq!(found(None, right).unwrap(), "unchecked /amount");
    let wrong = r#"{"date": "2026-04-14", "amount": 51, "currency": "USD"}"#;
    assert_eq!(found(Some(50), wrong).unwrap(), "past /date, small /amount, known /currency");
}

#[test]
fn the_new_words_are_free_as_names_of_fields_and_rules() {
    #[derive(Extract)]
    struct Limit {
        limit: u8,
    }
    #[derive(Extract)]
    #[extract(document = "names", rule(duplicate: first + last + min + max + count + running <= context.limit))]
    #[extract(rule(identifier: key != label && !reads, at = key), rule(running: waive == explain))]
    struct Names {
        context: Limit,
        first: u8,
        last: u8,
        min: u8,
        max: u8,
        count: u8,
        running: u8,
        key: u8,
        label: u8,
        reads: bool,
        waive: u8,
        explain: u8,
    }
    let reply = r#"{"context": {"limit": 5}, "first": 1, "last": 1, "min": 1, "max": 1, "count": 1, "running": 1,
        "key": 1, "label": 1, "reads": false, "waive": 1, "explain": 2}"#;
    expect::<Names>(&[(reply, "duplicate /running, identifier /key, running /explain")]);
    assert!(
        report::<Names>(reply).words::<Names>(reply)[0].starts_with("Limit of Context is 5, but should be at least")
    );
}
