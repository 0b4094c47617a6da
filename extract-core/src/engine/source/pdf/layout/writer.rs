//! Writes rows as text. One space stands between words, and two between columns or where a line of a cell ends early.

use std::borrow::Cow;

use super::bidi;
use super::phrases::{Kind, Phrase};
use super::rows::{Cell, Row};
use super::words::Word;
use crate::ground::PageText;

/// Cells are padded to the longest of their column that has no more characters than this.
const MAX_WIDTH: usize = 48;
/// A wider table is not padded.
const MAX_ROW_WIDTH: usize = 240;

/// The words of a cell in the order of reading, each with what stands before it.
#[derive(Default)]
pub(super) struct Entry<'p>(Vec<(&'static str, Cow<'p, Word>)>);

impl<'p> Entry<'p> {
    pub(super) fn of_words(words: &'p [Word], from_right: bool) -> Entry<'p> {
        if words.iter().any(|word| !word.text.is_ascii() && word.text.contains(bidi::runs_from_right)) {
            return Entry(
                bidi::in_reading_order(words, from_right).into_iter().map(|word| (" ", Cow::Owned(word))).collect(),
            );
        }
        let gaps = words.array_windows().map(|[left, right]| if left.is_apart_from(right) { "  " } else { " " });
        Entry([""].into_iter().chain(gaps).zip(words.iter().map(Cow::Borrowed)).collect())
    }

    pub(super) fn of_cell(cell: &Cell<'p>, from_right: bool) -> Entry<'p> {
        let mut entry = Entry::of_words(&cell.first().words, from_right);
        for ([upper, lower], wraps) in cell.phrases.array_windows().zip(&cell.wraps) {
            entry.append_after(line_end(upper, lower, *wraps), Entry::of_words(&lower.words, from_right));
        }
        entry
    }

    pub(super) fn append(&mut self, other: Entry<'p>) {
        self.append_after("  ", other);
    }

    fn append_after(&mut self, gap: &'static str, mut other: Entry<'p>) {
        other.0.iter_mut().take(1).for_each(|first| first.0 = gap);
        self.0.extend(other.0);
    }

    fn pieces(&self) -> impl Iterator<Item = (&'static str, &Word)> {
        self.0.iter().enumerate().map(|(at, (gap, word))| (if at == 0 { "" } else { *gap }, &**word))
    }

    fn width(&self) -> usize {
        self.pieces().map(|(gap, word)| gap.len() + word.text.chars().count()).sum()
    }

    fn write(&self, text: &mut PageText) {
        for (gap, Word { text: word, bounds, .. }) in self.pieces() {
            text.separator(gap);
            text.word(word, [bounds.x0, bounds.y0, bounds.x1, bounds.y1]);
        }
    }
}

/// What stands for the end of a line within a cell.
fn line_end(upper: &Phrase, lower: &Phrase, wraps: bool) -> &'static str {
    let mut end = upper.words.last().map_or("", |word| &word.text).chars().rev();
    let start = lower.words.first().map_or("", |word| &word.text);
    let digits = start.chars().take_while(char::is_ascii_digit).count();
    match (end.next(), end.next()) {
        // Before a small letter the hyphen may only break a word, and the space lets a search pass over it.
        (Some('-' | '\u{2010}'), Some(letter)) if letter.is_alphabetic() && start.starts_with(char::is_alphabetic) => {
            if start.starts_with(char::is_uppercase) {
                ""
            } else {
                " "
            }
        }
        // A date or a code that is broken at its hyphen.
        (Some('-'), Some(last)) if last.is_alphanumeric() && digits > 0 && upper.kind != Kind::Amount => "",
        // One space would make a group of thousands, or a sign, of what the page shows apart.
        (Some('0'..='9'), _) if digits == 3 || start.starts_with('-') => "  ",
        (Some('-'), _) if digits > 0 => "  ",
        _ if wraps && upper.line != lower.line => " ",
        _ => "  ",
    }
}

pub(super) fn is_from_right(rows: &[Row<'_>]) -> bool {
    bidi::is_from_right(rows.iter().flat_map(Row::phrases).flat_map(|phrase| &phrase.words).map(|word| &*word.text))
}

pub(super) fn plain(row: &Row<'_>, text: &mut PageText) {
    let from_right = is_from_right(std::slice::from_ref(row));
    let mut entries: Vec<Entry<'_>> = row.cells.iter().map(|cell| Entry::of_cell(cell, from_right)).collect();
    if from_right {
        entries.reverse();
    }
    start_line(text);
    for (at, entry) in entries.iter().enumerate() {
        text.separator(if at == 0 { "" } else { "  " });
        entry.write(text);
    }
}

pub(super) fn widths<'e>(rows: impl Iterator<Item = &'e Vec<Entry<'e>>>) -> Vec<usize> {
    let mut widths = Vec::new();
    for row in rows {
        widths.resize(row.len(), 1);
        // The label of a subtotal reaches over the empty cells beside it.
        if 2 * row.iter().filter(|entry| !entry.0.is_empty()).count() < row.len() {
            continue;
        }
        for (widest, width) in
            widths.iter_mut().zip(row.iter().map(Entry::width)).filter(|(_, width)| *width <= MAX_WIDTH)
        {
            *widest = width.max(*widest);
        }
    }
    if widths.iter().sum::<usize>() > MAX_ROW_WIDTH {
        widths.fill(1);
    }
    widths
}

pub(super) fn with_bars(entries: &[Entry<'_>], widths: &[usize], text: &mut PageText) {
    start_line(text);
    for (at, (entry, width)) in entries.iter().zip(widths).enumerate() {
        let is_last = at + 1 == entries.len();
        text.separator(if at == 0 || is_last && entry.0.is_empty() { "" } else { " " });
        entry.write(text);
        if !is_last {
            (entry.width()..*width).for_each(|_| text.separator(" "));
            text.separator(" |");
        }
    }
}

fn start_line(text: &mut PageText) {
    if !text.is_empty() {
        text.separator("\n");
    }
}
