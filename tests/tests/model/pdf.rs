//! A PDF's text, order, boxes and scans, and PDFs that are broken.

use std::time::Duration;

use extract_core::engine::source::{Input, InputFile, Pages};
use extract_core::ground::__private::words;

use crate::pdf_writer::{SCAN, pdf, pdf_with, text_at};

fn shown(operators: &str) -> String {
    format!("BT /Plain 10 Tf 72 700 Td {operators} ET")
}

#[test]
fn text_comes_in_reading_order_however_it_is_drawn() {
    let by_columns = [(300, 680, "8.25"), (300, 700, "4.10"), (72, 680, "Total due"), (72, 701, "Net")];
    let cases = [
        (by_columns.map(|(x, y, text)| text_at(x, y, text)).concat(), "Net  4.10\nTotal due  8.25"),
        (shown("[(T) 110 (otal) -280 (1) -20 (0)] TJ"), "Total 10"),
        (shown("[(F ) 278 (actuur)] TJ"), "Factuur"),
        (shown("2.5 Tc (INVOICE 12) Tj"), "INVOICE 12"),
        (shown("(Total 11) Tj 0.3 0 Td (Total 11) Tj"), "Total 11"),
        (shown("[(1) 540 (1) (1) 540 (1)] TJ"), "11"),
        (shown("(12.50) Tj /Plain 6 Tf 4 Ts (1) Tj"), "12.50 1"),
        (shown("/Plain 20 Tf (12) Tj /Plain 10 Tf (.50) Tj"), "12.50"),
        (shown("3 Tr (From OCR) Tj"), "From OCR"),
        (shown("(\\200 5 caf\\351) Tj"), "€ 5 café"),
        (shown("(12.50 ) Tj /Hebrew 10 Tf (cba) Tj"), "אבג 12.50"),
        (text_at(72, 700, "On the page") + &text_at(900, 700, "Off it"), "On the page"),
        (String::from("BT /Plain 10 Tf 0 1 -1 0 20 750 Tm (Margin) Tj ET ") + &text_at(72, 700, "A b"), "A b\nMargin"),
    ];
    let found =
        cases.each_ref().map(|(content, _)| Input::from_bytes(pdf(&[content])).unwrap().source().text().to_owned());
    assert_eq!(found, cases.map(|(_, text)| text));
}

#[test]
fn a_word_has_its_box_on_the_page_as_it_is_shown() {
    let turned = "BT /Plain 10 Tf 0 1 -1 0 100 72 Tm (00) Tj ET";
    let cases = [
        ("", text_at(72, 700, "00"), (600.0, 800.0), [72.0, 92.0]),
        ("/CropBox [50 100 550 750]", text_at(72, 700, "00"), (500.0, 650.0), [22.0, 42.0]),
        ("/Rotate 90", turned.to_owned(), (800.0, 600.0), [72.0, 92.0]),
    ];
    for (keys, content, (width, height), [left, top]) in cases {
        let input = Input::from_bytes(pdf_with(keys, "", &[&content])).unwrap();
        let page = &input.source().pages()[0];
        assert_eq!(page.size(), Some((width, height)));
        let (_, region) = words(page).next().unwrap();
        let found = [region.left() * width, region.top() * height, region.right() * width, region.bottom() * height];
        // A digit of Helvetica is 0.556 em wide.
        let expected = [left, top, left + 11.12, top + 10.0];
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.2), "{keys}: {found:?}");
    }
}

#[test]
fn selected_pages_keep_their_numbers() {
    let file = InputFile::from_bytes(pdf(&[&text_at(72, 700, "One"), "", SCAN, &text_at(72, 700, "Four")]));
    let select = |pages: &str| file.clone().with_pages(pages.parse::<Pages>().unwrap()).decode();
    let input = select("1-2,4-").unwrap();
    assert_eq!(input.source().pages().iter().map(|page| page.number()).collect::<Vec<_>>(), [1, 2, 4]);
    let message = input.message(true).unwrap();
    assert_eq!((message.text(), message.file().is_some()), ("One\n\n\n\nFour", false));
    assert!(select("9").unwrap_err().to_string().contains("it has 4"));
    assert!(select("3-4").unwrap_err().to_string().contains("split the PDF"));
}

#[test]
fn a_scanned_page_goes_as_a_file_or_is_an_error() {
    let (text, stamped) = (text_at(72, 700, "Invoice"), format!("{SCAN}{}", text_at(72, 20, "Scanned by an app")));
    let (outlines, unmapped) = (format!("0 0 m {} f", "1 2 3 4 5 6 c ".repeat(600)), shown("/Unmapped 10 Tf (xxx) Tj"));
    for pages in [&[SCAN][..], &[&text, SCAN], &[&stamped], &[&outlines], &[&unmapped]] {
        let input = Input::from_bytes(pdf(pages)).unwrap();
        assert_eq!(input.message(true).unwrap().file().unwrap().bytes(), pdf(pages), "{pages:?}");
        assert_eq!(input.message(false).unwrap_err().code(), "needs_files");
        assert!(input.warnings()[0].contains(&format!("scanned pages ({})", pages.len())));
    }
    let recognised = format!("{SCAN}{}", text_at(72, 700, &"word ".repeat(20)));
    assert!(Input::from_bytes(pdf(&[&recognised])).unwrap().file().is_none());
    assert_eq!(Input::from_bytes(pdf(&[""])).unwrap().message(true).unwrap_err().code(), "no_text");
}

#[test]
fn a_character_without_text_shows_and_is_a_warning() {
    let input = Input::from_bytes(pdf(&[&shown("/Unmapped 10 Tf (1x0) Tj")])).unwrap();
    assert_eq!(input.source().text(), "1\u{fffd}0");
    assert!(input.warnings()[0].contains("no text for (1)"));
}

#[test]
fn a_damaged_pdf_is_an_error_and_never_a_shorter_text() {
    let whole = pdf(&[&text_at(72, 700, "One"), &text_at(72, 700, "Two")]);
    let undecodable = pdf_with("", "/Filter /ASCIIHexDecode", &["not hexadecimal"]);
    for bytes in [&whole[..whole.len() - 400], b"%PDF-1.7\n%%EOF", &pdf(&[]), &undecodable] {
        let error = Input::from_bytes(bytes).unwrap_err();
        assert!(error.code() == "unreadable" && error.to_string().contains("damaged"), "{error}");
    }
}

#[test]
fn a_pdf_that_draws_without_end_fails_at_the_timeout() {
    let file = InputFile::from_bytes(pdf(&["/Loop Do"])).with_timeout(Duration::from_millis(300));
    assert!(file.decode().unwrap_err().to_string().contains("not read within 300ms"));
}

#[test]
fn random_damage_gives_text_or_an_error() {
    let (whole, mut random) = (pdf(&[&text_at(72, 700, "Total 8.25"), SCAN]), fastrand::Rng::with_seed(6));
    let outcomes = (0..200).map(|_| {
        let mut bytes = whole.clone();
        for _ in 0..4 {
            bytes[random.usize(5..whole.len())] = random.choice(*b"0159-.<>[]()/R \xff").unwrap();
        }
        Input::from_bytes(bytes).map_err(|error| assert_eq!(error.code(), "unreadable")).is_ok()
    });
    assert!((1..200).contains(&outcomes.filter(|read| *read).count()));
}
