//! Gate 3's numbers: exact, checked, and never a panic.

use extract_core::prelude::*;

use crate::rules::rule;
use crate::{listed, report};

#[test]
fn a_lost_digit_is_a_finding() {
    rule!({ a: Decimal, b: Decimal } (a + b == a) "'a': 1e28, 'b': 0.1" => "arithmetic /b", "'a': 1e28, 'b': 0.000" => "", "'a': 7e28, 'b': 7e28" => "arithmetic /b");
    rule!({ a: Decimal, b: Decimal } (a * b > 0) "'a': 7e28, 'b': 7e28" => "arithmetic /b", "'a': 1e-20, 'b': 1e-20" => "arithmetic /b",
        "'a': 1.0000000000000000000000000000, 'b': 2.0000000000000000000000000000" => "",
        "'a': 0.1237940039285380274899124224, 'b': 0.9094947017729282379150390625" => "");
    rule!({ a: u128 } (a > 0) "'a': 79228162514264337593543950335" => "", "'a': 79228162514264337593543950336" => "arithmetic /a");
    rule!({ a: u8 } (1e28 + 0.1 == 1e28 || a == 0) "'a': 0" => "arithmetic /a");
}

#[test]
fn a_zero_divisor_is_a_finding_unless_it_is_guarded() {
    rule!({ a: Option<u8>, b: u8 } (or(a / b, 0) < 1, if_known) "'a': 1, 'b': 0" => "arithmetic /b", "'a': null, 'b': 0" => "");
    rule!({ a: u8, b: u8 } (b == 0 || a / b < 1) "'a': 1, 'b': 0" => "", "'a': 1, 'b': 1" => "r /b");
    rule!({ a: Option<u8>, b: u8 } (a + 1 / b > 0, if_known) "'a': null, 'b': 0" => "arithmetic /b");
}

#[test]
fn only_quotients_and_floats_round() {
    rule!({ a: u8 } (a / 3 * 3000 + 0.5 == 1000.5, within = 0.000001) "'a': 1" => "");
    rule!({ a: f64, b: f64, c: Decimal } (a + b == c) "'a': 0.1, 'b': 0.2, 'c': 0.3" => "", "'a': 1e28, 'b': 0.1, 'c': 1e28" => "",
        "'a': 1e-40, 'b': 1, 'c': 1" => "", "'a': 1e300, 'b': 0, 'c': 0" => "arithmetic /c");
}

#[test]
fn what_is_computed_from_a_quotient_still_rounds() {
    // The last `+` of each needs more than 28 digits.
    rule!({ a: u8 } (a / 8 + 1 + 1e28 > 0 && a / 3 + a / 3 + 1e20 > 0) "'a': 1" => "");
    rule!({ a: u8 } (a / 8 * 3 + 1e28 > 0 && (a / 8) * (a / 8) + 1e28 > 0) "'a': 1" => "");
    rule!({ a: u8 } (a / 3 * 2 + 1e20 > 0) "'a': 1" => "");
    rule!({ a: u8 } (a * 0.125 * 3 + 1e28 > 0) "'a': 1" => "arithmetic /a");
}

#[test]
fn round_goes_half_away_from_zero() {
    rule!({ a: Decimal, b: Decimal } (round(a, 2) == b && abs(a) == abs(-a) && abs(a) > 0)
        "'a': 0.125, 'b': 0.13" => "", "'a': -0.125, 'b': -0.13" => "", "'a': 0.1249, 'b': 0.12" => "", "'a': 0.125, 'b': 0.12" => "r /b");
}

#[test]
fn within_is_for_equality_outside_conditions() {
    rule!({ a: Decimal, b: Decimal } (a == b, within = 0.01)
        "'a': 1, 'b': 1.01" => "", "'a': 1.010, 'b': 1" => "", "'a': 1, 'b': 1.0101" => "r /b", "'a': 7e28, 'b': -7e28" => "r /b", "'a': 7e28, 'b': 1e-28" => "r /b");
    rule!({ a: Decimal, b: Decimal } (if a == 0 { b == 5 }, within = 1) "'a': 0.5, 'b': 0" => "", "'a': 0, 'b': 4" => "", "'a': 0, 'b': 3" => "r /b");
}

/// Wherever a sum, a difference or a product is accepted, it is the one that wide integers give.
#[test]
fn random_arithmetic_is_exact() {
    #[derive(Extract)]
    #[extract(document = "sums", rule(sum: a + b == s), rule(difference: a - b == d), rule(product: a * b == p))]
    struct Sums {
        a: Decimal,
        b: Decimal,
        s: Decimal,
        d: Decimal,
        p: Decimal,
    }
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..3000 {
        let mut draw = || (i128::from(random.i64(..) >> random.u32(17..63)), random.u32(..=12));
        let ((a, a_scale), (b, b_scale)) = (draw(), draw());
        let (left, right) = (a * 10_i128.pow(12 - a_scale), b * 10_i128.pow(12 - b_scale));
        let reply = |off: i128| {
            let (s, d, p, places) = (left + right + off, left - right + off, a * b + off, a_scale + b_scale);
            format!(r#"{{"a": {a}e-{a_scale}, "b": {b}e-{b_scale}, "s": {s}e-12, "d": {d}e-12, "p": {p}e-{places}}}"#)
        };
        assert!(Sums::accept(reply(0)).is_ok(), "{}", reply(0));
        assert_eq!(listed(&report::<Sums>(reply(1))), ["sum /s", "difference /d", "product /p"], "{}", reply(1));
    }
}
