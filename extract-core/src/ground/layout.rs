//! Reads a Document Intelligence result: its text, and each word's box and bytes.

use std::fmt;
use std::ops::Range;

use super::page::{Word, usable_size};
use super::stored::{items, number, numbers};
use super::{Page, Region, Source};
use crate::json::Json;

/// Why a file gives no text. It quotes nothing from the file.
#[derive(Clone, Debug)]
pub struct LayoutError(String);

impl fmt::Display for LayoutError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "not a Document Intelligence layout: {}", self.0)
    }
}

impl std::error::Error for LayoutError {}

pub(super) fn read(bytes: &[u8]) -> Result<Source, LayoutError> {
    let json = Json::parse(bytes).map_err(|error| LayoutError(format!("it is not JSON ({error})")))?;
    let result = member(&json, "analyzeResult", "analyze_result").unwrap_or(&json);
    let Some(text) = result.get("content").and_then(Json::as_str) else {
        return Err(LayoutError(String::from(if result.get("readResults").is_some() {
            "it has the shape of API version 2; analyze the document with version 3 or later"
        } else if json.get("status").and_then(Json::as_str).is_some_and(|status| status != "succeeded") {
            "its `status` is not `succeeded`"
        } else {
            "it has no `content`"
        })));
    };
    let without_pages = |warning: &str| {
        let mut source = Source::new(text);
        source.warnings.push(format!("{warning}, so values have no page regions"));
        Ok(source)
    };
    let unit = match member(result, "stringIndexType", "string_index_type").and_then(Json::as_str) {
        None | Some("textElements") => Unit::TextElement,
        Some("unicodeCodePoint") => Unit::CodePoint,
        Some("utf16CodeUnit") => Unit::Utf16,
        Some(_) => return without_pages("the layout's `stringIndexType` is unknown"),
    };
    let mut cursor = Cursor { text, unit, byte: 0, offset: 0, patience: 4 * text.len() };
    let (mut pages, mut unplaced) = (Vec::<Page>::new(), 0);
    let listed = items(result.get("pages"));
    let stated = page_numbers(listed);
    let is_misnumbered = stated.is_none();
    for (json, number) in listed.iter().zip(stated.unwrap_or_else(|| (1..).take(listed.len()).collect())) {
        let mut page = read_page(json, number, &mut cursor, &mut unplaced);
        // The pages share out the whole text, so that selecting all of them loses nothing.
        match pages.last_mut() {
            Some(previous) => previous.range.end = page.range.start,
            None => page.range.start = 0,
        }
        pages.push(page);
    }
    if pages.is_empty() {
        return without_pages("the layout has no `pages`");
    }
    let wordless = unplaced == 0 && !text.trim().is_empty() && pages.iter().all(|page| page.words.is_empty());
    let mut source = Source::assemble(text.to_owned(), pages).with_unplaced(unplaced);
    source.warnings.extend(wordless.then(|| "the layout has no `words`, so values have no page regions".to_owned()));
    let renumbered = "the layout's page numbers are out of order, so its pages are numbered in their order";
    source.warnings.extend(is_misnumbered.then(|| renumbered.to_owned()));
    Ok(source)
}

/// The number of each page, if they rise. A page is selected, drawn and given its OCR by number, so no two may share one.
fn page_numbers(pages: &[Json]) -> Option<Vec<u32>> {
    let stated = |(json, position)| member(json, "pageNumber", "page_number").and_then(number).unwrap_or(position);
    let numbers: Vec<u32> = pages.iter().zip(1..).map(stated).collect();
    (!numbers.contains(&0) && numbers.is_sorted_by(|a, b| a < b)).then_some(numbers)
}

/// The REST API writes the first name, and the Python SDK's `to_dict` the second.
fn member<'a>(object: &'a Json, camel_case: &str, snake_case: &str) -> Option<&'a Json> {
    object.get(camel_case).or_else(|| object.get(snake_case))
}

fn read_page(json: &Json, page: u32, cursor: &mut Cursor<'_>, unplaced: &mut usize) -> Page {
    let size = json.get("width").and_then(number).zip(json.get("height").and_then(number)).filter(usable_size);
    let listed = items(json.get("words"));
    let mut spans: Vec<_> = listed.iter().filter_map(|word| Some((span(word.get("span")?)?, word))).collect();
    spans.sort_by_key(|(span, _)| span.start);

    let first_word = spans.first().map(|(span, _)| span.start);
    let stated = items(json.get("spans")).first().and_then(span).map(|span| span.start);
    let start = stated.into_iter().chain(first_word).min().and_then(|start| cursor.peek(start)).unwrap_or(cursor.byte);
    let words = spans.into_iter().filter_map(|(span, word)| {
        let range = cursor.take(span, word.get("content")?.as_str()?).filter(|range| range.start >= start)?;
        Some(Word { range, region: Region::scaled(page, size?, &polygon(word.get("polygon")?)?)? })
    });
    let words: Vec<Word> = words.collect();
    *unplaced += listed.len() - words.len();
    cursor.pass(start);
    Page { number: page, range: start..cursor.text.len(), size, words }
}

fn span(json: &Json) -> Option<Range<usize>> {
    let offset: usize = number(json.get("offset")?)?;
    Some(offset..offset.checked_add(number(json.get("length")?)?)?)
}

/// The REST API writes x and y in turn, and some SDKs write points.
fn polygon(json: &Json) -> Option<Vec<f64>> {
    numbers(json).or_else(|| {
        json.as_array()?.iter().flat_map(|point| ["x", "y"].map(|axis| point.get(axis).and_then(number))).collect()
    })
}

/// What an offset counts.
#[derive(Clone, Copy, PartialEq)]
enum Unit {
    TextElement,
    CodePoint,
    Utf16,
}

/// Turns rising offsets into bytes, in one pass over the text.
///
/// What makes a text element differs between versions of Unicode, so they are not counted here. Each word states its
/// text and its length in elements, and the cursor takes its bearings from every word anew.
struct Cursor<'a> {
    text: &'a str,
    unit: Unit,
    byte: usize,
    offset: usize,
    /// How many more characters may be walked, so that a file of wrong spans does not take quadratic time.
    patience: usize,
}

impl Cursor<'_> {
    /// The byte at `offset`. For text elements it is the earliest that it can be, as each is a character or more.
    fn peek(&mut self, offset: usize) -> Option<usize> {
        let (mut left, mut rest) = (offset.checked_sub(self.offset)?, self.text.get(self.byte..)?.chars());
        self.patience = self.patience.checked_sub(left).filter(|_| left <= rest.as_str().len())?;
        while left > 0 {
            left = left.checked_sub(self.unit.count(rest.next()?))?;
        }
        Some(self.text.len() - rest.as_str().len())
    }

    /// The bytes of the word at `span`, if the text there is `content`.
    fn take(&mut self, span: Range<usize>, content: &str) -> Option<Range<usize>> {
        let earliest = self.peek(span.start)?;
        let gap = earliest - self.byte;
        // An element of several characters between two words, such as CR LF, puts the second one later.
        let slack = if self.unit == Unit::TextElement { 2 * gap + 16 } else { 0 };
        let found = |start: &usize| self.text.get(*start..).is_some_and(|rest| rest.starts_with(content));
        let start = (earliest..=earliest + slack).find(found).filter(|_| !content.is_empty());
        (self.byte, self.offset) = start.map_or((earliest, span.start), |start| (start + content.len(), span.end));
        start.map(|start| start..self.byte)
    }

    /// Moves on to `byte`, unless it is there already.
    fn pass(&mut self, byte: usize) {
        if let Some(passed) = self.text.get(self.byte..byte) {
            self.offset = self.offset.saturating_add(passed.chars().map(|c| self.unit.count(c)).sum());
            self.byte = byte;
        }
    }
}

impl Unit {
    fn count(self, c: char) -> usize {
        if self == Unit::Utf16 { c.len_utf16() } else { 1 }
    }
}
