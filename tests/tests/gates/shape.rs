//! Gate 2: keys, types and constraints.

use extract_core::Time;
use extract_core::prelude::*;
use extract_examples::invoice::Incoterm;

use crate::{expect, field, listed, report};

#[derive(Debug, Extract)]
#[serde(rename_all = "camelCase")]
#[extract(document = "bill")]
struct Bill {
    po: Option<String>,
    line_items: Vec<Item>,
}

#[derive(Debug, Extract)]
#[serde(rename_all = "camelCase")]
struct Item {
    unit_price: u32,
}

#[test]
fn every_key_is_required_and_no_other_is_allowed() {
    expect::<Bill>(&[
        (r#"{"po": null, "lineItems": []}"#, ""),
        (r#"{"lineItems": [{"unitPrice": 1}], "p\u006f": "x"}"#, ""),
        ("{}", "missing_key /po, missing_key /lineItems"),
        (r#"{"po": null}"#, "missing_key /lineItems"),
        (r#"{"po": null, "lineItems": [{"unitPrice": 1, "x": 2}]}"#, "unknown_key /lineItems/0"),
        (r#"{"p": 1, "po": null, "pop": 1, "lineItems": []}"#, "unknown_key, unknown_key"),
        (r#"{"po": null, "line_items": []}"#, "missing_key /lineItems, unknown_key"),
        (r#"{"po": "a", "po": "b", "lineItems": []}"#, "duplicate_key /po"),
        (r#"{"po": "a", "lineItems": [], "p\u006f": "a"}"#, "duplicate_key /po"),
        (r#"{"lineItems": [{"unitPrice": 900, "unitPrice": 19}], "po": null}"#, "duplicate_key /lineItems/0/unitPrice"),
        (r#"["Acme", []]"#, "type"),
        ("null", "type"),
    ]);
}

#[test]
fn one_pass_reports_every_fault() {
    expect::<Bill>(&[(
        r#"{"po": 5, "lineItems": [{"unitPrice": 1}, {"unitPrice": "two"}, {"unitPrice": -1}, [], {}], "x": {"y": []}}"#,
        "type /po, type /lineItems/1/unitPrice, range /lineItems/2/unitPrice, type /lineItems/3, \
         missing_key /lineItems/4/unitPrice, unknown_key",
    )]);
}

#[test]
fn the_list_stops_at_one_hundred() {
    for (count, truncated) in [(100, false), (101, true), (5000, true)] {
        let report = report::<Bill>(format!(r#"{{"po": null, "lineItems": [{}]}}"#, vec!["0"; count].join(",")));
        assert_eq!((report.findings().len(), report.truncated()), (100, truncated));
        assert_eq!(listed(&report)[99], "type /lineItems/99");
    }
}

#[test]
fn odd_keys_are_matched_and_escaped() {
    #[derive(Extract)]
    #[extract(document = "odd", rule(positive: slash > 0))]
    struct Odd {
        #[serde(rename = "a/b~")]
        slash: i8,
        #[serde(rename = "\\n")]
        backslash: u8,
        r#type: u8,
    }
    expect::<Odd>(&[
        (r#"{"a\/b~": 1, "\\n": 1, "type": 1}"#, ""),
        (r#"{"a/b~": "", "\\n": 1, "type": 1}"#, "type /a~1b~0"),
        (r#"{"a/b~": 0, "\\n": 1, "type": 1}"#, "positive /a~1b~0"),
        (r#"{"a/b~": 1, "\n": 1, "type": 1}"#, "missing_key /\\n, unknown_key"),
    ]);
}

#[test]
fn keys_that_differ_in_one_byte_are_told_apart() {
    #[derive(Extract)]
    #[extract(document = "keys")]
    struct Keys {
        abc: u8,
        abcdefg: u8,
        abcdefghijklmnop: u8,
        abcdefghijklmnopq: u8,
    }
    let right = r#"{"abc":1,"abcdefg":1,"abcdefghijklmnop":1,"abcdefghijklmnopq":1}"#;
    assert!(Keys::parse(right).is_ok());
    for (at, _) in right.match_indices(char::is_alphabetic) {
        assert!(Keys::parse(format!("{}z{}", &right[..at], &right[at + 1..])).is_err(), "{at}");
    }
}

#[test]
fn integers_are_whole_and_fit_their_type() {
    field!(u32; "3.0" => "", "3e0" => "", "300e-2" => "", "1e2" => "", "-0" => "", "4294967295" => "", "3.5" => "type /v", "1e-999" => "type /v",
        "4294967296" => "range /v", "-1" => "range /v", "1e999" => "range /v", r#""3""# => "type /v", "true" => "type /v", "null" => "type /v");
    field!(i8; "-128" => "", "127" => "", "-129" => "range /v", "128" => "range /v");
    field!(u64; u64::MAX => "", "18446744073709551616" => "range /v");
    field!(u128; u128::MAX => "", "340282366920938463463374607431768211456" => "range /v", "1e38" => "", "1e39" => "range /v",
        format!("{}.5", u128::MAX) => "type /v");
    field!(i128; i128::MIN => "", "170141183460469231731687303715884105728" => "range /v");
}

#[test]
fn values_are_exactly_what_was_written() {
    #[derive(Extract)]
    #[extract(document = "values")]
    struct Values {
        money: Vec<Decimal>,
        whole: Vec<i64>,
        real: Vec<f64>,
        text: Vec<String>,
    }
    let values = Values::parse(
        r#"{"money": [19.90, 99999999999999.99, 1.5e3, -0.05, 0.1234567890123456789012345678, 18446744073709551616],
            "whole": [3.0, -9223372036854775808, -7], "real": [0.1, -2e300, 5, 0.30000000000000004, 100], "text": ["", "1234567\"é\u00e9\ud83d\ude00"]}"#,
    );
    assert_eq!(
        values.unwrap().to_json(),
        r#"{"money":[19.90,99999999999999.99,1500,-0.05,0.1234567890123456789012345678,18446744073709551616],"whole":[3,-9223372036854775808,-7],"real":[0.1,-2e300,5,0.30000000000000004,100],"text":["","1234567\"éé😀"]}"#
    );
}

#[test]
fn nothing_is_coerced_or_rounded() {
    field!(Decimal; r#""2,34""# => "type /v", r#""1_9""# => "type /v", r#""19.90""# => "type /v", "1e999" => "precision /v",
        "0.12345678901234567890123456789" => "precision /v", "01" => "invalid_json", "1." => "invalid_json", "-" => "invalid_json",
        Decimal::MAX => "", format!("1.{}1", "0".repeat(40)) => "precision /v");
    field!(f64; "1e999" => "precision /v", "1e-999" => "precision /v", "0e-999" => "", "[]" => "type /v");
    field!(bool; "true" => "", "false" => "", "1" => "type /v", r#""true""# => "type /v", "truth" => "invalid_json");
    field!(Incoterm; r#""DAP""# => "", r#""Dap""# => "enum /v", r#"{"DAP": null}"# => "type /v");
    field!(Date; r#""2024-02-29""# => "", r#""2026-4-3""# => "format /v", r#""26-04-13""# => "format /v",
        r#""2025-02-31""# => "format /v", "20260413" => "type /v");
}

#[test]
fn number_constraints_see_every_digit() {
    const CEILING: Decimal = Decimal::TEN;
    field!(#[extract(range = 0..=100)] Option<Decimal>; "0" => "", "100.00" => "", "null" => "",
        "100.000000000000000001" => "range /v", "-0.01" => "range /v", "1e999" => "range /v");
    field!(#[extract(above = -1.5, range = ..CEILING)] f64; "-1.5" => "range /v", "-1.49" => "", "9.99" => "", "10" => "range /v");
    field!(#[extract(range = 1..=9)] Box<u8>; "9" => "", "0" => "range /v", "300" => "range /v");
    field!(#[extract(scale = 2)] Decimal; "1.250" => "", "1.255" => "scale /v", "1e-2" => "", "1e-3" => "scale /v");
    field!(#[extract(multiple_of = 0.05)] Decimal; "0.15" => "", "0" => "", "0.16" => "multiple_of /v", "0.015" => "multiple_of /v");
    field!(#[extract(one_of(7, 19.5))] Decimal; "7.00" => "", "19.50" => "", "19" => "enum /v");
    field!(#[extract(one_of(true))] bool; "true" => "", "false" => "enum /v");
    field!(#[extract(range = ..5, local(multiple_of = 2))] u8; "4" => "", "7" => "range /v, multiple_of /v");
}

#[test]
fn a_float_meets_its_constraints_before_and_after_rounding() {
    field!(#[extract(range = ..1)] f64; "0.9999999999999999" => "", "0.99999999999999999999" => "precision /v");
    field!(#[extract(scale = 2)] f64; "1e40" => "", "7".repeat(50) => "", format!("1{}.125", "0".repeat(40)) => "scale /v");
    field!(#[extract(multiple_of = 2)] f64; format!("2{}2", "0".repeat(40)) => "precision /v");
}

#[test]
fn strings_and_dates_have_constraints() {
    field!(#[extract(len = 2..=5)] String; r#""héllo""# => "", r#""😀😀""# => "", r#""😀""# => "length /v", r#""héllo!""# => "length /v");
    field!(#[extract(len = 3)] String; r#""abc""# => "", r#""ab""# => "length /v", r#""abcd""# => "length /v");
    field!(#[extract(len = ..3)] String; r#""ab""# => "", r#""abc""# => "length /v");
    field!(#[extract(pattern = r"^\d{4}$")] String; r#""2026""# => "", r#""٢٠٢٦""# => "pattern /v");
    field!(#[extract(pattern = "^[A-Z]{3}$")] String; r#""EUR""# => "", r#""EUR\n""# => "pattern /v");
    field!(#[extract(format = "email")] String; r#""a@b.example""# => "", r#""a""# => "format /v");
    field!(#[extract(one_of("USD", "EUR"))] String; r#""EUR""# => "", r#""eur""# => "enum /v");
    field!(#[extract(range = "2000-01-01".."2030-01-01")] Date; r#""2000-01-01""# => "", r#""2029-12-31""# => "",
        r#""1999-12-31""# => "range /v", r#""2030-01-01""# => "range /v");
}

#[test]
fn lists_have_a_length_and_distinct_items() {
    field!(#[extract(len = 1..=2, each(range = ..=9))] Vec<u8>; "[1, 2]" => "", "[]" => "length /v",
        "[1, 10, 3]" => "range /v/1, length /v", "[1,]" => "invalid_json", "[1 2]" => "invalid_json");
    field!(#[extract(each(len = 1.., each(len = 2)))] Vec<Vec<Option<String>>>; r#"[["ab", null]]"# => "",
        r#"[[], ["a"]]"# => "length /v/0, length /v/1/0");
    field!(#[extract(unique)] Vec<Option<Decimal>>; "[1, -1, 10, null]" => "", "[1.0, 2, 1]" => "unique /v", "[null, null]" => "unique /v");
    field!(#[extract(unique)] Vec<String>; r#"["a", "A"]"# => "", r#"["a", "\u0061"]"# => "unique /v");
    field!(#[extract(unique)] Vec<Vec<u8>>; "[[1, 2], [2, 1], []]" => "", "[[1, 2], [1, 2]]" => "unique /v");

    #[derive(Extract)]
    struct Pair {
        a: u8,
        b: u8,
    }
    field!(#[extract(unique)] Vec<Pair>; r#"[{"a": 1, "b": 2}, {"a": 2, "b": 1}]"# => "", r#"[{"a": 1, "b": 2}, {"b": 2, "a": 1}]"# => "unique /v");
}

#[test]
fn one_value_in_two_spellings_is_a_repeat() {
    field!(#[extract(unique)] Vec<Time>; r#"["09:30", "09:31:00"]"# => "", r#"["09:30", "09:30:00"]"# => "unique /v",
        r#"["09:30", "x", "09:30:00"]"# => "format /v/1");
    field!(#[extract(unique)] Vec<f64>; "[0.1, 0.10000000000000000001]" => "unique /v", "[4e-324, 5e-324]" => "unique /v");
    field!(#[extract(unique, from_str)] Vec<u8>; r#"["1", "01"]"# => "unique /v");
}

#[test]
fn the_constraints_of_a_field_and_its_newtype_both_hold() {
    #[derive(Extract)]
    #[extract(range = 0..=100)]
    struct Percent(Decimal);
    #[derive(Extract)]
    #[extract(len = 1.., each(scale = 0))]
    struct Shares(Vec<Percent>);
    field!(#[extract(range = 50..)] Option<Percent>; "50" => "", "49" => "range /v", "101" => "range /v");
    field!(#[extract(each(len = ..=2, each(range = 5..)))] Vec<Shares>; "[[5, 100]]" => "",
        "[[], [4, 101, 5.5]]" => "length /v/0, range /v/1/0, range /v/1/1, scale /v/1/2, length /v/1");
}

#[test]
fn check_runs_gate_two_on_a_value_built_in_rust() {
    #[derive(Extract)]
    #[extract(document = "built", max_bytes = 1)]
    struct Built {
        #[extract(len = ..=3)]
        code: String,
        weight: Option<f64>,
    }
    let check = |code: &str, weight| listed(&Built::gate(&()).check(&Built { code: code.to_owned(), weight }));
    assert!(check("abc", Some(0.1)).is_empty());
    assert_eq!(check("abcd", Some(f64::NAN)), ["length /code", "precision /weight"]);
}
