//! What the gates say with a source, without one, and with one that has no text.

use extract_core::prelude::*;
use extract_core::{Report, Source};

#[derive(Debug, Extract)]
#[extract(document = "delivery")]
struct Delivery {
    #[extract(grounded)]
    date: Option<Date>,
    #[extract(grounded)]
    parcels: Vec<String>,
    note: Option<String>,
}

const REPLY: &str = r#"{"date": "2025-04-03", "parcels": ["SECRET-1", "SECRET-2"], "note": "not printed"}"#;

fn codes(report: &Report) -> Vec<(&str, &str)> {
    report.findings().iter().map(|finding| (finding.path(), finding.code())).collect()
}

#[test]
fn only_grounded_values_must_be_printed() {
    let source = Source::new("03/04/2025 SECRET-1 SECRET-22");
    let rejection = Delivery::gate(&()).source(&source).accept(REPLY).unwrap_err();
    assert_eq!(codes(rejection.report()), [("/parcels/1", "not_in_source"), ("/date", "ambiguous")]);
    let shown = format!("{rejection} {rejection:?} {source:?} {:?}", Delivery::parse(REPLY).unwrap().locate(&source));
    assert!(!shown.contains("SECRET"), "{shown}");
}

#[test]
fn without_text_nothing_is_checked_and_nothing_passes() {
    let unchecked = [("/date", "unchecked"), ("/parcels/0", "unchecked"), ("/parcels/1", "unchecked")];
    assert_eq!(codes(Delivery::accept(REPLY).unwrap_err().report()), unchecked);
    for text in ["", " \u{c}\n", "\u{feff}\u{200b}"] {
        assert_eq!(
            codes(Delivery::gate(&()).source(&Source::new(text)).accept(REPLY).unwrap_err().report()),
            unchecked
        );
    }
    let accepted = Delivery::gate(&()).without_source().accept(REPLY).unwrap();
    assert_eq!(accepted.report().skipped().len(), 3);
    assert!(Delivery::accept(r#"{"date": null, "parcels": [], "note": null}"#).is_ok());
}

#[test]
fn times_are_located_too() {
    #[derive(Extract)]
    #[extract(document = "ticket")]
    struct Ticket {
        boarding: jiff::civil::Time,
        issued: jiff::civil::DateTime,
        never: jiff::civil::DateTime,
    }
    let reply = r#"{"boarding": "21:30:00", "issued": "2025-03-14T08:05:09", "never": "2025-03-14T08:06:09"}"#;
    let source = Source::new("Date 14 Mar 2025\nTime 8:05:09\nBoarding 9:30 p.m.");
    let locations = Ticket::parse(reply).unwrap().locate(&source);
    let printed = locations.iter().map(|location| location.places().first().map(|place| &source.text()[place.range()]));
    assert_eq!(printed.collect::<Vec<_>>(), [Some("9:30 p.m"), Some("14 Mar 2025"), None]);
}
