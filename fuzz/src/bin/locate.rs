//! The input is a source: a Document Intelligence layout, or else text.

#![no_main]

use extract_core::__private::Scalar;
use extract_core::Source;
use extract_core::ground::{__private as ground, DateOrder, DecimalMark, PageWords};
use extract_core::prelude::*;

#[derive(Extract)]
#[extract(document = "values", providers())]
struct Values {
    /// The amount due.
    total: Option<Decimal>,
    rows: Vec<Row>,
    texts: Vec<String>,
}

#[derive(Extract)]
struct Row {
    #[extract(grounded)]
    date: Option<Date>,
    #[extract(grounded)]
    amount: Option<Decimal>,
}

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    extract_fuzz::mutate(data, size, max_size, seed, include_str!("../../donors/values.json"))
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let source = Source::from_layout(bytes)
        .unwrap_or_else(|_| if text.ends_with('|') { boxed(&text) } else { Source::new(text.clone()) });
    let source = match bytes.len() % 5 {
        0 => source.with_dates(DateOrder::Dmy).with_decimals(DecimalMark::Comma),
        1 => source.with_dates(DateOrder::Mdy).with_decimals(DecimalMark::Point),
        2 => source.with_dates(DateOrder::Ymd).select_pages(|page| page != 2),
        _ => source,
    };
    let (text, values) = (source.text(), values(&source));
    assert!(source.pages().iter().all(|page| text.get(page.range()).is_some()));
    assert!(Values::gate(&()).source(&source).check(&values).is_accepted(), "what is printed is grounded");

    let locations = values.locate(&source);
    for location in &locations {
        let places = location.places();
        assert!(places.len() <= location.count().min(8) && places.is_empty() == (location.count() == 0));
        assert!(!places.is_empty() || location.path().starts_with("/texts"), "{location:?}");
        for place in places {
            assert!(text.get(place.range()).is_some_and(|printed| !printed.is_empty()), "{location:?}");
            assert!(source.pages().iter().any(|page| page.number() == place.page()), "{location:?}");
            for region in place.regions() {
                assert!([0.0, region.left(), region.right(), 1.0].is_sorted(), "{region:?}");
                assert!([0.0, region.top(), region.bottom(), 1.0].is_sorted(), "{region:?}");
            }
        }
    }
    let restored = ground::restore(&ground::store(&source)).expect("a stored source is restored");
    assert_eq!(values.locate(&restored), locations);
});

/// The numbers and dates that the source prints, and pieces of its text.
fn values(source: &Source) -> Values {
    let mut readings: Vec<_> = ground::readings(source).collect();
    readings.sort_by_key(|(start, ..)| *start);
    let rows = readings.into_iter().take(24).map(|(_, value, _)| match value {
        Scalar::Date(date) => Row { date: Some(date), amount: None },
        Scalar::Number(number) => Row { date: None, amount: Decimal::from_str_exact(&number.to_string()).ok() },
        _ => Row { date: None, amount: None },
    });
    let rows: Vec<Row> = rows.collect();
    let pieces = source.text().lines().take(4).chain(source.text().split([' ', ',']).take(8));
    Values { total: rows.iter().rev().find_map(|row| row.amount), rows, texts: pieces.map(str::to_owned).collect() }
}

/// The words of `text` with boxes, as from OCR.
fn boxed(text: &str) -> Source {
    Source::from_pages(text.split('\u{c}').map(|page| {
        let mut words = PageWords::new(80.0, 20.0);
        for (line, top) in page.lines().zip((0..).map(f64::from)) {
            let mut left = 0.0;
            for word in line.split(' ') {
                let right = left + word.len() as f64;
                words.push(word, [left, top, right, top + 0.8]);
                left = right + 0.3;
            }
        }
        words
    }))
}
