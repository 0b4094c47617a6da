//! How well the words before a place fit a field's name and description.

use super::printings::Hit;
use super::rows::Rows;
use super::tokens::{Gap, Kind, Token, Tokens};
use super::units::is_currency;
use crate::shape::Field;

/// How many tokens before a place, or in the row above it, can be its label.
const REACH: usize = 12;

const FILLERS: [&str; 14] =
    ["the", "and", "for", "that", "this", "with", "was", "are", "its", "not", "any", "from", "which", "when"];

/// A field's words, each with its weight.
pub(super) struct Label(Vec<(String, i32)>);

impl Label {
    /// `owner` is the key of the object that holds the field.
    pub(super) fn new(field: &Field, owner: &str) -> Label {
        let mut words: Vec<(String, i32)> = Vec::new();
        let names = [(parted(field.name), 12), (parted(field.ident), 12), (parted(owner), 8)];
        for (text, weight) in names.into_iter().chain([(field.description.text(), 6)]) {
            for token in Tokens::new(&text).iter().filter(|token| is_word(*token) && !token.is(&FILLERS)) {
                if (weight > 6 || token.text().len() > 2) && words.iter().all(|(word, _)| word != token.text()) {
                    words.push((token.text().to_owned(), weight));
                }
            }
        }
        Label(words)
    }

    /// The label is the words before the place in its row, back to the previous value. The row above counts for less.
    pub(super) fn score(&self, tokens: &Tokens, rows: &Rows, hit: Hit) -> i32 {
        let row = rows.of(hit.first);
        let earlier = rows.before(tokens, hit.first);
        let beside = earlier.clone().take(REACH).take_while(|(of, _)| *of == row).map(|(_, token)| token);
        let label = beside.skip_while(|token| !is_word(*token) || is_currency(*token));
        let beside = self.fit(label.take_while(|token| !token.is_digits() || token.gap() == Gap::None), 1);
        let above = earlier.take(4 * REACH).skip_while(|(of, _)| *of == row);
        let above = above.take(REACH).take_while(|(of, _)| of + 1 == row).map(|(_, token)| token);
        // A row above that has values of its own is no heading.
        beside + if above.clone().any(Token::is_digits) { 0 } else { self.fit(above, 0) / 2 }
    }

    /// Each other word costs `stranger`, so that `Total` fits `total` better than `Sub total` does.
    fn fit<'a>(&self, tokens: impl Iterator<Item = Token<'a>>, stranger: i32) -> i32 {
        let (mut fit, mut cost) = (0, 0);
        for printed in tokens.filter(|token| is_word(*token) && !is_currency(*token)).map(Token::text) {
            let weights = self.0.iter().map(|(word, weight)| match word.as_str() {
                word if word == printed => *weight,
                // An abbreviation, another ending, or a compound.
                word if word.len().min(printed.len()) >= 4 && (word.starts_with(printed) || printed.contains(word)) => {
                    weight / 2
                }
                _ => 0,
            });
            match weights.max().unwrap_or(0) {
                0 => cost += stranger,
                weight => fit += weight,
            }
        }
        (fit - cost.min(fit / 2)).min(36)
    }
}

fn is_word(token: Token<'_>) -> bool {
    matches!(token.kind(), Kind::Word | Kind::Glyph)
}

/// `unitPrice` as two words.
fn parted(name: &str) -> String {
    let mut text = String::new();
    for c in name.chars() {
        if c.is_uppercase() && text.ends_with(char::is_lowercase) {
            text.push(' ');
        }
        text.push(c);
    }
    text
}
