//! A PDF's text, order, boxes and scans, and PDFs that are broken.

mod embedded;
mod forms;
mod pictures;
mod tables;
mod visibility;

use std::time::Duration;

use extract_core::engine::source::{Input, InputFile, Pages};
use extract_core::ground::__private::words;

use crate::pdf_writer::{Extras, SCAN, deflated, pdf, pdf_with, stream, text_at};

fn shown(operators: &str) -> String {
    format!("BT /Plain 10 Tf 72 700 Td {operators} ET")
}

/// The text of a PDF that is read whole: with no warning, and no need to send the file.
#[track_caller]
fn text_of(bytes: Vec<u8>) -> String {
    let input = Input::from_bytes(bytes).unwrap();
    assert_eq!((input.warnings(), input.file().is_some()), (Vec::new(), false), "{}", input.source().text());
    input.source().text().to_owned()
}

/// Each case is the content of a page, and its text.
#[track_caller]
fn assert_read_as<const N: usize>(cases: [(String, &str); N]) {
    assert_eq!(cases.each_ref().map(|(content, _)| text_of(pdf(&[content]))), cases.map(|(_, text)| text));
}

#[track_caller]
fn assert_warns(bytes: Vec<u8>, cause: &str) {
    let warnings = Input::from_bytes(bytes).unwrap().warnings();
    assert!(matches!(warnings.as_slice(), [only] if only.contains(cause)), "{cause}: {warnings:?}");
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
fn characters_are_those_that_a_viewer_shows() {
    let stated = |text: &str, glyphs: &str| format!("/Span << /ActualText {text} >> BDC {glyphs} EMC");
    assert_read_as([
        (shown(&format!("/Mapped 10 Tf {}", stated("(61.20)", "(vq.rp) Tj"))), "61.20"),
        (shown(&format!("/Mapped 10 Tf {} (5) Tj", stated("<FEFF2212>", "(p) Tj"))), "−5"),
        (shown(&stated("(99.99)", "(61.20) Tj")), "61.20"),
        (shown(&format!("{} (5.00) Tj", stated("()", "(-) Tj"))), "-5.00"),
        (shown("/Mapped 10 Tf (d5.00) Tj"), "-5.00"),
        (shown("/Mapped 10 Tf (-5.00) Tj"), "-5.00"),
        (shown("(5.00) Tj") + " 67 702.6 4 0.7 re f", "-5.00"),
        (shown("(5.00) Tj") + " 55 702.6 4 0.7 re f 61 702.6 4 0.7 re f 67 702.6 4 0.7 re f", "5.00"),
        (shown("/Mapped 10 Tf (p 0123 456) Tj"), "\u{e000} 0123 456"),
        (shown("/Standard 10 Tf [(ao) -111 (\\303) 444 (ut)] TJ"), "août"),
        (shown("/Standard 10 Tf [(fac) 416 (\\313) -83 (ade na\\365) 305 (\\310) 28 (ve)] TJ"), "façade naïve"),
        (shown("(2^8 a~b) Tj"), "2^8 a~b"),
    ]);
    assert_warns(pdf(&[&shown("(Total due ) Tj /Mapped 10 Tf (vq.rp) Tj")]), "no text for (1)");
}

#[test]
fn numbers_and_latin_words_keep_their_order_in_hebrew() {
    let between =
        |text: &str| shown(&format!("/Hebrew 10 Tf (cb ) Tj /Plain 10 Tf ({text}) Tj /Hebrew 10 Tf ( ba) Tj"));
    assert_read_as([
        (between("1 234.50"), "אב 1 234.50 בג"),
        (between("2026-0417"), "אב 2026-0417 בג"),
        (between("IL62 0108 0000"), "אב IL62 0108 0000 בג"),
        (between("-5.00 17%"), "אב -5.00 17% בג"),
        (between("\\(12\\)"), "אב (12) בג"),
        (shown("(2026-0417:) Tj /Hebrew 10 Tf (cba) Tj"), "אבג:2026-0417"),
        (shown("(Paid to ) Tj /Hebrew 10 Tf (cb ba) Tj /Plain 10 Tf ( on 3 May) Tj"), "Paid to אב בג on 3 May"),
    ]);
}

#[test]
fn rows_hold_on_a_turned_page_and_on_a_tilted_scan() {
    let rows = [("Work gloves", "10.50"), ("TOTAL", "23.80"), ("CASH", "30.00"), ("CHANGE", "6.20")];
    let expected = "Work gloves  10.50\nTOTAL  23.80\nCASH  30.00\nCHANGE  6.20";
    // Each word is level, and stands higher by `slope` for each point from the left.
    let lines = |slope: f64| {
        let words = rows.iter().zip(0..).flat_map(|((label, amount), row)| {
            let words = label.split(' ').zip([60.0, 86.0]).chain([(*amount, 520.0)]);
            words.map(move |(word, x)| (word, x, f64::from(600 - 15 * row) + slope * x))
        });
        words.map(|(word, x, y)| format!("BT /Plain 10 Tf {x} {y} Td ({word}) Tj ET ")).collect::<String>()
    };
    for turn in [90, 180, 270] {
        assert_eq!(text_of(pdf_with(&format!("/Rotate {turn}"), "", &[&lines(0.0)])), expected);
    }
    for degrees in [-4.0, -0.7, 1.0, 1.9, 3.0_f64] {
        let ((sin, cos), scan) = (degrees.to_radians().sin_cos(), format!("{SCAN} 3 Tr"));
        let stamp = text_at(60, 300, &"word ".repeat(16));
        let tilted = format!("{scan} {cos} {sin} {} {cos} 0 0 cm {}{stamp}", -sin, lines(0.0));
        let level_words = format!("{scan} {}{}", lines(sin), text_at(60, 300, &"w".repeat(64)));
        for content in [tilted, level_words] {
            let text = text_of(pdf(&[&content]));
            assert!(text.starts_with(expected), "{degrees}: {text}");
        }
    }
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
fn a_part_that_is_left_out_is_a_warning() {
    let (date, total) = (text_at(72, 720, "14 March"), text_at(72, 700, "Total 8.25"));
    let (draws_extra, packed) = (format!("{date} /Extra Do"), deflated(total.as_bytes()));
    let with = |object: Vec<u8>| Extras { objects: vec![object], ..Extras::default() }.pdf(&[&draws_extra]);
    let form = |data: &[u8]| with(stream("/Subtype /Form /BBox [0 0 600 800] /Filter /FlateDecode", data));
    assert_eq!(text_of(form(&packed)), "14 March\nTotal 8.25");
    assert_eq!(text_of(form(&packed[..packed.len() - 4])), "14 March\nTotal 8.25");
    let altered: Vec<u8> = packed.iter().map(|byte| if *byte == b'8' { b'9' } else { *byte }).collect();
    let second_part = Extras { objects: vec![stream("/Filter /FlateDecode", b"not flate")], ..Extras::default() };
    let damaged = [
        form(b"not flate at all"),
        form(&packed[..packed.len() - 20]),
        form(&altered),
        with(stream("/Subtype /Form", total.as_bytes())),
        pdf(&[&draws_extra]),
        pdf(&[&format!("{date} /one /two l {total}")]),
        replaced(&second_part.pdf(&[&date]), "/Contents 8 0 R        ", "/Contents [8 0 R 9 0 R]"),
        replaced(&pdf(&[&date, &total]), "/Contents 10 0 R", "/Contents 99 0 R"),
    ];
    damaged.into_iter().for_each(|bytes| assert_warns(bytes, "damaged or missing part"));
    assert_warns(pdf(&[&format!("{date} BT /Absent 10 Tf 72 700 Td (\\200 8.25) Tj ET")]), "missing font");
    assert_warns(replaced(&pdf(&[&date, &total]), "9 0 R ]", "0 0 R ]"), "only 1 of its 2 pages");
}

/// `new` is as long as `old`, so that no object moves.
fn replaced(bytes: &[u8], old: &str, new: &str) -> Vec<u8> {
    let at = bytes.windows(old.len()).position(|window| window == old.as_bytes()).unwrap();
    [&bytes[..at], new.as_bytes(), &bytes[at + new.len()..]].concat()
}

#[test]
fn padding_and_blank_pages_are_no_damage() {
    let whole = pdf(&[&text_at(72, 700, "One"), ""]);
    for padding in [0, b' ', b'x'] {
        assert_eq!(text_of([whole.clone(), vec![padding; 80_000]].concat()), "One\u{c}");
    }
    for blank in ["/Contents null  ", "/Contents []    ", "                "] {
        assert_eq!(text_of(replaced(&whole, "/Contents 10 0 R", blank)), "One\u{c}");
    }
    let cut_update = [whole.as_slice(), b"8 0 obj\n<< /Length 40 >>\nstream\nBT"].concat();
    assert!(Input::from_bytes(cut_update).unwrap_err().to_string().contains("end is missing"));
}

#[test]
fn a_file_whose_content_is_not_on_its_pages_says_so() {
    let with = |catalog| Extras { catalog, ..Extras::default() }.pdf(&[&text_at(72, 700, "Please wait...")]);
    let error = Input::from_bytes(with("/NeedsRendering true /AcroForm << /XFA [] >>")).unwrap_err();
    assert!(error.code() == "unsupported" && error.to_string().contains("XFA"), "{error}");
    assert_warns(with("/AcroForm << /Fields [] /XFA [] >>"), "XFA");
    assert_warns(with("/Collection << >>"), "portfolio");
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
