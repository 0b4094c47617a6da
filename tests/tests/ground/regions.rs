//! Page regions, from boxes and from layout files.

use extract_core::Source;
use extract_core::ground::{__private as stored, PageWords};
use extract_core::prelude::*;
use serde_json::json;

use crate::probe::Value;

/// The page and the edges, in hundredths, of each region of the likeliest place.
fn regions(source: &Source, value: Value) -> Vec<(u32, [u32; 4])> {
    let edges = |at: &extract_core::ground::Region| [at.left(), at.top(), at.right(), at.bottom()];
    value.places(source)[0]
        .regions()
        .iter()
        .map(|at| (at.page(), edges(at).map(|edge| (edge * 100.0).round() as u32)))
        .collect()
}

fn boxed() -> Source {
    let mut page = PageWords::new(200.0, 100.0);
    page.push("Acme", [0.0, 0.0, 40.0, 10.0]);
    page.push("Trading", [44.0, 0.0, 100.0, 10.0]);
    page.push("Ltd", [0.0, 12.0, 30.0, 22.0]);
    page.push("TOTAL 8.25", [100.0, 50.0, 200.0, 60.0]);
    page.push("lost", [f64::NAN; 4]);
    Source::from_pages([PageWords::new(200.0, 100.0), page])
}

#[test]
fn a_value_gets_a_region_for_each_line_and_its_part_of_a_segment() {
    let source = boxed();
    assert_eq!(regions(&source, Value::text("Acme Trading Ltd")), [(2, [0, 0, 50, 10]), (2, [0, 12, 15, 22])]);
    assert_eq!(regions(&source, Value::amount("8.25")), [(2, [80, 50, 100, 60])]);
    assert_eq!(regions(&source.select_pages(|page| page == 2), Value::amount("8.25")), [(2, [80, 50, 100, 60])]);
    assert_eq!((regions(&source, Value::text("lost")), source.warnings().len()), (vec![], 1));
}

#[test]
fn a_stored_source_and_its_locations_come_back_the_same() {
    let (source, value) = (boxed(), Value { text: Some("Trading Ltd".into()), ..Value::amount("8.25") });
    let locations = value.locate(&source);
    assert_eq!(value.locate(&stored::restore(&stored::store(&source)).unwrap()), locations);
    assert_eq!(stored::restore_locations(&serde_json::to_string(&locations).unwrap()).unwrap(), locations);
}

/// Each word with its length in text elements. Word `n` has the box from `n` to `n + 1` on a page 10 wide.
const WORDS: [(&str, usize); 6] =
    [("👨‍👩‍👧", 1), ("Cafe\u{301}", 4), ("𠮷野家", 3), ("8,25", 4), ("🇩🇪", 1), ("14.03.2025", 10)];

fn layout(unit: &str) -> serde_json::Value {
    let (mut offset, mut words) = (0, Vec::new());
    for ((word, elements), left) in WORDS.into_iter().zip(0..) {
        let length = match unit {
            "utf16CodeUnit" => word.encode_utf16().count(),
            "unicodeCodePoint" => word.chars().count(),
            _ => elements,
        };
        let polygon = [left, 1, left + 1, 1, left + 1, 2, left, 2];
        words.push(json!({"content": word, "polygon": polygon, "span": {"offset": offset, "length": length}}));
        offset += length + 1;
    }
    let page = json!({"pageNumber": 1, "width": 10, "height": 10, "words": words});
    json!({"analyzeResult": {"stringIndexType": unit, "content": WORDS.map(|(word, _)| word).join(" "), "pages": [page]}})
}

#[test]
fn a_layouts_offsets_become_bytes_in_each_unit() {
    for unit in ["textElements", "unicodeCodePoint", "utf16CodeUnit"] {
        let source = Source::from_layout(layout(unit).to_string()).unwrap();
        assert_eq!(source.warnings(), [""; 0], "{unit}");
        let values = [
            (Value::text("Café"), 1),
            (Value::text("𠮷野家"), 2),
            (Value::amount("8.25"), 3),
            (Value::date("2025-03-14"), 5),
        ];
        for (value, at) in values {
            assert_eq!(&source.text()[value.places(&source)[0].range()], WORDS[at as usize].0, "{unit}");
            assert_eq!(regions(&source, value), [(1, [10 * at, 10, 10 * at + 10, 20])], "{unit}");
        }
    }
}

#[test]
fn a_broken_layout_warns_and_still_grounds() {
    for (pointer, damage) in [
        ("/pages", json!(null)),
        ("/stringIndexType", json!("bytes")),
        ("/pages/0/width", json!(0)),
        ("/pages/0/words/3/polygon", json!([1])),
        ("/pages/0/words/3/span/offset", json!(u64::MAX - 9)),
    ] {
        let mut layout = layout("utf16CodeUnit");
        *layout["analyzeResult"].pointer_mut(pointer).unwrap() = damage;
        let source = Source::from_layout(layout.to_string()).unwrap();
        assert_eq!((source.warnings().len(), regions(&source, Value::amount("8.25"))), (1, vec![]), "{pointer}");
    }
    assert!(Source::from_layout("{}").unwrap_err().to_string().contains("no `content`"));
}

#[test]
fn a_layouts_pages_keep_their_numbers_only_if_those_rise() {
    for (stated, expected, warnings) in
        [([3, 7], [3, 7], 0), ([1, 1], [1, 2], 1), ([2, 1], [1, 2], 1), ([0, 1], [1, 2], 1)]
    {
        let page = |at: usize, content: &str| {
            let word = json!({"content": content, "polygon": [1, 1, 2, 2], "span": {"offset": 5 * at, "length": 4}});
            json!({"pageNumber": stated[at], "width": 10, "height": 10, "words": [word]})
        };
        let layout = json!({"content": "4.00 8.25", "pages": [page(0, "4.00"), page(1, "8.25")]});
        let source = Source::from_layout(layout.to_string()).unwrap();
        assert_eq!(Vec::from_iter(source.pages().iter().map(|page| page.number())), expected);
        assert_eq!(regions(&source, Value::amount("8.25")), [(expected[1], [10, 10, 20, 20])]);
        assert_eq!(source.warnings().len(), warnings, "{stated:?}");
    }
}
