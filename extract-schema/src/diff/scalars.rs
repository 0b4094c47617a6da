//! Numbers and strings that are worth trying against a branch: plain ones, and those at the edges of its checks.

use extract_core::__private::{Json, Number};

use super::branch::Branch;
use super::check::{Check, Test};
use super::graph::Graph;
use super::regex::MAX_TEXT;
use super::value::Kinds;

/// Two numbers as multiples of one power of ten, and its exponent.
fn aligned(a: Number, b: Number) -> Option<(i128, i128, i32)> {
    let (a, b) = (a.normalized(), b.normalized());
    let exponent = a.exponent.min(b.exponent);
    let scaled = |number: Number| {
        let magnitude = i128::try_from(number.digits).ok().filter(|_| !number.inexact)?;
        let magnitude = magnitude.checked_mul(10_i128.checked_pow(number.exponent.abs_diff(exponent))?)?;
        Some(if number.negative { -magnitude } else { magnitude })
    };
    Some((scaled(a)?, scaled(b)?, exponent))
}

fn number(value: i128, exponent: i32) -> Number {
    Number::new(value < 0, value.unsigned_abs(), exponent).normalized()
}

/// The multiple of `step` at or below `anchor`, and `reach` more on either side, the nearest first.
pub(super) fn multiples_around(anchor: Number, step: Number, reach: usize) -> impl Iterator<Item = Number> {
    let offsets = (0..=reach as i128).flat_map(|offset| [offset, -offset]).skip(1);
    let aligned = aligned(anchor, step);
    // A neighbour that overflows would leave a hole, which a caller might take for the end.
    let aligned = aligned.filter(|(anchor, step, _)| anchor.abs().max(*step) < i128::MAX / (reach as i128 + 3));
    offsets.filter_map(move |offset| {
        let (anchor, step, exponent) = aligned?;
        Some(number((anchor.checked_div_euclid(step)? + offset) * step, exponent))
    })
}

fn midpoint(a: Number, b: Number) -> Option<Number> {
    let (a, b, exponent) = aligned(a, b)?;
    Some(number(a.checked_add(b)?.checked_mul(5)?, exponent - 1))
}

/// A superset of the branch's values, if they are the integers of a short range.
pub(super) fn few_integers(graph: &Graph<'_>, branch: &Branch) -> Option<Vec<Json>> {
    let end = |upper: bool| {
        let ends = graph.checks(branch).filter_map(|check| match check.test {
            Test::Limit(end, limit) if end.upper == upper && limit.scale() == 0 => {
                limit.to_string().parse::<i128>().ok()
            }
            _ => None,
        });
        if upper { ends.min() } else { ends.max() }
    };
    let (least, most) = (end(false)?, end(true)?);
    let few = branch.kinds == Kinds::INTEGER && most.abs_diff(least) < 32;
    few.then(|| (least..=most).map(|value| Json::Number(value.to_string())).collect())
}

/// Candidates, of which about `want` should pass `checks`. Those near the edges of `edges` are among them.
pub(super) fn numbers<'c>(
    checks: &[&'c Check<'c>],
    edges: &[&'c Check<'c>],
    want: usize,
) -> impl Iterator<Item = Json> + use<> {
    let (mut anchors, mut steps) = (vec![Number::ZERO], Vec::new());
    for check in edges.iter().chain(checks).take(16) {
        match check.test {
            Test::Limit(_, limit) => anchors.push(limit),
            Test::MultipleOf(step) => steps.push(step),
            _ => {}
        }
    }
    let finer = steps.iter().filter_map(|step| midpoint(*step, Number::ZERO));
    let common = steps.iter().copied().reduce(|a, b| Number::new(false, a.digits.saturating_mul(b.digits), 0));
    let plain = ["1", "0.5", "0.01", "0.000001"].map(Number::parse);
    let steps: Vec<_> = steps.iter().copied().chain(plain).chain(finer).chain(common).collect();
    let between = anchors.iter().flat_map(|a| anchors.iter().filter_map(|b| midpoint(*a, *b)));
    let odd: Vec<_> = anchors.iter().copied().filter(|anchor| !anchor.inexact).chain(between).collect();
    let around =
        move |step| anchors.clone().into_iter().flat_map(move |anchor| multiples_around(anchor, step, want + 2));
    steps.into_iter().flat_map(around).chain(odd).map(|number| Json::Number(number.to_string()))
}

/// As [`numbers`], for strings.
pub(super) fn strings<'c>(
    checks: &[&'c Check<'c>],
    edges: &[&'c Check<'c>],
    want: usize,
) -> impl Iterator<Item = Json> + use<'c> {
    let (mut lengths, mut years, mut days) = (vec![1], vec![2026], Vec::new());
    let checks: Vec<_> = checks.iter().chain(edges).copied().take(16).collect();
    for check in &checks {
        match check.test {
            Test::Limit(_, limit) => {
                let limit = limit.whole().filter(|limit| *limit < MAX_TEXT as u128).unwrap_or(0) as usize;
                lengths.extend([limit, limit + 1, limit.saturating_sub(1)]);
            }
            Test::Day(_, day) => {
                days.push(day.to_owned());
                let year = day.get(..4).and_then(|year| year.parse::<usize>().ok()).unwrap_or(1);
                years.extend([year + 1, year.saturating_sub(1), year]);
            }
            _ => {}
        }
    }
    lengths.push(0);
    if !edges.is_empty() {
        lengths.extend([2, 3, 5, 12, 40]);
    }
    lengths.sort_by_key(|length| (*length == 0, *length));
    lengths.dedup();
    let round = move |choice: usize| {
        let mut texts = Vec::new();
        for check in &checks {
            match &check.test {
                Test::Format(name) => {
                    texts.extend(years.iter().filter_map(|year| formatted(name, *year, choice, 0)));
                    texts.extend(lengths.iter().filter_map(|length| formatted(name, 2026, choice, *length)));
                }
                Test::Pattern(regex) => {
                    for length in &lengths {
                        let example = regex.example(choice, *length).unwrap_or_default();
                        let padding = "a".repeat(length.saturating_sub(example.chars().count()));
                        texts.extend([format!("{example}{padding}"), format!("{padding}{example}"), example]);
                    }
                }
                _ => {}
            }
        }
        texts.extend(lengths.iter().map(|length| plain(choice, *length)));
        texts.extend(days.iter().cloned());
        super::branch::distinct(texts)
    };
    (0..want + 6).flat_map(round).map(Json::String)
}

/// Text of this length that differs for each choice, as far as it can.
fn plain(mut choice: usize, length: usize) -> String {
    const LETTERS: &[u8] = b"aA0?bcdefghijklmnopqrstuvwxyz";
    let mut next = || {
        let letter = LETTERS[choice % LETTERS.len()];
        choice /= LETTERS.len();
        char::from(letter)
    };
    (0..length).map(|_| next()).collect()
}

/// A value of the format, stretched to `length` where the format has a free part.
fn formatted(format: &str, year: usize, choice: usize, length: usize) -> Option<String> {
    let date = format!("{year:04}-{:02}-{:02}", 1 + choice / 28 % 12, 1 + choice % 28);
    let time = format!("09:{:02}:{:02}Z", choice / 60 % 60, choice % 60);
    let free = |fixed: usize| format!("{:a<1$}", format!("a{choice}"), length.saturating_sub(fixed).min(2000));
    Some(match format {
        "date" => date,
        "time" => time,
        "date-time" => format!("{date}T{time}"),
        "duration" => format!("P{}D", choice + 1),
        "email" | "idn-email" => format!("{}@b.example", free(10)),
        "hostname" | "idn-hostname" => format!("{}.example", free(8)),
        "uri" | "uri-reference" | "iri" | "iri-reference" => format!("urn:a:{}", free(6)),
        "ipv4" => format!("192.0.2.{}", choice % 256),
        "ipv6" => format!("2001:db8::{choice:x}"),
        "uuid" => format!("00000000-0000-4000-8000-{choice:012x}"),
        _ => return None,
    })
}
