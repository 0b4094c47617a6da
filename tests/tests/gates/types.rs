//! Generics, `flatten`, `transparent`, `skip`, `from_str`, `recursive` and `since`.

use std::marker::PhantomData;
use std::net::Ipv4Addr;

use extract_core::prelude::*;

use crate::rules::rule;
use crate::{expect, field, listed};

#[test]
fn generic_instances_and_namesakes_are_distinct_types() {
    struct Euro;
    #[derive(Extract)]
    struct Money<Currency, const MOST: u8> {
        #[extract(range = ..=MOST)]
        units: u8,
        #[serde(skip)]
        currency: PhantomData<Currency>,
    }
    #[derive(Extract)]
    struct Cited<T> {
        value: T,
    }
    mod own {
        #[derive(extract_core::Extract)]
        pub struct Date {
            pub y: u16,
        }
    }
    #[derive(Extract)]
    #[extract(document = "mixed", rule(same: a.value == d.units))]
    struct Mixed {
        a: Cited<u8>,
        b: Cited<Date>,
        c: Cited<own::Date>,
        d: Money<Euro, 5>,
        e: Money<Euro, 9>,
    }
    expect::<Mixed>(&[
        (
            r#"{"a": {"value": 5}, "b": {"value": "2026-01-01"}, "c": {"value": {"y": 1}}, "d": {"units": 5}, "e": {"units": 9}}"#,
            "",
        ),
        (
            r#"{"a": {"value": ""}, "b": {"value": {"y": 1}}, "c": {"value": "2026-01-01"}, "d": {"units": 9}, "e": {"units": 9}}"#,
            "type /a/value, type /b/value, type /c/value, range /d/units",
        ),
    ]);
    assert!(!Mixed::schema(Dialect::Full).unwrap().as_str().contains("$ref"));
}

#[test]
fn flattened_keys_stand_in_the_enclosing_object() {
    #[derive(Extract)]
    #[extract(rule(named: city != ""))]
    struct Address {
        city: String,
    }
    #[derive(Extract)]
    #[serde(transparent)]
    struct Postal {
        address: Address,
        #[serde(skip, default = "seven")]
        cached: u8,
    }
    fn seven() -> u8 {
        7
    }
    #[derive(Extract)]
    #[extract(document = "party")]
    struct Party {
        name: String,
        #[serde(flatten)]
        postal: Box<Postal>,
        age: u8,
    }
    let party = Party::parse(r#"{"age": 1, "city": "Ulm", "name": "A"}"#).unwrap();
    assert_eq!((party.to_json().as_str(), party.postal.cached), (r#"{"name":"A","city":"Ulm","age":1}"#, 7));
    expect::<Party>(&[
        (r#"{"name": "A", "city": "", "age": 1}"#, "named /city"),
        (r#"{"name": "A", "postal": {}, "age": 1}"#, "missing_key /city, unknown_key"),
    ]);
}

#[test]
fn from_str_reaches_through_options_and_lists() {
    #[derive(Extract)]
    struct Host(#[extract(from_str)] Ipv4Addr);
    field!(#[extract(from_str, needed)] Option<Ipv4Addr>; r#""10.0.0.1""# => "", r#""10.0.0""# => "format /v", "1" => "type /v", "null" => "not_found /v");
    field!(#[extract(from_str, each(len = ..=2))] Vec<u32>; r#"["12"]"# => "", r#"["123", "x"]"# => "length /v/0, format /v/1");
    rule!({ a: Host, #[extract(from_str)] b: Option<Ipv4Addr> } (a != b)
        "'a': '10.0.0.1', 'b': '10.0.0.2'" => "", "'a': '10.0.0.1', 'b': '10.0.0.1'" => "r /b");
}

#[test]
fn types_may_refer_to_each_other() {
    #[derive(Extract)]
    #[extract(document = "folder")]
    struct Folder {
        entries: Vec<Entry>,
    }
    #[derive(Extract)]
    #[serde(tag = "is")]
    enum Entry {
        File {
            size: u8,
        },
        Folder {
            #[extract(recursive)]
            inner: Folder,
        },
    }
    expect::<Folder>(&[(
        r#"{"entries": [{"inner": {"entries": [{"size": 1, "is": "File"}, {"size": 256, "is": "File"}]}, "is": "Folder"}]}"#,
        "range /entries/0/inner/entries/1/size",
    )]);
}

#[test]
fn open_fills_only_the_fields_that_are_newer_than_the_data() {
    #[derive(Debug, Extract)]
    #[extract(document = "grown", version = 3)]
    struct Grown {
        #[extract(since = 2)]
        note: Option<String>,
        #[extract(since = 3, len = 1..)]
        tags: Vec<String>,
    }
    assert_eq!((Grown::NAME, Grown::VERSION), ("grown", 3));
    assert_eq!(Grown::open("{}", 1).unwrap().to_json(), r#"{"note":null,"tags":[]}"#);
    assert_eq!(Grown::open(r#"{"tags": ["a"]}"#, 1).unwrap().tags, ["a"]);
    assert_eq!(listed(Grown::open("{}", 2).unwrap_err().report()), ["missing_key /note"]);
    assert_eq!(listed(Grown::open("{}", 3).unwrap_err().report()), ["missing_key /note", "missing_key /tags"]);
    assert!(Grown::parse(r#"{"note": null}"#).is_err());
}
