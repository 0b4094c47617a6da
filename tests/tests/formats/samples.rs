//! The sample files, and short ways to read a file.

use std::io::Cursor;

use extract_core::Source;
use extract_core::engine::source::{InputFile, SourceError};
use extract_core::ground::Region;
use extract_formats::Formats;
use image::{GrayImage, ImageFormat, Luma};

/// The right reply for `bill.html`, and for the samples that show it.
pub const REPLY: &str =
    r#"{"number":"R-1042","date":"2025-03-17","note":null,"lines":[{"item":"Nails","amount":30.00}],"total":30.00}"#;

pub fn bytes(name: &str) -> Vec<u8> {
    std::fs::read(extract_tests::repo("tests/tests/formats/files").join(name)).unwrap()
}

pub fn sample(name: &str) -> InputFile {
    InputFile::from_bytes(bytes(name)).with_name(name)
}

pub fn named(name: &str, bytes: impl Into<Vec<u8>>) -> InputFile {
    InputFile::from_bytes(bytes).with_name(name).with_decoder(Formats::new())
}

/// The text of a file that gives no warning.
#[track_caller]
pub fn text(name: &str, bytes: impl Into<Vec<u8>>) -> String {
    let input = named(name, bytes).decode().unwrap();
    assert_eq!(input.warnings(), [""; 0]);
    input.source().text().to_owned()
}

#[track_caller]
pub fn assert_warns(name: &str, bytes: impl Into<Vec<u8>>, words: &str) {
    let warnings = named(name, bytes).decode().unwrap().warnings();
    assert!(matches!(&warnings[..], [only] if only.contains(words)), "{warnings:?}");
}

#[track_caller]
pub fn assert_fails<T: std::fmt::Debug>(result: Result<T, SourceError>, code: &str, words: &str) {
    let error = result.unwrap_err();
    assert!(error.code() == code && error.to_string().contains(words), "{}: {error}", error.code());
}

/// A white PNG.
pub fn blank(width: u32, height: u32) -> Vec<u8> {
    let mut png = Cursor::new(Vec::new());
    GrayImage::from_pixel(width, height, Luma([255])).write_to(&mut png, ImageFormat::Png).unwrap();
    png.into_inner()
}

/// The boxes of each place where the source prints this amount.
pub fn boxes(source: &Source, amount: &str) -> Vec<Region> {
    let transcript = source.transcript();
    let readings = transcript.readings().iter().filter(|reading| reading.amount() == amount.parse().ok());
    readings.flat_map(|reading| transcript.place(reading.words()).unwrap().regions().to_vec()).collect()
}

#[track_caller]
pub fn assert_covers(region: Region, (x, y): (f64, f64)) {
    let covers = (region.left()..region.right()).contains(&x) && (region.top()..region.bottom()).contains(&y);
    assert!(covers && region.right() - region.left() < 0.2 && region.bottom() - region.top() < 0.2, "{region:?}");
}
