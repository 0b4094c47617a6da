//! Offering a `grounded` date the printed dates alone.

use extract_core::__private::schema::narrowed;
use extract_core::Dialect::{Anthropic, Basic, OpenAi};
use extract_core::prelude::*;
use jiff::ToSpan;
use jiff::civil::date;
use serde_json::{Value, json};

#[derive(Extract)]
struct Day(Date);

#[derive(Extract)]
#[extract(document = "dated")]
struct Dated {
    /// The day of issue.
    #[extract(grounded)]
    issued: Option<Date>,
    due: Date,
    #[extract(grounded, each(range = "2026-01-02"..))]
    shipped: Vec<Day>,
    #[extract(grounded, local(range = "2030-01-01"..))]
    expires: Date,
}

fn properties<T: Document>(dialect: Dialect, count: usize) -> Value {
    let dates: Vec<_> = date(2026, 1, 1).series(1.day()).take(count).collect();
    narrowed(T::__ROOT, dialect, &dates).unwrap().to_value()["properties"].take()
}

#[test]
fn grounded_dates_get_the_printed_dates_in_their_range() {
    let both = json!({"type": "string", "enum": ["2026-01-01", "2026-01-02"]});
    let expected = json!({
        "issued": {"description": "The day of issue.", "anyOf": [both, {"type": "null"}]},
        "due": {"type": "string", "format": "date"},
        "shipped": {"type": "array", "items": {"type": "string", "enum": ["2026-01-02"]}},
        "expires": both,
    });
    assert_eq!(properties::<Dated>(OpenAi, 2), expected);
}

#[test]
fn a_field_with_no_date_to_offer_stays_as_declared() {
    assert_eq!(narrowed(Dated::__ROOT, OpenAi, &[]), Dated::schema(OpenAi));
    assert_eq!(properties::<Dated>(OpenAi, 1)["shipped"], crate::field::<Dated>(OpenAi, "shipped"));
}

#[test]
fn a_field_that_would_pass_the_limit_on_enum_values_stays_as_declared() {
    let offered = |dialect, count| {
        let properties = properties::<Dated>(dialect, count);
        ["/issued/anyOf/0/enum", "/shipped/items/enum", "/expires/enum"].map(|at| properties.pointer(at).is_some())
    };
    assert_eq!(offered(OpenAi, 333), [true, true, true]);
    assert_eq!(offered(OpenAi, 334), [true, true, false]);
    assert_eq!(offered(OpenAi, 1001), [false, true, false]);
    assert_eq!(offered(Anthropic, 1001), [true, true, true]);
}

#[test]
fn a_field_that_would_pass_the_limit_on_depth_stays_as_declared() {
    #[derive(Extract)]
    #[extract(document = "deep_dates", providers(basic))]
    struct Deep {
        #[extract(grounded)]
        nullable: Vec<Vec<Vec<Vec<Option<Date>>>>>,
        #[extract(grounded)]
        plain: Vec<Vec<Vec<Vec<Date>>>>,
    }
    let properties = properties::<Deep>(Basic, 1);
    assert_eq!(properties["nullable"], crate::field::<Deep>(Basic, "nullable"));
    assert_eq!(properties["plain"]["items"]["items"]["items"]["items"]["enum"], json!(["2026-01-01"]));
}

#[test]
fn the_dates_come_from_the_source() {
    let source = extract_core::Source::new("Issued on 14 March 2026.");
    let schema = Dated::schema_for(OpenAi, &source).unwrap().to_value();
    assert_eq!(schema["properties"]["expires"]["enum"], json!(["2026-03-14"]));
}
