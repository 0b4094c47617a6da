//! OCR: a page is drawn, an engine finds its words, and those are put in rows.

mod azure;
mod rows;
mod straighten;
mod tables;
mod tesseract;

use std::collections::HashMap;

use extract_core::engine::source::{Input, InputFile, Pages, SourceError};
use image::GrayImage;

use self::azure::Azure;
use self::tesseract::Tesseract;
use crate::Formats;
use crate::task::{self, Answer, Task};

/// The longer side of a picture for Document Intelligence.
const AZURE_SIDE: u32 = 3500;
/// A word with this confidence is hardly ever noise.
const CLEAR: f64 = 0.8;

/// A way to read scans and photos, for [`Formats::with_ocr`]. `Debug` shows no key.
#[derive(Clone, Debug)]
pub struct Ocr(Engine);

#[derive(Clone, Debug)]
enum Engine {
    Tesseract(Tesseract),
    Azure(Azure),
}

/// What an engine found on one page.
struct Recognized {
    /// The page's width and height as it is shown, in the unit of the boxes.
    size: (f64, f64),
    words: Vec<Word>,
    /// The page has no ink, so nothing is lost if it has no words.
    is_blank: bool,
}

/// A box is left, top, right and bottom.
#[derive(Clone)]
struct Word {
    text: String,
    /// Its box on the page as that is shown.
    shown: [f64; 4],
    /// Its box once the page is upright and straight.
    level: [f64; 4],
    /// From 0 to 1.
    confidence: f64,
}

impl Ocr {
    /// The program `tesseract`, for these languages, such as `eng` or `deu+fra`. It blocks while it asks for them.
    ///
    /// # Errors
    ///
    /// If the program or a language is not installed. The error says how to get it.
    pub fn tesseract(languages: &str) -> Result<Ocr, SourceError> {
        Tesseract::new(languages).map(|tesseract| Ocr(Engine::Tesseract(tesseract)))
    }

    /// The layout model of an Azure Document Intelligence resource. It is sent a picture of each scanned page.
    ///
    /// # Errors
    ///
    /// If the endpoint is no `https` URL, or the key cannot be one. Only this machine may be reached by `http`.
    pub fn azure(endpoint: &str, key: &str) -> Result<Ocr, SourceError> {
        Azure::new(endpoint, key).map(|azure| Ocr(Engine::Azure(azure)))
    }

    /// Adds the words of the input's scanned pages.
    pub(crate) fn complete(&self, input: Input, file: &InputFile, formats: &Formats) -> Result<Input, SourceError> {
        let (mut pages, mut inked, mut unclear) = (Vec::new(), Vec::new(), Vec::new());
        for &page in input.scanned_pages() {
            let recognized = match &self.0 {
                Engine::Tesseract(tesseract) => tesseract.read(&grey(file, page, formats)?)?,
                Engine::Azure(azure) => azure.read(formats.page_image(file, page, AZURE_SIDE)?)?,
            };
            inked.extend((!recognized.is_blank).then_some(page));
            unclear.extend((2 * clear_letters(&recognized.words) < letters(&recognized.words)).then_some(page));
            pages.push((page, rows::in_reading_order(recognized)));
        }
        // OCR also finds the words that a page has already, such as a stamp, so what counts is whether the text grows.
        let before = lengths(&input);
        let mut input = input.with_recognized(pages);
        let after = lengths(&input);
        inked.retain(|page| before.get(page) == after.get(page));
        let flaws = [
            (inked, "OCR found no text in the pictures of pages"),
            (unclear, "OCR doubts most of what it read on pages, so text may be wrong or missing"),
        ];
        for (pages, flaw) in flaws.into_iter().filter(|(pages, _)| !pages.is_empty()) {
            input = input.with_warning(format!("{flaw} ({})", Pages::of(&pages)));
        }
        Ok(input)
    }
}

/// How much text each page has, by its number.
fn lengths(input: &Input) -> HashMap<u32, usize> {
    input.source().pages().iter().map(|page| (page.number(), page.range().len())).collect()
}

fn letters<'a>(words: impl IntoIterator<Item = &'a Word>) -> usize {
    words.into_iter().map(|word| word.text.chars().filter(|c| c.is_alphanumeric()).count()).sum()
}

fn clear_letters(words: &[Word]) -> usize {
    letters(words.iter().filter(|word| word.confidence >= CLEAR))
}

fn grey(file: &InputFile, page: u32, formats: &Formats) -> Result<GrayImage, SourceError> {
    match formats.perform(file, Task::Grey { page })? {
        Answer::Picture { width, height, bytes } => {
            GrayImage::from_raw(width, height, bytes).ok_or_else(task::mismatch)
        }
        _ => Err(task::mismatch()),
    }
}

/// The box around some points.
fn bounds(points: impl IntoIterator<Item = (f64, f64)>) -> [f64; 4] {
    let none = [f64::INFINITY, f64::INFINITY, f64::NEG_INFINITY, f64::NEG_INFINITY];
    points
        .into_iter()
        .fold(none, |[left, top, right, bottom], (x, y)| [left.min(x), top.min(y), right.max(x), bottom.max(y)])
}

/// A point, turned clockwise about the origin by an angle in radians.
fn turned((x, y): (f64, f64), angle: f64) -> (f64, f64) {
    let (sin, cos) = angle.sin_cos();
    (x * cos - y * sin, x * sin + y * cos)
}
