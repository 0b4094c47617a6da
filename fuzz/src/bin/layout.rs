//! The input is a JSON object: a Document Intelligence layout, or an `Input` as a child process sends it. Its `own` is
//! the text of the document that the layout lies beside, and its `ocr` has the words that OCR adds to each page.

#![no_main]

use std::sync::LazyLock;

use extract_core::__private::Json;
use extract_core::Source;
use extract_core::engine::model::{Response, Scripted};
use extract_core::engine::source::{Input, InputFile, SourceError};
use extract_core::engine::{Engine, store::Sqlite};
use extract_core::ground::{__private as ground, Page, PageWords};
use extract_core::prelude::*;
use serde_json::Value;
use tokio::runtime::{Builder, Runtime};

#[derive(Extract)]
#[extract(document = "values", providers())]
struct Values {
    #[extract(grounded)]
    total: Decimal,
}

/// A layout beside a document is read only from a file.
const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/target/layout.json");

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Builder::new_current_thread().enable_time().build().unwrap());

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    extract_fuzz::mutate(data, size, max_size, seed, include_str!("../../donors/layouts.json"))
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(json) = Json::parse(bytes) else { return };
    let recognized = recognized(&json);
    if let Ok(error) = serde_json::from_slice::<SourceError>(bytes) {
        let again: SourceError = serde_json::from_str(&serde_json::to_string(&error).unwrap()).unwrap();
        assert_eq!((again.code(), again.to_string()), (error.code(), error.to_string()));
    }
    // A stored source is a string within the input, which the mutator would not see into.
    if let Json::Object(mut members) = json.clone()
        && let Some((_, source)) = members.iter_mut().find(|(key, _)| key == "source")
    {
        *source = Json::String(source.to_string());
        if let Ok(input) = serde_json::from_str::<Input>(&Json::Object(members).to_string()) {
            check_places(&input);
            check_places(&input.with_recognized(recognized));
        }
        return;
    }

    let own = json.get("own").and_then(Json::as_str).unwrap_or("Total 8.25");
    std::fs::write(FILE, bytes).unwrap();
    let files = [own.as_bytes(), b"\x89PNG"].map(|file| InputFile::from_bytes(file).with_layout(FILE).decode());
    let files = files.into_iter().flatten().chain([Input::text(own).with_layout(FILE)]);
    for input in files.chain(Source::from_layout(bytes).map(Input::from)) {
        assert!(!input.warnings().concat().contains("SECRET"), "{:?}", input.warnings());
        let numbers = Vec::from_iter(input.source().pages().iter().map(Page::number));
        assert!(numbers[0] > 0 && numbers.is_sorted_by(|a, b| a < b), "pages count upwards from 1: {numbers:?}");
        check_places(&input);
        if !recognized.is_empty() {
            let joined = input.clone().with_recognized(recognized.clone());
            for (before, after) in input.source().pages().iter().zip(joined.source().pages()) {
                assert!(
                    text(joined.source(), after).starts_with(text(input.source(), before)),
                    "a page keeps its text"
                );
            }
            check_places(&joined);
        }
    }
    if let Ok(layout) = Source::from_layout(bytes) {
        check_doubts(Input::from(layout), &json);
    }
});

/// Every page, word and place lies in the text, and all of it survives the way to another process.
fn check_places(input: &Input) {
    let (source, mut reached) = (input.source(), 0);
    for page in source.pages() {
        let words = ground::words(page).flat_map(|(word, _)| [word.start, word.end]);
        for offset in [page.range().start].into_iter().chain(words).chain([page.range().end]) {
            assert!(offset >= reached && source.text().is_char_boundary(offset), "{page:?}");
            reached = offset;
        }
        assert!(ground::words(page).all(|(_, region)| region.page() == page.number()));
    }
    let transcript = source.transcript();
    for place in transcript.readings().iter().filter_map(|reading| transcript.place(reading.words())) {
        assert!(source.text().get(place.range()).is_some_and(|printed| !printed.is_empty()), "{place:?}");
        for region in place.regions() {
            assert!([0.0, region.left(), region.right(), 1.0].is_sorted(), "{region:?}");
            assert!([0.0, region.top(), region.bottom(), 1.0].is_sorted(), "{region:?}");
        }
    }
    let sent = serde_json::to_string(input).unwrap();
    let received: Input = serde_json::from_str(&sent).expect("what is sent is received");
    assert_eq!(serde_json::to_string(&received).unwrap(), sent);
}

/// The engine doubts an amount that only OCR read exactly if OCR was not sure of it.
fn check_doubts(input: Input, json: &Json) {
    let Some(&Json::Bool(is_sure)) = json.get("sure") else { return };
    let page = input.source().pages().last().unwrap().number();
    let mut words = PageWords::new(8.0, 11.0);
    // The box is off the page, where no word of the layout can stand.
    words.push_recognized("Total", [20.0, 1.0, 21.0, 2.0], [20.0, 1.0, 21.0, 2.0], 1.0);
    words.push_recognized("73519.46", [21.0, 1.0, 22.0, 2.0], [21.0, 1.0, 22.0, 2.0], f64::from(is_sure));
    if input.source().text().contains("46") {
        return;
    }
    let model = Scripted::new().otherwise(|_| Ok(Response::new(r#"{"total": 73519.46}"#)));
    let engine = Engine::<Values>::new(Sqlite::in_memory().unwrap()).with_model(model);
    let record = RUNTIME.block_on(engine.extract("a", input.with_recognized([(page, words)]), "model")).unwrap();
    assert_eq!(record.findings().iter().any(|found| found.code() == "ocr_doubt"), !is_sure);
}

/// Each item of `ocr` is a list of a page's number, its width and its height, and then of words. A word is a list of its
/// text, the four sides of its box and its confidence.
fn recognized(json: &Json) -> Vec<(u32, PageWords)> {
    let pages: Value = json.get("ocr").and_then(|pages| pages.to_string().parse().ok()).unwrap_or_default();
    let number = |json: &Value| json.as_f64().unwrap_or(f64::NAN);
    let page = |page: &Value| {
        let mut words = PageWords::new(number(&page[1]), number(&page[2]));
        for word in page.as_array()?.iter().skip(3) {
            let bounds = [1, 2, 3, 4].map(|side| number(&word[side]));
            words.push_recognized(word[0].as_str().unwrap_or_default(), bounds, bounds, number(&word[5]));
        }
        Some((number(&page[0]) as u32, words))
    };
    pages.as_array().into_iter().flatten().filter_map(page).collect()
}

fn text<'a>(source: &'a Source, page: &Page) -> &'a str {
    &source.text()[page.range()]
}
