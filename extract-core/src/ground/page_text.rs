//! A page whose text is already set in rows and columns, with a box for each word.

use std::ops::Range;

use super::page::{Word, usable_size};
use super::source::PAGE_BREAK;
use super::{Page, Region, Source};

/// Unlike [`PageWords`](super::PageWords), it leaves to its writer what stands between two words.
pub(crate) struct PageText {
    size: (f64, f64),
    text: String,
    words: Vec<(Range<usize>, [f64; 4])>,
}

impl PageText {
    pub(crate) fn new(width: f64, height: f64) -> PageText {
        PageText { size: (width, height), text: String::new(), words: Vec::new() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// Adds a word. Its box is left, top, right and bottom.
    pub(crate) fn word(&mut self, text: &str, bounds: [f64; 4]) {
        self.words.push((self.text.len()..self.text.len() + text.len(), bounds));
        self.text.push_str(text);
    }

    /// Adds text that has no box, such as a space or the bar between two cells.
    pub(crate) fn separator(&mut self, text: &str) {
        self.text.push_str(text);
    }
}

impl Source {
    /// The pages are numbered from 1.
    pub(crate) fn from_page_texts(texts: Vec<PageText>) -> Source {
        let (mut text, mut pages, mut unplaced) = (String::new(), Vec::new(), 0);
        for (page, number) in texts.into_iter().zip(1..) {
            text.extend((number > 1).then_some(PAGE_BREAK));
            let (start, size) = (text.len(), Some(page.size).filter(usable_size));
            text.push_str(&page.text);
            let words = page.words.iter().filter_map(|(range, bounds)| {
                Some(Word {
                    range: start + range.start..start + range.end,
                    region: Region::scaled(number, size?, bounds)?,
                })
            });
            let words: Vec<Word> = words.collect();
            unplaced += page.words.len() - words.len();
            pages.push(Page { number, range: start..text.len(), size, words });
        }
        Source::assemble(text, pages).with_unplaced(unplaced)
    }
}
