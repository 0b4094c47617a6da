//! The Document Intelligence result that may lie beside a document.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::file::read_bounded;
use super::{Input, Pages};
use crate::Source;
use crate::ground::Page;

/// `.ocr.json` is what Document Intelligence Studio writes.
const SUFFIXES: [&str; 2] = [".layout.json", ".ocr.json"];
/// Chunks add markup and headings of their own, and OCR misreads, so a few of a text's words are in no layout.
const SHARED_PERCENT: usize = 80;

/// Whether `path` is named as the layout of another file, and so is no document of its own in a batch.
pub(super) fn is_layout(path: impl AsRef<Path>) -> bool {
    let name = path.as_ref().file_name().unwrap_or_default().to_string_lossy();
    SUFFIXES.iter().any(|suffix| name.ends_with(suffix))
}

/// For `scan.pdf`, the first there is of `scan.pdf.layout.json`, `scan.pdf.ocr.json`, `scan.layout.json` and
/// `scan.ocr.json`.
pub(super) fn beside(document: &Path) -> Option<PathBuf> {
    let stems = [document.to_owned(), document.with_extension("")];
    let mut names = stems.iter().flat_map(|stem| {
        SUFFIXES.map(|suffix| {
            let mut name = stem.clone().into_os_string();
            name.push(suffix);
            PathBuf::from(name)
        })
    });
    names.find(|name| name.symlink_metadata().is_ok())
}

/// The layout's text and boxes, or the reason to do without them.
pub(super) fn read(path: &Path) -> Result<Source, String> {
    let bytes = read_bounded(path).map_err(|error| error.to_string())?;
    let layout = Source::from_layout(bytes).map_err(|error| error.to_string())?;
    if layout.text().trim().is_empty() { Err(String::from("it has no text")) } else { Ok(layout) }
}

/// Fails, with the reason, unless `layout` is of this very file and of all of it. A layout may have been left behind by an
/// earlier file of the same name, and the service's free tier stops after two pages.
pub(super) fn require_same_file(input: &Input, layout: &Source) -> Result<(), String> {
    let own = &input.source;
    if input.file.is_none() && input.scanned.is_empty() && own.pages().iter().all(|page| page.size().is_none()) {
        let is_same = own.text().split_whitespace().eq(layout.text().split_whitespace());
        return if is_same { Ok(()) } else { Err(String::from("its text is not the document's")) };
    }
    if layout.pages().iter().map(Page::number).max() > own.pages().iter().map(Page::number).max() {
        return Err(String::from("it has more pages than the document, so it is of another one"));
    }
    let has_content = |page: &&Page| !page.range().is_empty() || input.scanned.contains(&page.number());
    let mut lacking = Vec::new();
    for page in own.pages().iter().filter(has_content) {
        match layout.pages().iter().find(|other| other.number() == page.number()) {
            Some(other) => require_same_numbers(text_of(own, page), text_of(layout, other))?,
            None => lacking.push(page.number()),
        }
    }
    if !lacking.is_empty() {
        return Err(format!("it lacks pages of the document ({})", Pages::of(&lacking)));
    }
    require_same_words(own.text(), layout)
}

fn text_of<'a>(source: &'a Source, page: &Page) -> &'a str {
    source.text().get(page.range()).unwrap_or_default()
}

/// Two invoices of one supplier share most of their words, and differ in their numbers.
fn require_same_numbers(own: &str, layout: &str) -> Result<(), String> {
    let digits = |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>();
    // Only digits are compared, because two readers may split and punctuate one number in different ways.
    let printed = digits(layout);
    let numbers: HashSet<String> = own.split_whitespace().map(digits).collect();
    if numbers.iter().all(|number| printed.contains(number)) {
        Ok(())
    } else {
        Err(String::from("it lacks numbers of the file's own text, so it may be of another document"))
    }
}

/// Fails, with the reason, if `layout` lacks a fifth of the distinct words of `text`.
pub(super) fn require_same_words(text: &str, layout: &Source) -> Result<(), String> {
    let (wanted, printed) = (words(text), words(layout.text()));
    let is_same = wanted.intersection(&printed).count() * 100 >= wanted.len() * SHARED_PERCENT;
    if is_same { Ok(()) } else { Err(String::from("it is of another document, or of only a part of this one")) }
}

fn words(text: &str) -> HashSet<&str> {
    // Where a script has no spaces, lines break anywhere, so each of its characters counts as a word.
    let unspaced = |c: char| matches!(c, '\u{E00}'..='\u{EFF}' | '\u{3040}'..='\u{9FFF}');
    let spaced = text.split(|c: char| !c.is_alphanumeric() || unspaced(c)).filter(|word| !word.is_empty());
    spaced.chain(text.matches(unspaced)).collect()
}
