//! Hebrew and Arabic are drawn from the left like everything else, and read from the right. Numbers and Latin words
//! among them are read from the left.

use super::words::Word;

pub(in crate::engine::source::pdf) fn runs_from_right(c: char) -> bool {
    matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}') && c.is_alphabetic()
}

/// Whether more of these words are read from the right than from the left. Codes and numbers do not count.
pub(super) fn is_from_right<'a>(words: impl Iterator<Item = &'a str>) -> bool {
    let vote = |word: &str| match word {
        _ if !word.is_ascii() && word.contains(runs_from_right) => 1,
        _ if word.contains(char::is_numeric) => 0,
        _ => -i64::from(word.contains(char::is_alphabetic)),
    };
    words.map(vote).sum::<i64>() > 0
}

/// The words of a phrase, which are in the order of the page, in the order of reading.
pub(super) fn in_reading_order(words: &[Word], from_right: bool) -> Vec<Word> {
    let spaced = words.iter().flat_map(|word| word.text.chars().chain([' ']).map(move |c| (c, word)));
    let mut characters: Vec<(char, &Word)> = spaced.collect();
    characters.pop();
    reorder(&mut characters, from_right);
    let pieces = characters.split(|(c, _)| *c == ' ').filter_map(|piece| {
        let (_, first) = piece.first()?;
        let mut word = Word::clone(first);
        word.text = piece.iter().map(|(c, _)| c).collect();
        word.bounds = piece.iter().fold(word.bounds, |bounds, (_, part)| bounds.union(part.bounds));
        Some(word)
    });
    pieces.collect()
}

/// A line of typed text, as a viewer would draw it.
pub(in crate::engine::source::pdf) fn in_page_order(line: &str) -> String {
    if !line.contains(runs_from_right) {
        return line.to_owned();
    }
    let mut characters: Vec<(char, ())> = line.chars().map(|c| (c, ())).collect();
    reorder(&mut characters, is_from_right(line.split(' ')));
    characters.into_iter().map(|(c, ())| c).collect()
}

fn reorder<T>(characters: &mut [(char, T)], from_right: bool) {
    if from_right {
        return reverse(characters);
    }
    let is_latin = |(c, _): &(char, T)| c.is_alphabetic() && !runs_from_right(*c);
    for stretch in characters.split_mut(is_latin) {
        let is_turned = |(c, _): &(char, T)| runs_from_right(*c);
        if let (Some(first), Some(last)) = (stretch.iter().position(is_turned), stretch.iter().rposition(is_turned)) {
            reverse(stretch.get_mut(first..=last).unwrap_or_default());
        }
    }
}

/// Reverses all but each stretch of numbers and Latin words, which keeps its inner spaces, dashes and signs.
fn reverse<T>(characters: &mut [(char, T)]) {
    for stretch in characters.split_mut(|(c, _)| runs_from_right(*c)) {
        let is_kept = |(c, _): &(char, T)| c.is_alphanumeric();
        let (Some(first), Some(last)) = (stretch.iter().position(is_kept), stretch.iter().rposition(is_kept)) else {
            continue;
        };
        let signs = stretch.iter().take(first).rev().take_while(|(c, _)| "-−+$€£₪#".contains(*c)).count();
        let units = stretch.iter().skip(last + 1).take_while(|(c, _)| "%٪$€£₪".contains(*c)).count();
        stretch.get_mut(first - signs..=last + units).unwrap_or_default().reverse();
    }
    characters.reverse();
    // Writers differ on whether a mirrored bracket stands for its shape or for its meaning.
    for (open, close) in [('(', ')'), ('[', ']')] {
        let mut brackets = characters.iter_mut().map(|(c, _)| c).filter(|c| [open, close].contains(c)).peekable();
        if brackets.peek().is_some_and(|first| **first == close) {
            brackets.for_each(|c| *c = if *c == open { close } else { open });
        }
    }
}
