//! Text, chunks, images and layout files as inputs.

use std::fs;

use extract_core::engine::source::{FoundFiles, Input, InputFile, Pages};
use serde_json::json;

use crate::pdf_writer::{SCAN, pdf, text_at};

/// Reads the first of these files, which lie in one folder.
fn read(files: &[(&str, &[u8])]) -> Result<Input, extract_core::engine::source::SourceError> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    Input::read(folder.path().join(files[0].0))
}

fn layout() -> Vec<u8> {
    let span = json!({"offset": 0, "length": 5});
    let word = json!({"content": "Total", "polygon": [1, 1, 2, 1, 2, 2, 1, 2], "span": span});
    let page = json!({"pageNumber": 1, "width": 8, "height": 11, "words": [word], "spans": [span]});
    json!({"analyzeResult": {"content": "Total", "pages": [page]}}).to_string().into_bytes()
}

#[test]
fn text_is_the_same_however_it_was_saved() {
    for bytes in ["# Café\n\n| 8.25 |\n", "\u{feff}# Café\r\n\r\n| 8.25 |\r\n"] {
        let input = read(&[("a.md", bytes.as_bytes())]).unwrap();
        assert_eq!(input.message(false).unwrap().text(), "# Café\n\n| 8.25 |\n");
    }
}

#[test]
fn the_hash_is_the_sha_256_of_the_content() {
    let abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    assert_eq!([Input::text("abc").hash(), InputFile::from_bytes("abc").hash()], [abc; 2]);
    assert_ne!(Input::chunks(["a", "b"]).hash(), Input::chunks(["b", "a"]).hash());
}

#[test]
fn what_cannot_be_sent_whole_is_named() {
    let (long, large) = (vec![b'a'; (8 << 20) + 1], [b"\xFF\xD8\xFF", &*vec![0; 20 << 20]].concat());
    let cases: [(_, &[u8], _, _); 9] = [
        ("a.txt", b"caf\xe9", true, "unsupported"),
        ("a.txt", b"T\0o\0", true, "unsupported"),
        ("a.json", b"{}", true, "unsupported"),
        ("a.txt", b" \r\n", true, "no_text"),
        ("a.pdf", b"<html>Sign in</html>", true, "unreadable"),
        ("a.png", b"<html>Sign in</html>", true, "unreadable"),
        ("a.jpg", b"\xFF\xD8\xFF\xE0", false, "needs_files"),
        ("a.txt", &long, true, "too_large"),
        ("a.jpg", &large, true, "too_large"),
    ];
    for (name, bytes, takes_files, code) in cases {
        let error = read(&[(name, bytes)]).and_then(|input| input.message(takes_files)).unwrap_err();
        assert_eq!(error.code(), code, "{name}: {error}");
    }
    let huge = tempfile::NamedTempFile::new().unwrap();
    huge.as_file().set_len(129 << 20).unwrap();
    assert_eq!(InputFile::open(huge.path()).unwrap_err().code(), "too_large");
}

#[test]
fn a_layout_beside_a_scan_gives_it_text_and_boxes() {
    for name in ["a.b.pdf.layout.json", "a.b.pdf.ocr.json", "a.b.layout.json"] {
        let input = read(&[("a.b.pdf", &pdf(&[SCAN])), (name, &layout())]).unwrap();
        assert_eq!((input.source().pages()[0].size(), input.warnings()), (Some((8.0, 11.0)), vec![]));
        assert_eq!(input.message(false).unwrap().text(), "Total");
        assert!(input.message(true).unwrap().file().is_some());
        assert_eq!(FoundFiles::search(["a.b.pdf", name]).documents(), ["a.b.pdf"].map(std::path::PathBuf::from));
    }
    assert_eq!(FoundFiles::search(["a.PDF", "a.json"]).documents().len(), 2);
}

#[test]
fn a_layout_that_is_broken_partial_or_missing_is_only_a_warning() {
    let page = text_at(72, 700, "Own");
    let cases: [(_, &[u8], &[u8], _); 4] = [
        ("a.pdf", &pdf(&[&page]), b"{", "not JSON"),
        ("a.pdf", &pdf(&[&page]), br#"{"content": ""}"#, "no text"),
        ("a.pdf", &pdf(&[&page, &page]), &layout(), "lacks pages of the document (2)"),
        ("a.txt", b"Own", &layout(), "not the document's"),
    ];
    for (name, document, layout, reason) in cases {
        let input = read(&[(name, document), ("a.layout.json", layout)]).unwrap();
        assert!(input.message(false).unwrap().text().starts_with("Own"));
        assert!(input.warnings()[0].contains(reason), "{:?}", input.warnings());
    }
    let folder = tempfile::tempdir().unwrap();
    let input = InputFile::from_bytes("Own").with_layout(folder.path().join("absent.json")).decode().unwrap();
    assert!(input.warnings()[0].contains("cannot be read"));
}

#[test]
fn a_selection_of_pages_reads_as_it_is_written() {
    assert_eq!(" 1 - 3, 7,10-".parse::<Pages>().unwrap().to_string(), "1-3,7,10-");
    for wrong in ["", "0", "3-1", "-2", "1,,2", "one"] {
        assert!(wrong.parse::<Pages>().is_err(), "{wrong}");
    }
    let input = InputFile::from_bytes("One\u{c}Two\u{c}Three").with_pages(2..=2).decode().unwrap();
    assert_eq!(input.source().text(), "Two");
}
