//! Puts the words of a page in the rows that a person sees, so that an amount stays beside its label.

use extract_core::ground::PageWords;

use super::{Recognized, Word, tables};

pub(super) fn in_reading_order(page: Recognized) -> PageWords {
    let mut words = page.words;
    let usual_height = median(words.iter().map(height));
    words.sort_by(|one, other| one.level[0].total_cmp(&other.level[0]));
    let mut rows: Vec<Row> = Vec::new();
    for word in words {
        let fits = rows.iter_mut().filter_map(|row| Some((row.distance(&word)?, row)));
        match fits.min_by(|(one, _), (other, _)| one.total_cmp(other)) {
            Some((_, row)) => row.push(word, usual_height),
            None => rows.push(Row { band: band(&word, usual_height), words: vec![word] }),
        }
    }
    let mut rows: Vec<(f64, Vec<Word>)> =
        rows.into_iter().map(|row| (median(row.words.iter().map(middle)), row.words)).collect();
    rows.sort_by(|(one, _), (other, _)| one.total_cmp(other));
    let mut rows: Vec<Vec<Word>> = rows.into_iter().map(|(_, words)| words).collect();
    tables::mark(&mut rows, usual_height);

    // The words of a row are given one top and bottom, below the row before, so that no row parts or joins another.
    let (mut ordered, mut top) = (PageWords::new(page.size.0, page.size.1), 0.0);
    for mut row in rows {
        let bottom = top + 1.5 * median(row.iter().map(height)).max(usual_height / 2.0);
        put_in_writing_order(&mut row);
        for Word { text, shown, level: [left, _, right, _], confidence } in row {
            ordered.push_recognized(text, shown, [left, top, right, bottom], confidence);
        }
        top = bottom;
    }
    ordered
}

struct Row {
    /// From left to right.
    words: Vec<Word>,
    /// The middle and the height at its right end. They follow the words, as a photographed line may curve.
    band: (f64, f64),
}

impl Row {
    /// How far the word is from the row's middle, if it can continue the row.
    fn distance(&self, word: &Word) -> Option<f64> {
        let (row_middle, row_height) = self.band;
        let distance = (middle(word) - row_middle).abs();
        let [left, _, right, _] = self.words.last()?.level;
        let is_beside = right - word.level[0] <= (right - left).min(word.level[2] - word.level[0]) / 2.0;
        (is_beside && distance <= 0.6 * row_height.max(height(word).min(2.0 * row_height))).then_some(distance)
    }

    /// A comma, or a word that is much taller than the row, says little about where the row runs.
    fn push(&mut self, word: Word, usual_height: f64) {
        if (0.6..=1.6).contains(&(height(&word) / self.band.1)) {
            let (middle, height) = band(&word, usual_height);
            self.band = ((self.band.0 + middle) / 2.0, (self.band.1 + height) / 2.0);
        }
        self.words.push(word);
    }
}

fn band(word: &Word, usual_height: f64) -> (f64, f64) {
    (middle(word), height(word).clamp(0.8 * usual_height, 2.0 * usual_height))
}

/// Reverses a row of Hebrew or Arabic, but for its runs of numbers and Latin words.
fn put_in_writing_order(row: &mut [Word]) {
    let runs_left = |word: &Word| word.text.contains(|c: char| matches!(c, '\u{590}'..='\u{8ff}') && c.is_alphabetic());
    let has_letters = |word: &&Word| word.text.contains(char::is_alphabetic);
    if 2 * row.iter().filter(|word| runs_left(word)).count() > row.iter().filter(has_letters).count() {
        row.reverse();
        row.split_mut(runs_left).for_each(<[Word]>::reverse);
    }
}

fn middle(word: &Word) -> f64 {
    (word.level[1] + word.level[3]) / 2.0
}

fn height(word: &Word) -> f64 {
    word.level[3] - word.level[1]
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(0.0).max(0.0)
}
