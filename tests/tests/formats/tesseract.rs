//! OCR by the program `tesseract`.

use extract_core::engine::source::{Input, InputFile};
use extract_formats::{Formats, Ocr};

use crate::samples::{assert_covers, assert_fails, blank, boxes, sample};

/// Where the total begins in `upright.png`, in fractions of the width and the height.
const TOTAL: (f64, f64) = (0.85, 0.735);

/// Skips the test if Tesseract is not installed.
pub fn tesseract() -> Option<Formats> {
    let ocr = Ocr::tesseract("eng").inspect_err(|error| extract_tests::skip(&error.to_string()));
    ocr.ok().map(|ocr| Formats::new().with_ocr(ocr))
}

fn read(file: InputFile) -> Option<Input> {
    Some(file.with_decoder(tesseract()?).decode().unwrap())
}

#[track_caller]
fn assert_is_the_bill(text: &str) {
    let lines: Vec<String> = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    let rows =
        ["Bill R-1042 of 2025-03-17", "Item | Debit | Credit", "Nails | 30.00 |", "Refund | | 6.20", "Total | | 23.80"];
    assert_eq!(lines[1..6], rows, "{text}");
}

#[test]
fn a_photo_is_read_as_exif_shows_it() {
    let Some(input) = read(sample("exif.jpg")) else { return };
    assert_is_the_bill(input.source().text());
    assert_covers(boxes(input.source(), "23.80")[0], TOTAL);
    assert!(input.warnings().is_empty() && input.file().is_some() && input.message(false).is_ok());
}

#[test]
fn a_scan_that_is_upside_down_and_tilted_keeps_its_rows_and_its_boxes() {
    let Some(input) = read(sample("upside-down-and-tilted.png")) else { return };
    assert_is_the_bill(input.source().text());
    // The page was turned by 183°, which carries the total to here.
    assert_covers(boxes(input.source(), "23.80")[0], (0.154, 0.308));
}

#[test]
fn each_page_of_a_fax_is_turned_by_itself() {
    let Some(input) = read(sample("group4.tif")) else { return };
    input.source().text().split('\u{c}').for_each(assert_is_the_bill);
    let [first, second] = boxes(input.source(), "23.80")[..] else { panic!("{}", input.source().text()) };
    assert_covers(first, TOTAL);
    assert_covers(second, (TOTAL.1, 1.0 - TOTAL.0));
    assert_eq!((first.page(), second.page(), input.warnings().len()), (1, 2, 0));
}

#[test]
fn a_blank_page_gives_no_words_and_no_warning() {
    let Some(input) = read(InputFile::from_bytes(blank(200, 200))) else { return };
    assert_eq!((input.source().text(), input.warnings().len()), ("", 0));
}

#[test]
fn a_missing_language_says_how_to_get_it() {
    if tesseract().is_some() {
        assert_fails(Ocr::tesseract("eng+no_such"), "unsupported", "apt-get install tesseract-ocr-no-such");
    }
}

#[cfg(feature = "data")]
#[test]
fn a_table_that_is_pasted_into_a_letter_is_read_after_the_letter() {
    let file = InputFile::open(extract_tests::data("faults/pasted-table.pdf")).unwrap();
    let own = file.decode().unwrap().source().text().to_owned();
    let Some(input) = read(file) else { return };
    let added = input.source().text().strip_prefix(&own).unwrap();
    assert!(added.contains("23.80") && own.lines().all(|line| !added.contains(line)), "{own}\n--{added}");
    assert_eq!(input.warnings(), [""; 0]);
}

/// A label counts if the text has it as the receipt prints it, and not as a part of a longer number.
#[cfg(feature = "data")]
#[test]
fn real_receipts_give_their_dates_and_totals() {
    let Some(formats) = tesseract() else { return };
    let (mut receipts, mut found) = (0, [0, 0]);
    for line in std::fs::read_to_string(extract_tests::data("sroie/receipts.jsonl")).unwrap().lines() {
        let receipt: serde_json::Value = serde_json::from_str(line).unwrap();
        let name = receipt["name"].as_str().unwrap();
        let Ok(file) = InputFile::open(extract_tests::data(&format!("sroie/images/{name}.jpg"))) else { continue };
        let input = file.with_decoder(formats.clone()).decode().unwrap();
        let text = input.source().text().to_uppercase();
        for (field, found) in ["date", "total"].into_iter().zip(&mut found) {
            let label = receipt["key"][field].as_str().unwrap().trim_start_matches(['R', 'M', '$', ' ']);
            let stands_alone = |(at, _): (usize, &str)| {
                !text[..at].ends_with(char::is_numeric) && !text[at + label.len()..].starts_with(char::is_numeric)
            };
            match text.match_indices(label).any(stands_alone) {
                true => *found += 1,
                false => println!("{name}: the {field} is not read"),
            }
        }
        receipts += 1;
    }
    println!("{} dates and {} totals of {receipts} receipts", found[0], found[1]);
    assert!(receipts == 17 && found[0] >= 14 && found[1] >= 15);
}
