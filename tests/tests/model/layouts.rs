//! A layout file must be of the document that it lies beside.

use extract_core::engine::source::{Input, InputFile};
use extract_core::ground::DateOrder;
use serde_json::json;

use crate::pdf_writer::{SCAN, pdf, text_at};

/// A layout file with a page for each text.
fn layout(texts: &[&str]) -> tempfile::NamedTempFile {
    let (mut content, mut pages) = (String::new(), Vec::new());
    for (text, number) in texts.iter().zip(1..) {
        let span = json!({"offset": content.len(), "length": text.len()});
        let word = json!({"content": text, "polygon": [1, 1, 2, 1, 2, 2, 1, 2], "span": span});
        pages.push(json!({"pageNumber": number, "width": 8, "height": 11, "words": [word], "spans": [span]}));
        content += &format!("{text}\n");
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, json!({"analyzeResult": {"content": content, "pages": pages}}).to_string()).unwrap();
    file
}

#[test]
fn the_layout_of_an_earlier_file_of_the_same_name_is_a_warning_and_is_not_used() {
    let own = "Harbour Hardware of Quay Street in Port Ellis sends invoice 1042 for 23.80";
    for (page, texts, reason) in [
        (text_at(72, 700, own), vec![&*own.replace("23.80", "23. 80")], None),
        (text_at(72, 700, own), vec![&own.replace("1042", "1041")], Some("lacks numbers")),
        (text_at(72, 700, own), vec!["Another supplier 1042 23.80"], Some("of another document")),
        (SCAN.to_owned(), vec![own, "a second page"], Some("more pages")),
    ] {
        let input = InputFile::from_bytes(pdf(&[&page])).with_layout(layout(&texts).path()).decode().unwrap();
        assert_eq!(input.source().text().contains(texts[0]), reason.is_none(), "{texts:?}");
        assert_eq!(input.warnings().first().is_some_and(|warning| warning.contains(reason.unwrap())), reason.is_some());
    }
}

#[test]
fn a_layout_keeps_the_conventions_that_were_stated_before_it() {
    let input = Input::text("Due 03/04/2026").map_source(|source| source.with_dates(DateOrder::Dmy));
    let input = input.with_layout(layout(&["Due 03/04/2026"]).path());
    assert!(input.warnings().is_empty() && format!("{:?}", input.source()).contains("dates: Some(Dmy)"));
}
