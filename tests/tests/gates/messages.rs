//! What a finding says, and what `show` draws for it.

use extract_core::prelude::*;

use crate::report;

/// Declares a document with the one field `v`, and holds each value against the message of its one finding.
macro_rules! says {
    ($(#[$attribute:meta])* $type:ty; $($value:expr => $expected:expr),+ $(,)?) => {{
        #[derive(Extract)]
        #[extract(document = "one", providers())]
        struct One {
            $(#[$attribute])*
            v: $type,
        }
        $(
            let report = crate::report::<One>(format!(r#"{{"v": {}}}"#, $value));
            assert_eq!(report.findings().iter().map(|finding| finding.message()).collect::<Vec<_>>(), [$expected]);
        )+
    }};
}

#[derive(Extract)]
enum Mark {
    Blank,
    Score(u8),
}

#[test]
fn a_wrong_kind_is_named() {
    says!(u8; "null" => "expected an integer, found null", "false" => "expected an integer, found a boolean",
        r#""1""# => "expected an integer, found a string", "[]" => "expected an integer, found a list",
        "{}" => "expected an integer, found an object");

    #[derive(Extract)]
    enum Scored {
        Score(u8),
    }
    says!(Mark; "1" => "expected a string or an object, found a number");
    says!(Scored; r#""Score""# => "expected an object, found a string");
}

#[test]
fn up_to_twelve_choices_are_listed() {
    says!(Mark; "{}" => r#"expected one of "Blank", {"Score": ...}"#);
    says!(#[extract(one_of(1))] u8; 0 => "expected 1");
    says!(#[extract(one_of(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12))] u8; 0 => "expected one of 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12");
    says!(#[extract(one_of(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))] u8;
        0 => "expected one of 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12 and 3 more");
}

#[test]
fn a_limit_is_stated() {
    says!(#[extract(len = 1..=2)] Vec<u8>; "[]" => "expected at least 1 item", "[1, 2, 3]" => "expected at most 2 items");
    says!(#[extract(above = -0.05, range = ..=1e2)] f64; -1 => "expected more than -0.05", 101 => "expected at most 100");
    says!(i8; 128 => "expected an integer from -128 to 127");
}

#[test]
fn show_underlines_a_stray_key_and_the_place_of_broken_syntax() {
    #[derive(Extract)]
    #[extract(document = "one")]
    struct One {
        v: u8,
    }
    for (reply, marks) in [
        (r#"{"v": 1, "stray": 2}"#, "|          ^^^^^^^"),
        (r#"{"v": 1, "v": 2}"#, "|          ^^^ /v"),
        (r#"{"v": 1，"w": 2}"#, "|        ^^"),
    ] {
        let shown = report::<One>(reply).show(reply).to_string();
        assert!(shown.lines().any(|line| line.trim() == marks), "{shown}");
    }
}

#[test]
fn show_gives_each_kind_of_value_that_a_rule_read() {
    #[derive(Extract)]
    #[extract(document = "kinds")]
    #[extract(rule(any_of: paid || day < "2000-01-01" || mark == Mark::Blank || ns != ns || debt > 0))]
    #[extract(rule(distinct: unique(ns, |n| (n, paid))))]
    struct Kinds {
        paid: bool,
        day: Date,
        mark: Mark,
        ns: Vec<u8>,
        debt: Decimal,
    }
    let reply = r#"{"paid": false, "day": "2026-04-13", "mark": {"Score": 1}, "ns": [7, 7], "debt": -1.50}"#;
    let shown = report::<Kinds>(reply).show(reply).to_string();
    let values: Vec<_> = shown.lines().filter_map(|line| line.trim().strip_prefix("= ")).collect();
    let expected = [
        "paid is false",
        "day is 2026-04-13",
        r#"mark is {"Score":1}"#,
        "ns is a list of 2",
        "debt is -1.50",
        "n is 7",
        "paid is false",
    ];
    assert_eq!(values, expected);
}
