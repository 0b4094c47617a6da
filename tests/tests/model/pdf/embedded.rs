//! Files inside a PDF.

use extract_core::engine::source::{InputFile, SourceError};

use crate::pdf_writer::{Extras, deflated, stream};

const LISTED: &str = "/Names << /EmbeddedFiles << /Kids [<< /Names [(a) 10 0 R] >>] >> >>";

fn files(catalog: &str, page: &str, data: &[u8]) -> Result<Vec<(String, Vec<u8>)>, SourceError> {
    let description = b"<< /F (x) /UF (../factur-x.xml) /EF << /F 9 0 R >> >>".to_vec();
    let objects = vec![stream("/Filter /FlateDecode", data), description];
    let files =
        InputFile::from_bytes(Extras { catalog, page, objects, ..Extras::default() }.pdf(&[""])).embedded_files()?;
    Ok(files.iter().map(|file| (file.name().to_owned(), file.bytes().to_vec())).collect())
}

#[test]
fn a_file_is_found_once_wherever_it_is_listed() {
    let (both, attached) = (format!("{LISTED} /AF [10 0 R]"), "/Annots [<< /Subtype /FileAttachment /FS 10 0 R >>]");
    for (catalog, page) in [(LISTED, ""), ("/AF [10 0 R]", ""), (&both, attached), ("", attached)] {
        let found = files(catalog, page, &deflated(b"<Invoice/>")).unwrap();
        assert_eq!(found, [(String::from("factur-x.xml"), b"<Invoice/>".to_vec())]);
    }
    assert!(files("", "", b"").unwrap().is_empty());
    assert!(InputFile::from_bytes("Plain text").embedded_files().unwrap().is_empty());
}

#[test]
fn a_damaged_or_huge_file_is_an_error() {
    assert_eq!(files(LISTED, "", &deflated(b"<Invoice/>")[..12]).unwrap_err().code(), "unreadable");
    // A block with fixed codes: one zero, and then copies of 258 bytes, to 67 MiB in all.
    let bits = format!("110{}{}0000000", "00110000", "1100010100000".repeat((67 << 20) / 258));
    let packed = bits.as_bytes().chunks(8).map(|bits| bits.iter().rfold(0, |byte, bit| byte << 1 | (bit & 1)));
    let error = files(LISTED, "", &[0x78, 1].into_iter().chain(packed).collect::<Vec<u8>>()).unwrap_err();
    assert!(error.code() == "too_large" && error.to_string().contains("64 MiB"), "{error}");
}
