//! Words that OCR read: how they join a source, and which values rest on those that it doubts.

use std::collections::BTreeMap;
use std::ops::Range;

use super::page::Word;
use super::{Page, PageWords, Region, Source};
use crate::leaf::{Leaf, Scalar};
use crate::shape::Field;

impl Source {
    /// Adds words to the end of the pages with these numbers. A word is left out where the page has one already.
    pub(crate) fn with_recognized(&self, recognized: &BTreeMap<u32, PageWords>) -> Source {
        let (mut text, mut pages, mut doubted) = (String::new(), Vec::new(), self.doubted.clone());
        for page in self.pages() {
            text.extend((!pages.is_empty()).then_some('\u{c}'));
            let mut joined = page.moved_to(text.len());
            text.push_str(self.text().get(page.range()).unwrap_or_default());
            if let Some(words) = recognized.get(&page.number) {
                let words = words.without(|x, y| page.words.iter().any(|Word { region, .. }| holds(region, x, y)));
                text.push_str(if page.range.is_empty() || words.len() == 0 { "" } else { "\n\n" });
                let added = words.write(page.number, &mut text);
                let in_page = |range: Range<usize>| range.start - joined.range.start..range.end - joined.range.start;
                doubted.extend(words.doubted(&added).map(|range| (page.number, in_page(range))));
                joined.words.extend(added.words);
                joined = Page { range: joined.range.start..text.len(), size: page.size.or(added.size), ..joined };
            }
            pages.push(joined);
        }
        doubted.sort_by_key(|(page, range)| (*page, range.start));
        let source = Source::assemble(text, pages).with_warnings(self.warnings.clone());
        source.with_doubted(doubted).with_default_conventions(self.conventions())
    }

    /// Whether OCR doubts any of its words.
    pub(crate) fn has_doubts(&self) -> bool {
        !self.doubted.is_empty()
    }

    /// Whether the value is printed, and only in places that have a word which OCR doubts.
    pub(crate) fn doubts(&self, value: Scalar) -> bool {
        let leaf = Leaf { path: String::new(), field: &Field::PLAIN, grounded: true, lenient: false, value };
        let index = self.index();
        let hits = index.find(&leaf);
        !hits.is_empty() && hits.iter().all(|hit| self.is_doubted(index.range(*hit)))
    }

    fn is_doubted(&self, place: Range<usize>) -> bool {
        let first = self.pages().partition_point(|page| page.range.end <= place.start);
        self.pages().iter().skip(first).take_while(|page| page.range.start < place.end).any(|page| {
            let (start, end) = (place.start.saturating_sub(page.range.start), place.end - page.range.start);
            let next = self.doubted.partition_point(|(number, word)| (*number, word.end) <= (page.number, start));
            self.doubted.get(next).is_some_and(|(number, word)| *number == page.number && word.start < end)
        })
    }
}

fn holds(region: &Region, x: f64, y: f64) -> bool {
    (region.left()..=region.right()).contains(&x) && (region.top()..=region.bottom()).contains(&y)
}
