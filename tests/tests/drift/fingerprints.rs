//! What a fingerprint sees and what it does not, and that format 1 stays as it is.
#![allow(dead_code)]

use std::collections::HashMap;

use extract_core::__private::lock::{fingerprint, fingerprints};
use extract_core::prelude::*;

#[path = "format_1/types.rs"]
mod format_1;

#[test]
fn the_fingerprints_of_format_1_are_as_they_were() {
    let locked = include_str!("format_1/schemas/shipment.lock").lines().filter(|line| line.starts_with("part "));
    let parts = fingerprints(format_1::Shipment::__ROOT);
    let parts: Vec<_> = parts.iter().map(|(fingerprint, label)| format!("part {fingerprint:016x} {label}")).collect();
    assert_eq!(parts, locked.collect::<Vec<_>>());
    assert_eq!(fingerprint(format_1::Shipment::__ROOT), 0x2c0b_ab84_6d22_3daf);
}

/// Each case is the root's attributes, its fields, and any other items.
macro_rules! cases {
    ($([$($option:tt)*] { $($fields:tt)* } $(+ $item:item)*),* $(,)?) => {
        [$({
            #[derive(Extract)]
            #[extract(document = "case", $($option)*)]
            struct Case { $($fields)* }
            $($item)*
            (stringify!([$($option)*] $($fields)* $($item)*), fingerprint(Case::__ROOT))
        }),*]
    };
}

#[test]
fn every_change_gives_another_fingerprint() {
    let cases = cases![
        [] { a: u8 },
        [] { b: u8 },
        [] { a: i8 },
        [] { a: f64 },
        [] { a: Decimal },
        [] { a: Option<u8> },
        [] { a: Vec<Option<u8>> },
        [] { a: Option<Vec<u8>> },
        [] { #[doc = "A."] a: u8 },
        [] { #[extract(range = 1..)] a: u8 },
        [] { #[extract(above = 1)] a: u8 },
        [] { #[extract(local(above = 1))] a: u8 },
        [] { #[extract(grounded)] a: u8 },
        [] { #[extract(needed)] a: Option<u8> },
        [] { #[extract(len = 1..)] a: Vec<String> },
        [] { #[extract(each(len = 1..))] a: Vec<String> },
        [] { #[extract(range = "2000-01-01"..)] a: Date },
        [] { #[extract(range = "2000-01-02"..)] a: Date },
        [] { a: u8, b: u8 },
        [] { b: u8, a: u8 },
        [version = 2] { a: u8 },
        [max_bytes = 9] { a: u8 },
        [prompt = "Read."] { a: u8 },
        [rule(r: a > 1)] { a: u8 },
        [warn(r: a > 1)] { a: u8 },
        [rule(s: a > 1)] { a: u8 },
        [rule(r: a >= 1)] { a: u8 },
        [rule(r: a == 1, within = 1)] { a: u8 },
        [rule(r: a == 1, within = 2)] { a: u8 },
        [] { a: In, c: u8 } + #[derive(Extract)] struct In { b: u8 },
        [] { a: In } + #[derive(Extract)] struct In { b: u8, c: u8 },
        [] { a: In, b: In } + #[derive(Extract)] struct In { c: u8 },
        [] { a: Named, b: Named } + #[derive(Extract)] struct Named { c: u8 },
        [] { a: E } + #[derive(Extract)] enum E { X, Y },
        [] { a: E } + #[derive(Extract)] enum E { Y, X },
        [] { a: E } + #[derive(Extract)] #[serde(tag = "t")] enum E { X, Y },
    ];
    let mut seen = HashMap::new();
    for (case, fingerprint) in cases {
        assert_eq!(seen.insert(fingerprint, case), None, "{case}");
    }
}

#[test]
fn what_leaves_no_trace_on_the_wire_gives_the_same_fingerprint() {
    let cases = cases![
        [prompt = "A\nB"] { #[doc = " One two."] #[extract(len = 1.., pattern = "a")] a: String, b: In }
            + #[derive(Extract)] struct In { c: u8 },
        [prompt = "A\r\nB", providers(gemini)] {
            #[doc = " One\r"] #[doc = "   two."] #[extract(pattern = "a")] #[extract(len = 1..)] a: String,
            #[serde(rename = "b")] renamed: Box<Other>,
        }
            + #[derive(Extract)] struct Other { c: u8, #[serde(skip)] d: u8 },
    ];
    assert_eq!(cases[0].1, cases[1].1);
    let cases = cases![
        [rule(r: matches!(a, Term::Fob))] { a: Term } + #[derive(Extract)] enum Term { Fob, Dap },
        [rule(r: matches!(a, Incoterm::Fob))] { a: Incoterm } + #[derive(Extract)] enum Incoterm { Fob, Dap },
    ];
    assert_eq!(cases[0].1, cases[1].1);
}
