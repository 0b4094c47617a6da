//! Pages: the words and boxes that a caller gives, and their place in a source's text.

use std::fmt;
use std::ops::Range;

use super::Region;

/// A gap of this many line heights parts two columns. A space is about a third of one, and 0.6 in a monospaced font.
const COLUMN_GAP: f64 = 0.8;
/// The least confidence of a word that is not doubted.
const SURE: f64 = 0.8;

/// One page's words and their boxes, for [`Source::from_pages`](super::Source::from_pages).
///
/// ```
/// use extract_core::ground::{PageWords, Source};
///
/// let mut page = PageWords::new(595.0, 842.0);
/// page.push("Total", [72.0, 700.0, 98.0, 710.0]);
/// page.push("8.25", [101.0, 700.0, 122.0, 710.0]);
/// assert_eq!(Source::from_pages([page]).text(), "Total 8.25");
/// ```
#[derive(Clone)]
pub struct PageWords {
    size: (f64, f64),
    words: Vec<GivenWord>,
}

#[derive(Clone)]
struct GivenWord {
    text: String,
    bounds: [f64; 4],
    /// Its box once the page is turned upright and straightened.
    level: [f64; 4],
    is_doubted: bool,
}

impl PageWords {
    /// An empty page of this size, in the unit of its boxes: points, pixels or any other.
    pub fn new(width: f64, height: f64) -> PageWords {
        PageWords { size: (width, height), words: Vec::new() }
    }

    /// Adds the next word in reading order, or a whole segment of a line, as some OCR engines give. The box is left,
    /// top, right and bottom, from the page's top left corner.
    pub fn push(&mut self, text: impl AsRef<str>, bounds: [f64; 4]) {
        self.push_recognized(text, bounds, bounds, 1.0);
    }

    /// As [`push`](Self::push), for a word that OCR read on a page that may be turned or tilted.
    ///
    /// `bounds` is its box on the page as that is shown. `level` is its box once the page is upright and straight, and
    /// decides where lines and columns part. `confidence` runs from 0 to 1, and a word below 0.8 is doubted: the engine
    /// gives the warning `ocr_doubt` for a value that rests on it.
    pub fn push_recognized(&mut self, text: impl AsRef<str>, bounds: [f64; 4], level: [f64; 4], confidence: f64) {
        let (text, is_sure) = (text.as_ref().trim(), confidence >= SURE);
        if !text.is_empty() {
            self.words.push(GivenWord { text: text.to_owned(), bounds, level, is_doubted: !is_sure });
        }
    }

    /// The page without the words whose middle is `taken`. That is given fractions of the width and of the height.
    #[cfg(feature = "engine")]
    pub(super) fn without(&self, taken: impl Fn(f64, f64) -> bool) -> PageWords {
        let is_free = |word: &&GivenWord| {
            let [left, top, right, bottom] = word.bounds;
            !taken((left + right) / 2.0 / self.size.0, (top + bottom) / 2.0 / self.size.1)
        };
        PageWords { size: self.size, words: self.words.iter().filter(is_free).cloned().collect() }
    }

    /// The bytes of the doubted words, in the text that [`write`](Self::write) made `page` of.
    pub(super) fn doubted(&self, page: &Page) -> impl Iterator<Item = Range<usize>> {
        let (mut end, mut previous) = (page.range.start, None);
        self.words.iter().filter_map(move |word| {
            let gap = previous.replace(&word.level).map_or("", |before| separator(before, &word.level));
            end += gap.len() + word.text.len();
            word.is_doubted.then(|| end - word.text.len()..end)
        })
    }

    pub(super) fn len(&self) -> usize {
        self.words.len()
    }

    /// Appends the words to `text`.
    pub(super) fn write(&self, number: u32, text: &mut String) -> Page {
        let (start, size) = (text.len(), Some(self.size).filter(usable_size));
        let (mut words, mut previous) = (Vec::with_capacity(self.words.len()), None);
        for GivenWord { text: word, bounds, level, .. } in &self.words {
            text.push_str(previous.replace(level).map_or("", |before| separator(before, level)));
            let range = text.len()..text.len() + word.len();
            text.push_str(word);
            words.extend(
                size.and_then(|size| Region::scaled(number, size, bounds)).map(|region| Word { range, region }),
            );
        }
        Page { number, range: start..text.len(), size, words }
    }
}

fn separator(&[left, top, right, bottom]: &[f64; 4], next: &[f64; 4]) -> &'static str {
    let &[next_left, next_top, next_right, next_bottom] = next;
    let height = (bottom - top).min(next_bottom - next_top);
    let shared = bottom.min(next_bottom) - top.max(next_top);
    // Measured on either side, for scripts that run from the right.
    let gap = (next_left - right).max(left - next_right);
    match (shared >= height / 2.0, gap > COLUMN_GAP * height) {
        (true, false) => " ",
        (true, true) => "  ",
        (false, _) => "\n",
    }
}

pub(super) fn usable_size(&(width, height): &(f64, f64)) -> bool {
    [width, height].iter().all(|side| side.is_finite() && *side > 0.0)
}

impl fmt::Debug for PageWords {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PageWords").field("size", &self.size).field("words", &self.words.len()).finish()
    }
}

/// A page of a [`Source`](super::Source).
#[derive(Clone)]
pub struct Page {
    pub(super) number: u32,
    pub(super) range: Range<usize>,
    pub(super) size: Option<(f64, f64)>,
    /// In the order of the text, and apart from each other.
    pub(super) words: Vec<Word>,
}

/// Bytes of the text that have a box.
#[derive(Clone)]
pub(super) struct Word {
    pub(super) range: Range<usize>,
    pub(super) region: Region,
}

impl Page {
    /// Its number in the document, from 1.
    pub fn number(&self) -> u32 {
        self.number
    }

    /// Its bytes of the source's text.
    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// Its width and height, in the unit that they were given in. Plain text has none.
    pub fn size(&self) -> Option<(f64, f64)> {
        self.size
    }

    /// The same page, for a text in which it begins at `start`.
    pub(super) fn moved_to(&self, start: usize) -> Page {
        let moved = |range: &Range<usize>| range.start - self.range.start + start..range.end - self.range.start + start;
        let words = self.words.iter().map(|word| Word { range: moved(&word.range), region: word.region }).collect();
        Page { number: self.number, range: moved(&self.range), size: self.size, words }
    }

    /// The boxes that `range` of `text` touches, each cut down to its part.
    pub(super) fn boxes(&self, text: &str, range: Range<usize>) -> impl Iterator<Item = Region> {
        let first = self.words.partition_point(|word| word.range.end <= range.start);
        self.words.iter().skip(first).take_while(move |word| word.range.start < range.end).map(move |word| {
            if range.start <= word.range.start && word.range.end <= range.end {
                return word.region;
            }
            // Nothing says where in its box a character stands, so each gets an equal share. The count is bounded,
            // as one box may hold a whole page with thousands of values.
            let length = |end: usize| match text.get(word.range.start..end.clamp(word.range.start, word.range.end)) {
                Some(part) if word.range.len() <= 1024 => part.chars().count() as f64,
                part => part.map_or(0.0, |part| part.len() as f64),
            };
            let whole = length(word.range.end).max(1.0);
            word.region.part(length(range.start) / whole, length(range.end) / whole)
        })
    }
}

impl fmt::Debug for Page {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Page")
            .field("number", &self.number)
            .field("range", &self.range)
            .field("size", &self.size)
            .finish_non_exhaustive()
    }
}
