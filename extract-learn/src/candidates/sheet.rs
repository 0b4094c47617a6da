//! A source laid out for features: its rows, the words in them, and where each stands across the page.

use std::ops::Range;

use extract_core::Source;
use extract_core::ground::{Transcript, Word};

use crate::hash::Hash;

/// How many words beside a value, or of a neighbouring row, describe it.
const NEAR: usize = 6;

/// How many words of a row are searched for a heading.
const WIDEST_ROW: usize = 64;

pub(crate) struct Sheet<'a> {
    text: &'a str,
    pub(crate) transcript: Transcript<'a>,
    /// The words of each row.
    pub(super) rows: Vec<Range<usize>>,
    /// The hash of each word. Digits have that of their count.
    pub(super) tokens: Vec<Hash>,
    /// The hashes of the words that are made of letters, which are called terms here, and their indices.
    terms: Vec<Hash>,
    term_words: Vec<usize>,
    /// How many terms precede each word, and the end.
    terms_before: Vec<usize>,
    /// Each word's left and right edge, as fractions of the text's width.
    edges: Vec<(f64, f64)>,
    median_height: f64,
}

impl<'a> Sheet<'a> {
    pub(crate) fn new(source: &'a Source) -> Sheet<'a> {
        let transcript = source.transcript();
        let words = transcript.words();
        let token = |word: &Word<'_>| match is_digits(word) {
            true => name!("digits").number(word.folded().len()),
            false => Hash::of(word.folded()),
        };
        let tokens: Vec<Hash> = words.iter().map(token).collect();
        let (mut rows, mut term_words, mut terms_before) = (Vec::<Range<usize>>::new(), Vec::new(), vec![0]);
        for (index, word) in words.iter().enumerate() {
            match rows.get_mut(word.row()) {
                Some(row) => row.end = index + 1,
                None => rows.push(index..index + 1),
            }
            term_words.extend(word.folded().starts_with(char::is_alphabetic).then_some(index));
            terms_before.push(term_words.len());
        }
        let mut heights: Vec<f64> = rows.iter().filter_map(|row| height(&words[row.start])).collect();
        heights.sort_unstable_by(f64::total_cmp);
        Sheet {
            text: source.text(),
            terms: term_words.iter().map(|index| tokens[*index]).collect(),
            edges: edges(source.text(), words),
            median_height: heights.get(heights.len() / 2).copied().unwrap_or(0.0),
            transcript,
            rows,
            tokens,
            term_words,
            terms_before,
        }
    }

    pub(crate) fn words(&self) -> &[Word<'a>] {
        self.transcript.words()
    }

    pub(super) fn row_of(&self, word: usize) -> usize {
        self.words()[word].row()
    }

    /// Whether no space parts a word from the one before it.
    pub(super) fn is_attached(&self, word: usize) -> bool {
        let words = self.words();
        word > 0
            && words.get(word).is_some_and(|own| words[word - 1].range().end >= own.range().start && !own.begins_cell())
    }

    /// The words as they are printed, with single spaces.
    pub(crate) fn printed(&self, words: Range<usize>) -> String {
        let (mut text, mut previous) = (String::new(), 0..0);
        for index in words {
            let range = self.words()[index].range();
            if !text.is_empty() && !self.is_attached(index) {
                text.push(' ');
            }
            // One character, such as `½`, may fold to several words.
            let start = if previous.contains(&range.start) { previous.end } else { range.start };
            text.push_str(self.text.get(start..range.end).unwrap_or_default());
            previous = range;
        }
        text
    }

    fn terms_in(&self, words: Range<usize>) -> Range<usize> {
        self.terms_before[words.start]..self.terms_before[words.end]
    }

    /// The last terms before `word` in its row.
    pub(super) fn left_range(&self, word: usize) -> Range<usize> {
        let all = self.terms_in(self.rows[self.row_of(word)].start..word);
        all.start.max(all.end.saturating_sub(NEAR))..all.end
    }

    pub(super) fn left(&self, word: usize) -> &[Hash] {
        &self.terms[self.left_range(word)]
    }

    /// The text of [`left`](Self::left).
    pub(super) fn left_text(&self, word: usize) -> impl Iterator<Item = &str> {
        self.term_words[self.left_range(word)].iter().map(|index| self.words()[*index].folded())
    }

    /// The first three terms after `word` in its row.
    pub(super) fn right(&self, word: usize) -> &[Hash] {
        let all = &self.terms[self.terms_in(word + 1..self.rows[self.row_of(word)].end)];
        &all[..all.len().min(3)]
    }

    /// The first terms of a row, if there is such a row.
    pub(super) fn row_terms(&self, row: Option<usize>) -> &[Hash] {
        let all = row.and_then(|row| self.rows.get(row)).map_or(&[][..], |row| &self.terms[self.terms_in(row.clone())]);
        &all[..all.len().min(NEAR)]
    }

    /// The terms that stand over `words`, in the nearest of the three rows above that has any.
    pub(super) fn heading(&self, words: &Range<usize>) -> Vec<Hash> {
        let (row, left, right) = (self.row_of(words.start), self.edges[words.start].0, self.edges[words.end - 1].1);
        let over = |above: &Range<usize>| {
            let terms = self.terms_in(above.clone()).take(WIDEST_ROW).filter(|term| {
                let (from, to) = self.edges[self.term_words[*term]];
                from < right && left < to
            });
            terms.map(|term| self.terms[term]).collect::<Vec<_>>()
        };
        self.rows[row.saturating_sub(3)..row].iter().rev().map(over).find(|terms| !terms.is_empty()).unwrap_or_default()
    }

    /// In which tenth of the rows a word is.
    pub(super) fn decile(&self, word: usize) -> usize {
        10 * self.row_of(word) / self.rows.len()
    }

    /// In which fifth of the text's width a word ends.
    pub(super) fn fifth(&self, word: usize) -> usize {
        ((self.edges[word].1 * 5.0) as usize).min(4)
    }

    /// The class of a word's height beside the median: 1 is usual, and so is a word without a box.
    pub(super) fn size(&self, word: usize) -> usize {
        let class = |height: f64| [0.8, 1.15, 1.4].iter().filter(|cut| height > *cut * self.median_height).count();
        height(&self.words()[word]).map_or(1, class)
    }

    /// The spelling of `words`, with each digit as `9` and each run of letters as `a`.
    pub(super) fn shape(&self, words: Range<usize>) -> Hash {
        let is_term = |word: usize| self.terms_before[word] < self.terms_before[word + 1];
        words.fold(Hash::EMPTY, |shape, word| {
            shape.and(if is_term(word) { name!("letters") } else { self.tokens[word] })
        })
    }
}

pub(super) fn is_digits(word: &Word<'_>) -> bool {
    word.folded().starts_with(|c: char| c.is_ascii_digit())
}

fn height(word: &Word<'_>) -> Option<f64> {
    word.region().map(|region| region.bottom() - region.top())
}

/// Without boxes, the edges are counted in characters from the start of the line.
fn edges(text: &str, words: &[Word<'_>]) -> Vec<(f64, f64)> {
    let has_boxes = words.iter().any(|word| word.region().is_some());
    let (mut reached, mut column, mut last) = (0, 0, (0.0, 0.0));
    let mut advance = |to: usize| {
        for c in text.get(reached..to).unwrap_or_default().chars().filter(|c| *c != '\u{feff}') {
            column = if matches!(c, '\n' | '\r' | '\u{c}') { 0 } else { column + 1 };
        }
        reached = reached.max(to);
        f64::from(column)
    };
    let edges = words.iter().map(|word| {
        last = match word.region() {
            Some(region) => (region.left(), region.right()),
            None if has_boxes => last,
            None => (advance(word.range().start), advance(word.range().end)),
        };
        last
    });
    let edges: Vec<(f64, f64)> = edges.collect();
    let least = edges.iter().map(|edge| edge.0).fold(f64::MAX, f64::min);
    let width = edges.iter().map(|edge| edge.1 - least).fold(f64::MIN_POSITIVE, f64::max);
    edges.into_iter().map(|(left, right)| ((left - least) / width, (right - least) / width)).collect()
}
