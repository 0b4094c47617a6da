//! Asks the gates and `locate` about one value, as a user would, and holds that the two agree.

use extract_core::Source;
use extract_core::ground::Place;
use extract_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Found,
    Ambiguous,
    Missing,
}

/// The verdict, and the text of the likeliest place.
pub type Probe = fn(&Source, &str) -> (Verdict, String);

#[derive(Default, Extract)]
#[extract(document = "probe")]
pub struct Value {
    #[extract(grounded)]
    pub amount: Option<Decimal>,
    #[extract(grounded)]
    pub date: Option<Date>,
    #[extract(grounded)]
    pub text: Option<String>,
}

impl Value {
    pub fn amount(value: &str) -> Value {
        Value { amount: Some(value.parse().unwrap()), ..Value::default() }
    }

    pub fn date(value: &str) -> Value {
        Value { date: Some(value.parse().unwrap()), ..Value::default() }
    }

    pub fn text(value: &str) -> Value {
        Value { text: Some(value.to_owned()), ..Value::default() }
    }

    pub fn places(&self, source: &Source) -> Vec<Place> {
        self.locate(source).iter().flat_map(|location| location.places().to_vec()).collect()
    }

    fn probe(&self, source: &Source) -> (Verdict, String) {
        let report = Value::gate(&()).source(source).check(self);
        let verdict = match report.findings().iter().map(|finding| finding.code()).collect::<Vec<_>>()[..] {
            [] => Verdict::Found,
            ["ambiguous"] => Verdict::Ambiguous,
            ["not_in_source"] => Verdict::Missing,
            _ => panic!("{report}"),
        };
        let places = self.places(source);
        assert_eq!([report.is_accepted(), !places.is_empty()], [verdict != Verdict::Missing; 2]);
        (verdict, places.first().map_or("", |place| &source.text()[place.range()]).to_owned())
    }
}

pub fn amount(source: &Source, value: &str) -> (Verdict, String) {
    Value::amount(value).probe(source)
}

pub fn date(source: &Source, value: &str) -> (Verdict, String) {
    Value::date(value).probe(source)
}

pub fn text(source: &Source, value: &str) -> (Verdict, String) {
    Value::text(value).probe(source)
}

/// Each case is a source's text, a value, and the right verdict.
#[track_caller]
pub fn check(probe: Probe, cases: &[(&str, &str, Verdict)]) {
    let verdicts = cases.iter().map(|case| (case, probe(&Source::new(case.0), case.1).0));
    let wrong = verdicts.filter(|(case, got)| case.2 != *got).map(|(case, got)| format!("{case:?} gave {got:?}"));
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}
