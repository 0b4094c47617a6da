//! Gate 3's `==`, `<` and `unique` on each kind of value.

use extract_core::prelude::*;

use crate::rules::rule;

#[derive(PartialEq, PartialOrd, Extract)]
struct Price {
    amount: Decimal,
}

#[test]
fn dates_structs_and_lists_are_equal_by_value() {
    rule!({ a: Date } (a == "2026-04-13") "'a': '2026-04-13'" => "", "'a': '2026-04-14'" => "r /a");
    rule!({ a: Price, b: Price } (a == b)
        "'a': {'amount': 1}, 'b': {'amount': 1.0}" => "", "'a': {'amount': 1}, 'b': {'amount': 2}" => "r /b");
    rule!({ a: Vec<Decimal>, b: Vec<Decimal> } (a == b)
        "'a': [1, 2], 'b': [1.0, 2]" => "", "'a': [1, 2], 'b': [2, 1]" => "r /b", "'a': [1, 2], 'b': [1]" => "r /b");
}

#[test]
fn within_leaves_other_values_exact() {
    rule!({ a: String, n: u8 } (a == "x" && n == 5, within = 1) "'a': 'x', 'n': 4" => "", "'a': 'y', 'n': 5" => "r /n");
}

#[test]
fn structs_and_numbers_of_any_size_have_an_order() {
    rule!({ a: Price, b: Price } (a < b)
        "'a': {'amount': 1}, 'b': {'amount': 2}" => "", "'a': {'amount': 2}, 'b': {'amount': 2}" => "r /b");
    rule!({ a: Decimal, b: Decimal } (a < b) "'a': -7e28, 'b': 1e-28" => "", "'a': -1e-28, 'b': -7e28" => "r /b");
}

/// Past a few dozen, keys are hashed.
#[test]
fn a_long_list_finds_a_repeated_key_of_any_kind() {
    let list = |item: &str, last: &str| {
        let items: Vec<_> = (10..60).map(|n| item.replace('#', &n.to_string())).collect();
        format!("'v': [{}, {last}]", items.join(","))
    };
    rule!({ v: Vec<Date> } (unique(v, |x| x)) list("'20#-01-01'", "'2011-01-01'") => "r /v/50");
    rule!({ v: Vec<Price> } (unique(v, |x| x)) list("{'amount': #}", "{'amount': 11.0}") => "r /v/50");
    rule!({ v: Vec<Vec<Decimal>> } (unique(v, |x| x)) list("[#]", "[11.0]") => "r /v/50");
    rule!({ v: Vec<Decimal> } (unique(v, |x| (x > 30, x))) list("#", "11.0") => "r /v/50");
}
