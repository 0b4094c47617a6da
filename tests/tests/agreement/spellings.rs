//! What each date and time type reads, and what it writes back.

use extract_core::YearMonth;
use extract_core::prelude::*;
use jiff::Timestamp;
use jiff::civil::{DateTime, Time};

/// For each type: a text, and how it is written back or that it is refused as `format`.
macro_rules! assert_spellings {
    ($($type:ty { $($text:literal => $written:expr,)* })*) => {$({
        #[derive(Debug, Extract)]
        #[extract(document = "spelling")]
        struct One { v: $type }

        let cases: &[(&str, Option<&str>)] = &[$(($text, $written.into())),*];
        for (text, written) in cases {
            let found = One::parse(format!(r#"{{"v":"{text}"}}"#));
            let found = found.map(|one| one.to_json()).map_err(|rejection| rejection.report().findings()[0].code().to_owned());
            assert_eq!(found, written.map(|written| format!(r#"{{"v":"{written}"}}"#)).ok_or("format".into()), "{text}");
        }
    })*};
}

#[test]
fn jiff_types_read_one_spelling_and_write_it_back() {
    assert_spellings! {
        Date { "0000-02-29" => "0000-02-29", "2026-4-3" => None, "26-04-13" => None, "2025-02-31" => None, "20260413" => None, }
        Time {
            "09:30" => "09:30:00", "09:30:05.120" => "09:30:05.12", "23:59:59.000000001" => "23:59:59.000000001",
            "23:59:60" => None, "09:30:05.1234567890" => None, "09:30:00Z" => None, "24:00" => None, "9:30" => None,
        }
        DateTime {
            "2026-04-13T09:30" => "2026-04-13T09:30:00", "2026-04-13 09:30" => None, "2026-04-13" => None,
            "2026-04-13T09:30:00+02:00" => None, "2100-02-29T09:30" => None,
        }
        Timestamp {
            "2026-04-13t09:30:00+02:00" => "2026-04-13T07:30:00Z",
            "1998-12-31T15:59:60.5-08:00" => "1998-12-31T23:59:59.5Z",
            "1969-12-31T23:59:59.9999999999z" => "1969-12-31T23:59:59.999999999Z",
            "0000-01-01T00:00:00+01:00" => "0000-01-01T22:59:00+23:59",
            "9999-12-30T22:00:00Z" => "9999-12-30T22:00:00Z",
            "9999-12-30T22:00:01Z" => None, "2026-04-13T09:30:00" => None, "2026-04-13T09:30Z" => None,
            "2026-04-13T09:30:00+02:00[Europe/Berlin]" => None,
        }
        YearMonth { "0001-12" => "0001-12", "2026-13" => None, "2026-00" => None, "2026-4" => None, "2026-04-01" => None, }
    }
}

#[cfg(feature = "integrations")]
#[test]
fn types_with_an_offset_keep_it() {
    assert_spellings! {
        chrono::DateTime<chrono::FixedOffset> {
            "2026-04-13T09:30:00-00:30" => "2026-04-13T09:30:00-00:30",
            "1998-12-31T15:59:60.5-08:00" => "1998-12-31T15:59:60.5-08:00",
        }
        chrono::DateTime<chrono::Utc> {
            "1998-12-31T15:59:60-08:00" => "1998-12-31T23:59:60Z",
            "9999-12-31T23:59:59-01:00" => "9999-12-31T01:00:59-23:59",
        }
        time::OffsetDateTime {
            "2026-04-13T09:30:00-00:30" => "2026-04-13T09:30:00-00:30",
            "1998-12-31T15:59:60-08:00" => "1998-12-31T15:59:59-08:00",
            "9999-12-31T23:59:59-01:00" => "9999-12-31T23:59:59-01:00",
        }
        uuid::Uuid {
            "2EB8AA08-AA98-11EA-B4AA-73B441D16380" => "2eb8aa08-aa98-11ea-b4aa-73b441d16380",
            "2eb8aa08aa9811eab4aa73b441d16380" => None,
        }
    }
}

#[test]
fn a_value_with_no_spelling_fails_the_check() {
    #[derive(Debug, Extract)]
    #[extract(document = "ancient")]
    struct Ancient {
        day: Date,
        instant: Timestamp,
    }

    let report = Ancient::gate(&()).check(&Ancient { day: Date::constant(-44, 3, 15), instant: Timestamp::MIN });
    let found = Vec::from_iter(report.findings().iter().map(|finding| (finding.code(), finding.path())));
    assert_eq!(found, [("format", "/day"), ("format", "/instant")]);
}

#[test]
fn a_value_is_refused_if_its_type_would_carry_it_past_a_constraint() {
    #[derive(Debug, Extract)]
    #[extract(document = "merging")]
    struct Merging {
        #[extract(unique)]
        times: Vec<Option<Time>>,
        #[extract(unique, from_str)]
        bytes: Vec<u8>,
        #[extract(unique, each(range = ..1))]
        floats: Vec<f64>,
    }

    let findings = |text: &str| {
        let report = Merging::parse(text).err().map(|rejection| rejection.into_report()).unwrap_or_default();
        Vec::from_iter(report.findings().iter().map(|finding| format!("{} {}", finding.code(), finding.path())))
    };
    assert!(
        findings(r#"{"times":["09:30","09:30:01",null],"bytes":["07","8"],"floats":[0.9999999999999999]}"#).is_empty()
    );
    assert_eq!(
        findings(r#"{"times":["09:30","09:30:00"],"bytes":["07","7"],"floats":[0.1,0.10000000000000000001]}"#),
        ["unique /times", "unique /bytes", "unique /floats"]
    );
    assert_eq!(findings(r#"{"times":[],"bytes":[],"floats":[0.99999999999999999999]}"#), ["precision /floats/0"]);
}
