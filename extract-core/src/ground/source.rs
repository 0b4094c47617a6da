//! A document's text, its pages, and what the caller knows of its conventions.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::index::Index;
use super::tokens::MAX_BYTES;
use super::{DateOrder, DecimalMark, LayoutError, Page, PageWords, layout};

/// What stands between two pages of the text.
pub(super) const PAGE_BREAK: char = '\u{c}';

/// A document's text, with pages and word boxes where they are known.
///
/// The first search builds an index, which later searches share, from any thread. `Debug` shows no text.
///
/// ```
/// use extract_core::ground::{DateOrder, Source};
///
/// let source = Source::new("Invoice of 03/04/2025\u{c}Total 8.25").with_dates(DateOrder::Dmy);
/// assert_eq!(&source.text()[source.pages()[1].range()], "Total 8.25");
/// ```
#[derive(Clone)]
pub struct Source {
    text: Arc<str>,
    pages: Arc<[Page]>,
    pub(super) warnings: Vec<String>,
    /// The words that OCR doubts, in order: the number of the page, and bytes that count from that page's start.
    pub(super) doubted: Vec<(u32, Range<usize>)>,
    pub(super) dates: Option<DateOrder>,
    pub(super) decimals: Option<DecimalMark>,
    index: Arc<OnceLock<Index>>,
}

impl Source {
    /// Plain text. A form feed ends a page, as in the output of `pdftotext`.
    pub fn new(text: impl Into<String>) -> Source {
        let text = text.into();
        let mut start = 0;
        let body = text.trim_end_matches(['\r', '\n']).strip_suffix(PAGE_BREAK).unwrap_or(&text);
        let pages = body.split(PAGE_BREAK).zip(1..).map(|(page, number)| {
            let range = start..start + page.len();
            start = range.end + PAGE_BREAK.len_utf8();
            Page { number, range, size: None, words: Vec::new() }
        });
        let pages = pages.collect();
        Source::assemble(text, pages)
    }

    /// Pages of words with boxes, from a PDF or from OCR. They are numbered from 1.
    ///
    /// The text is the words in the order given. The boxes decide what stands between two of them: a space, two
    /// spaces across a gap as wide as a column's, or a line break.
    pub fn from_pages(pages: impl IntoIterator<Item = PageWords>) -> Source {
        let (mut text, mut laid_out, mut unplaced) = (String::new(), Vec::new(), 0);
        let mut doubted = Vec::new();
        for (words, number) in pages.into_iter().zip(1..) {
            if number > 1 {
                text.push(PAGE_BREAK);
            }
            let page = words.write(number, &mut text);
            unplaced += words.len() - page.words.len();
            let start = page.range.start;
            doubted.extend(words.doubted(&page).map(|word| (number, word.start - start..word.end - start)));
            laid_out.push(page);
        }
        Source::assemble(text, laid_out).with_unplaced(unplaced).with_doubted(doubted)
    }

    /// The JSON result of Azure Document Intelligence, version 3 or 4, with or without its envelope. The text is its
    /// `content`, and its offsets may count text elements, code points or UTF-16 units.
    ///
    /// Missing or broken pages and boxes are [warnings](Self::warnings): values are still found, without regions.
    ///
    /// # Errors
    ///
    /// If it is not JSON, or has no `content`.
    pub fn from_layout(json: impl AsRef<[u8]>) -> Result<Source, LayoutError> {
        layout::read(json.as_ref())
    }

    /// States the order of numeric dates. Otherwise the dates that have one reading settle it, where they agree.
    #[must_use]
    pub fn with_dates(self, order: DateOrder) -> Source {
        Source { dates: Some(order), index: Arc::default(), ..self }
    }

    /// States the decimal mark. Otherwise the amounts that have one reading settle it, where they agree.
    #[must_use]
    pub fn with_decimals(self, mark: DecimalMark) -> Source {
        Source { decimals: Some(mark), index: Arc::default(), ..self }
    }

    /// A source of the pages whose numbers `keep` accepts. They keep their numbers; offsets are of the new text.
    #[must_use]
    pub fn select_pages(&self, mut keep: impl FnMut(u32) -> bool) -> Source {
        let (mut text, mut pages) = (String::new(), Vec::new());
        for page in self.pages.iter().filter(|page| keep(page.number)) {
            if !pages.is_empty() {
                text.push(PAGE_BREAK);
            }
            pages.push(page.moved_to(text.len()));
            text.push_str(self.text.get(page.range()).unwrap_or_default());
        }
        let (warnings, dates, decimals) = (self.warnings.clone(), self.dates, self.decimals);
        Source { warnings, dates, decimals, doubted: self.doubted.clone(), ..Source::assemble(text, pages) }
    }

    /// The text. Every offset counts its bytes.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The pages, in order.
    pub fn pages(&self) -> &[Page] {
        &self.pages
    }

    /// What was wrong with the boxes, the layout file or the text's size. It quotes no text.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The pages, and the words of each, must be in the order of the text and on its character boundaries.
    pub(super) fn assemble(text: String, pages: Vec<Page>) -> Source {
        let too_long = format!("the text is longer than {} MiB, so it is not searched", MAX_BYTES >> 20);
        let warnings = Vec::from_iter((text.len() > MAX_BYTES).then_some(too_long));
        Source {
            text: text.into(),
            pages: pages.into(),
            warnings,
            doubted: Vec::new(),
            dates: None,
            decimals: None,
            index: Arc::default(),
        }
    }

    pub(super) fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::new(self))
    }

    pub(super) fn with_doubted(self, doubted: Vec<(u32, Range<usize>)>) -> Source {
        Source { doubted, ..self }
    }

    pub(super) fn with_unplaced(mut self, words: usize) -> Source {
        if words > 0 {
            self.warnings.push(format!("words without a usable box or span have no page region ({words} in all)"));
        }
        self
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source")
            .field("bytes", &self.text.len())
            .field("pages", &self.pages.len())
            .field("dates", &self.dates)
            .field("decimals", &self.decimals)
            .finish_non_exhaustive()
    }
}
