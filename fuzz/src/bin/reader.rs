//! The input is a document type's name, a space, and a reply.

#![no_main]

#[path = "../../../tests/tests/agreement/types.rs"]
#[rustfmt::skip]
mod types;

use std::sync::LazyLock;

use extract_core::__private::{Json, without_bom};
use extract_core::prelude::*;
use extract_core::{Report, Source};
use verdicts::Subject;

#[derive(PartialEq, Extract)]
#[extract(document = "ledger", providers())]
#[extract(rule(balances: opening + sum(rows, |r| r.amount) == closing, within = 0.01))]
#[extract(rule(running: pairs(rows, |a, b| a.balance + b.amount == b.balance), if_known))]
#[extract(rule(distinct: unique(rows, |r| (r.date, r.amount, r.text))))]
#[extract(warn(in_period: all(rows, |r| r.date >= from && r.date < add_months(from, months))))]
#[extract(warn(mean: round(abs(closing) / count(rows), places) <= or(rate, 1) * -opening))]
#[extract(warn(recent: if matches!(months, 1..=3 | 12) { any(rows, |r| days(from, r.date) < big) } else { !present(rate) }))]
struct Ledger {
    #[extract(grounded)]
    from: Date,
    months: i64,
    places: u32,
    big: i128,
    rate: Option<f64>,
    opening: Decimal,
    rows: Vec<Row>,
    #[extract(needed)]
    closing: Option<Decimal>,
}

#[derive(PartialEq, Extract)]
#[extract(rule(priced: quantity * price - 0.5 / price == amount, within = 0.5, if_known))]
struct Row {
    date: Date,
    #[extract(grounded, needed)]
    text: Option<String>,
    quantity: u64,
    price: Option<Decimal>,
    #[extract(grounded)]
    amount: Decimal,
    balance: Option<Decimal>,
}

static SOURCE: LazyLock<Source> = LazyLock::new(|| Source::new("01/04/2026 Rent 20.00, Café -5"));
static SUBJECTS: LazyLock<Vec<Subject>> =
    LazyLock::new(|| [Subject::of::<Ledger>()].into_iter().chain(types::subjects()).collect());

/// What `types` lists its documents with.
mod verdicts {
    pub struct Subject(pub &'static str, pub fn(&[u8]));

    impl Subject {
        pub fn of<T: extract_core::Document<Context = ()> + PartialEq>() -> Subject {
            Subject(T::NAME, super::read::<T>)
        }
    }
}

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    extract_fuzz::mutate(data, size, max_size, seed, include_str!("../../donors/values.json"))
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let named = |Subject(name, read): &Subject| Some((*read, bytes.strip_prefix(name.as_bytes())?.strip_prefix(b" ")?));
    let (read, reply) = SUBJECTS.iter().find_map(named).unwrap_or((read::<Ledger>, bytes));
    read(reply);
});

fn read<T: Document<Context = ()> + PartialEq>(reply: &[u8]) {
    let gate = T::gate(&()).source(&SOURCE);
    let report = gate.accept(reply).map_or_else(|rejection| rejection.into_report(), |value| value.report().clone());
    assert_drawn(&report, reply);
    _ = T::open(reply, 1);

    let first = report.findings().first().map(|finding| (finding.gate(), finding.code()));
    let tree = serde_json::from_slice::<serde_json::Value>(without_bom(reply));
    if first != Some((1, "input_limit")) {
        assert_eq!(first == Some((1, "invalid_json")), tree.is_err(), "{report}");
    }
    match T::parse(reply) {
        Ok(value) => {
            let written = value.to_json();
            assert!(T::parse(&written).is_ok_and(|again| again == value && again.to_json() == written), "{written}");
            assert!(gate.check(&value) == report, "{report}");
        }
        Err(rejection) => assert!(matches!(first, Some((1 | 2, _))) && *rejection.report() == report),
    }

    // Keys in declaration order take the reader's fast path, and any other order its index.
    if let (Ok(mut json), false) = (Json::parse(reply), matches!(first, Some((1, _)))) {
        reverse_keys(&mut json);
        assert!(T::parse(json.to_string()).ok() == T::parse(reply).ok(), "the order of keys counts");
    }
}

fn assert_drawn(report: &Report, reply: &[u8]) {
    let shown = report.show(reply).to_string();
    assert!(report.findings().len() <= 100 && shown.matches("-->").count() >= report.findings().len());
    assert!(!shown.contains(|c: char| c.is_control() && c != '\n'), "{shown:?}");
    assert!(!format!("{report} {report:?}").contains("SECRET"), "{report:?}");
}

fn reverse_keys(json: &mut Json) {
    match json {
        Json::Array(items) => items.iter_mut().for_each(reverse_keys),
        Json::Object(members) => {
            members.reverse();
            members.iter_mut().for_each(|(_, value)| reverse_keys(value));
        }
        _ => {}
    }
}
