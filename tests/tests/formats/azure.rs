//! OCR by Document Intelligence, against a server on loopback.

use extract_core::engine::Engine;
use extract_core::engine::model::Scripted;
use extract_core::engine::source::{Input, InputFile, SourceError};
use extract_core::engine::store::Sqlite;
use extract_formats::{Formats, Ocr};
use extract_tests::loopback::{Reply, Server};
use serde_json::{Value, json};

use crate::desk::codes;
use crate::documents::Bill;
use crate::pdf_writer::{SCAN, pdf_with, text_at};
use crate::samples::{REPLY, assert_fails, blank};

pub const KEY: &str = "KEY-MARKER-0451";

/// It throttles the first request, and has the result on the second look.
pub fn service(result: Value) -> Server {
    Server::start(move |request| {
        let location = format!("http://{}/results/1", request.header("host").unwrap());
        let reply = match (request.index, request.method.as_str()) {
            (0, _) => Reply::json(429, "{}"),
            (_, "POST") => Reply::json(202, "").header("operation-location", &location),
            (2, _) => Reply::json(200, json!({"status": "running"})),
            _ => Reply::json(200, &result),
        };
        reply.header("retry-after", "0")
    })
}

/// A result with these rows of words, whose lines run at this many degrees. A word that ends in `?` is doubted.
pub fn result(rows: &[&[&str]], degrees: f64) -> Value {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let word = |text: &str, left: f64, top: f64| {
        let corners = [(left, top), (left + 90.0, top), (left + 90.0, top + 20.0), (left, top + 20.0)];
        let polygon = corners.map(|(x, y)| [x * cos - y * sin, x * sin + y * cos]).concat();
        let confidence = if text.ends_with('?') { 0.6 } else { 0.99 };
        json!({"content": text.trim_end_matches('?'), "polygon": polygon, "confidence": confidence})
    };
    let mut words = Vec::new();
    for (row, line) in rows.iter().zip(1..) {
        let cells = row.iter().zip(0..).filter(|(text, _)| !text.is_empty());
        words.extend(cells.map(|(text, at)| word(text, f64::from(50 + 400 * at), f64::from(30 * line))));
    }
    json!({"status": "succeeded", "analyzeResult": {"pages": [{"width": 1000, "height": 500, "angle": degrees, "words": words}]}})
}

fn read(server: &Server) -> Result<Input, SourceError> {
    let formats = Formats::new().with_ocr(Ocr::azure(&server.url(), KEY)?);
    InputFile::from_bytes(blank(100, 50)).with_decoder(formats).decode()
}

#[test]
fn a_page_is_posted_waited_for_and_deleted_and_its_tilt_moves_no_amount() {
    let server = service(result(&[&["Total", "", "23.80"], &["Cash", "", "30.00"]], 2.0));
    assert_eq!(read(&server).unwrap().source().text(), "Total  23.80\nCash  30.00");
    let received = server.received();
    assert_eq!(
        Vec::from_iter(received.iter().map(|request| &*request.method)),
        ["POST", "POST", "GET", "GET", "DELETE"]
    );
    assert_eq!(received[1].path, "/documentintelligence/documentModels/prebuilt-layout:analyze?api-version=2024-11-30");
    assert!(received[1].json()["base64Source"].as_str().unwrap().starts_with("/9j/"), "a JPEG");
    assert!(received.iter().all(|request| request.header("ocp-apim-subscription-key") == Some(KEY)));
}

#[test]
fn only_a_table_with_an_empty_cell_gets_bars() {
    let text = |rows: &[&[&str]]| read(&service(result(rows, 0.0))).unwrap().source().text().replace("  ", " ");
    let heading = &["Item", "Debit", "Credit"];
    assert_eq!(text(&[heading, &["Nails", "1.00", "2.00"]]), "Item Debit Credit\nNails 1.00 2.00");
    let with_gaps = text(&[heading, &["Nails", "1.00"], &["galvanized"], &["", "0.50", "2.00"]]);
    assert_eq!(with_gaps, "Item | Debit | Credit\nNails | 1.00 |\ngalvanized\n| 0.50 | 2.00");
}

#[tokio::test]
async fn a_value_that_rests_only_on_doubted_words_is_flagged_until_a_person_sets_it() {
    let rows: [&[&str]; 4] =
        [&["Bill?", "R-1042"], &["Date", "17.03.2025?"], &["Nails", "30.00?"], &["Total", "30.00"]];
    let engine = Engine::<Bill>::new(Sqlite::in_memory().unwrap()).with_model(Scripted::new().reply(REPLY));
    let record = engine.extract("a", read(&service(result(&rows, 0.0))).unwrap(), "robot").await.unwrap();
    assert_eq!((codes(record.findings()), record.is_flagged()), (vec![String::from("ocr_doubt /date")], true));
    assert_eq!(codes(engine.recheck("a", "robot").await.unwrap().findings()), ["ocr_doubt /date"]);
    assert!(!engine.amend("a", record.revision(), "ada", "/date", "\"2025-03-11\"").await.unwrap().is_flagged());
}

#[test]
fn a_failure_fails_the_document_and_shows_no_key() {
    assert_fails(
        read(&Server::script([Reply::json(401, json!({"error": KEY}))])),
        "unavailable",
        "401 Unauthorized; check",
    );
    assert_fails(read(&service(json!({"status": "failed"}))), "unreadable", "could not analyze");
    assert!(!format!("{:?}", Ocr::azure("https://a.example", KEY).unwrap()).contains(KEY));
}

#[test]
fn a_page_that_gives_no_new_or_no_clear_words_gives_a_warning() {
    let warnings = |file: Vec<u8>, row: &[&str]| {
        let server = service(result(&[row], 0.0));
        let formats = Formats::new().with_ocr(Ocr::azure(&server.url(), KEY).unwrap());
        InputFile::from_bytes(file).with_decoder(formats).decode().unwrap().warnings().concat()
    };
    assert!(warnings(blank(100, 50), &[]).contains("OCR found no text"));
    assert!(warnings(blank(100, 50), &["Tofal?", "8.25"]).contains("OCR doubts most"));
    // The stamp lies where the first word of the result does.
    let stamped = pdf_with("/CropBox [0 0 40 800]", "", &[&format!("{SCAN}{}", text_at(1, 733, "Paid"))]);
    assert!(warnings(stamped.clone(), &["Paid"]).contains("OCR found no text"));
    assert_eq!(warnings(stamped, &["Paid", "", "8.25"]), "");
}

#[test]
fn the_key_goes_only_to_the_endpoint() {
    let other = Server::script([Reply::json(200, "{}")]);
    for (status, header) in [(202, "operation-location"), (307, "location")] {
        assert!(read(&Server::script([Reply::json(status, "").header(header, &other.url())])).is_err());
    }
    assert_eq!(other.count(), 0);
    assert_fails(Ocr::azure("http://a.example", KEY), "unsupported", "https://");
}

#[cfg(feature = "data")]
#[test]
fn a_real_result_gives_every_word_in_its_row() {
    let real = std::fs::read(extract_tests::data("azure-layout/di-v4-layout-form.json")).unwrap();
    let real: Value = serde_json::from_slice(&real).unwrap();
    for (page, row) in [(0, "Currency Field: $129.05"), (1, "$605.37")] {
        let page = &real["analyzeResult"]["pages"][page];
        let input = read(&service(json!({"status": "succeeded", "analyzeResult": {"pages": [page]}}))).unwrap();
        let text = input.source().text();
        let words = page["words"].as_array().unwrap();
        assert!(
            words.iter().all(|word| text.contains(word["content"].as_str().unwrap())) && text.contains(row),
            "{text}"
        );
        assert!(text.contains('☒') && input.warnings().is_empty(), "{text}");
    }
}
