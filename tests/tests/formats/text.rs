//! CSV and XML in their charsets, and the kinds of file that are refused by name.

use crate::samples::{assert_fails, assert_warns, blank, named, text};

#[test]
fn a_csv_reads_the_same_however_it_was_saved() {
    let clean = "Name;Amount\nMüller;8,25 €\n";
    let utf16 = |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{clean}").encode_utf16().flat_map(bytes).collect();
    let saved: [Vec<u8>; 5] = [
        clean.into(),
        format!("\u{feff}{}", clean.replace('\n', "\r\n")).into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        b"Name;Amount\r\nM\xFCller;8,25 \x80\r\n".into(),
    ];
    for bytes in saved {
        assert_eq!(text("list.CSV", bytes), clean);
    }
}

#[test]
fn a_charset_that_can_only_be_guessed_gives_a_warning() {
    assert_warns("list.csv", *b"\xCC\xEE\xF1\xEA\xE2\xE0;8,25", "read as Windows-1252");
    assert_warns("list.csv", *b"\xA3\xF3d\x9F;8,25", "read as Windows-1252");
    assert_warns("list.csv", *b"\xEF\xBB\xBFM\xFCller", "characters are lost");
}

#[test]
fn xml_is_text_in_the_charset_that_it_declares() {
    let xml = b"<?xml version='1.0' encoding='ISO-8859-2'?><City>\xA3\xF3d\xBC</City>";
    assert!(text("invoice.xml", *xml).ends_with("?><City>Łódź</City>"));
}

#[test]
fn plain_text_is_still_only_utf8() {
    assert_fails(named("a.txt", *b"M\xFCller").decode(), "unsupported", "UTF-8");
    assert_fails(named("a.csv", *b"a\0b\0").decode(), "unsupported", "named as text");
}

#[test]
fn other_kinds_are_refused_by_name_whatever_they_are_called() {
    let compound = b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1";
    let cases: [(&str, &[u8], &str); 10] = [
        ("IMG_1.HEIC", b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "a HEIC image, which is not read: save it as JPEG"),
        ("IMG_1.jpg", b"\0\0\0\x18ftypmif1\0\0\0\0mif1heic", "a HEIC image"),
        ("a.avif", b"\0\0\0\x1Cftypavif", "an AVIF image"),
        ("a.bmp", b"BM\x3A\0\0\0\0\0\0\0", "a BMP image"),
        ("a.msg", compound, "Outlook MSG"),
        ("a.xls", compound, "save it as XLSX"),
        ("locked.xlsx", compound, "with a password"),
        ("a.doc", b"{\\rtf1 Total}", "an RTF document"),
        ("a.pdf", b"\x1F\x8B\x08\0", "a gzip archive"),
        ("a.xml.p7m", b"0\x82", "wrapped in a signature"),
    ];
    for (name, bytes, words) in cases {
        assert_fails(named(name, bytes).decode(), "unsupported", words);
    }
}

#[test]
fn xml_or_a_photo_that_is_cut_off_gives_a_warning() {
    let xml = "<?xml version='1.0'?><bill><by>R&D</by><total>8.25</total><paid/></bill>";
    assert_eq!(text("a.xml", xml), xml);
    for length in [xml.len() - 7, xml.len() - 20] {
        assert_warns("a.xml", &xml[..length], "cut off");
    }
    let jpeg =
        extract_formats::Formats::new().page_image(&named("a.png", blank(200, 200)), 1, 200).unwrap().into_bytes();
    let is_cut = |bytes: &[u8]| named("a.jpg", bytes).decode().unwrap().warnings().concat().contains("cut off");
    assert!(is_cut(&jpeg[..jpeg.len() - 40]) && !is_cut(&jpeg) && !is_cut(&[&jpeg[..], b"a video"].concat()));
}
