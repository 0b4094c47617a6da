//! Cutting text into the words that a search compares. The engine does it, so that every store finds the same records.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use unicode_normalization::UnicodeNormalization as _;
use unicode_normalization::char::is_combining_mark;

use super::Words;

/// A longer word is cut to this many characters.
const LONGEST: usize = 64;
/// The lengths at which the beginning of a word finds it.
const BEGINNINGS: RangeInclusive<usize> = 3..=12;

/// Collects words, without letter case and accents.
#[derive(Default)]
pub(crate) struct WordSet(BTreeSet<String>);

impl WordSet {
    pub(crate) fn add(&mut self, text: &str) {
        each_word(text, |word| self.insert(word));
    }

    /// Adds each word of `text`, and its beginnings as words of their own.
    pub(crate) fn add_with_beginnings(&mut self, text: &str) {
        each_word(text, |word| {
            for (end, _) in word.char_indices().take(BEGINNINGS.end() + 1).skip(*BEGINNINGS.start()) {
                self.insert(word.get(..end).unwrap_or(word));
            }
            self.insert(word);
        });
    }

    fn insert(&mut self, word: &str) {
        if !self.0.contains(word) {
            self.0.insert(word.to_owned());
        }
    }

    pub(crate) fn finish(self) -> Words {
        Words(self.0.into_iter().collect())
    }
}

fn each_word(text: &str, mut take: impl FnMut(&str)) {
    // Going through upper case makes `ß` and `SS` the same.
    let letters = text.nfkd().filter(|letter| !is_combining_mark(*letter));
    let letters = letters.flat_map(char::to_uppercase).flat_map(char::to_lowercase);
    let (mut word, mut length) = (String::new(), 0);
    for letter in letters.chain([' ']) {
        if letter.is_alphanumeric() && !stands_alone(letter) {
            word.extend((length < LONGEST).then_some(letter));
            length += 1;
            continue;
        }
        if length > 0 {
            take(&word);
        }
        word.clear();
        length = 0;
        if letter.is_alphanumeric() {
            take(letter.encode_utf8(&mut [0; 4]));
        }
    }
}

/// Thai, Japanese and Chinese are written without spaces, so each of their characters counts as a word.
fn stands_alone(letter: char) -> bool {
    matches!(letter, '\u{E00}'..='\u{E7F}' | '\u{3040}'..='\u{30FF}' | '\u{3400}'..='\u{9FFF}' | '\u{20000}'..='\u{3FFFF}')
}
