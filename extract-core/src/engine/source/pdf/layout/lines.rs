//! Words to lines, from the top and across the whole page.

use super::words::Word;

/// Baselines this close are one line.
const LINE: f64 = 0.45;

/// The words of each line, from the left.
pub(super) fn of(mut words: Vec<Word>) -> Vec<Vec<Word>> {
    words.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    let mut lines = Vec::<Vec<Word>>::new();
    for word in words {
        let is_level = |first: &Word| {
            word.baseline - first.baseline <= LINE * first.size.min(word.size) || is_raised(first, &word)
        };
        match lines.last_mut().filter(|line| line.first().is_some_and(is_level)) {
            Some(line) => line.push(word),
            None => lines.push(vec![word]),
        }
    }
    lines.iter_mut().for_each(order);
    lines
}

/// Whether `mark` is a superscript in the line of `word`.
fn is_raised(mark: &Word, word: &Word) -> bool {
    mark.text.chars().nth(3).is_none() && word.baseline - mark.baseline <= LINE * word.size.min(2.0 * mark.size)
}

/// Orders a line, and joins the pieces of a word that were drawn apart.
fn order(line: &mut Vec<Word>) {
    line.sort_by(|a, b| a.span.start.total_cmp(&b.span.start));
    line.dedup_by(|word, kept| kept.is_overprinted_by(word));
    line.dedup_by(|piece, word| {
        let joins = word.is_continued_by(piece);
        if joins {
            word.append(piece);
        }
        joins
    });
}
