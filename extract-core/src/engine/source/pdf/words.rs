//! Glyphs to words, and words to rows: top to bottom, and across the whole page, so that a table's row stays together.
//!
//! Distances are in ems, and are measured along and across the direction of the text.

use std::cmp::Reverse;

use hayro_interpret::kurbo::{Rect, Vec2};

/// A wider gap parts two words. Kerning stays below it, and a thin space above.
const WORD_GAP: f64 = 0.14;
/// A space parts two words only if it moves the next one on: some writers put one inside a word and step back over it.
const SPACE_GAP: f64 = 0.03;
/// The widest even spacing that is taken for the style of a heading, and not for gaps between words.
const LETTER_SPACING: f64 = 0.35;
/// How far kerning or an accent steps back.
const OVERLAP: f64 = 0.6;
/// Baselines this close are one row.
const ROW: f64 = 0.45;
/// Text that is printed again this close is imitating bold type.
const OVERPRINT: f64 = 0.1;

/// A glyph, or the glyphs of a word.
pub(super) struct Glyph {
    pub(super) text: String,
    pub(super) bounds: Rect,
    /// The direction of the text, in steps of 15 degrees.
    heading: u8,
    start: f64,
    end: f64,
    baseline: f64,
    size: f64,
    after_space: bool,
}

impl Glyph {
    pub(super) fn new(text: String, bounds: Rect, origin: Vec2, heading: Vec2, advance: f64, size: f64) -> Glyph {
        let step = std::f64::consts::TAU / 24.0;
        let heading = (heading.atan2() / step).round().rem_euclid(24.0);
        let along = Vec2::from_angle(heading * step);
        let (start, baseline) = (along.dot(origin), along.cross(origin));
        Glyph { text, bounds, heading: heading as u8, start, end: start + advance, baseline, size, after_space: false }
    }

    pub(super) fn is_space(&self) -> bool {
        self.text.trim().is_empty()
    }

    /// The gap to `next`, if that stands on the same baseline. A raised footnote mark does not, so it never becomes a
    /// digit of the amount before it.
    fn gap_to(&self, next: &Glyph) -> Option<f64> {
        let size = self.size.max(next.size);
        let level = self.heading == next.heading && (self.baseline - next.baseline).abs() <= 0.2 * size;
        level.then(|| (next.start - self.end) / size)
    }

    fn is_continued_by(&self, next: &Glyph, overlap: f64) -> bool {
        let widest = if next.after_space { SPACE_GAP } else { WORD_GAP };
        let narrowest = if next.after_space { -WORD_GAP } else { -overlap };
        self.gap_to(next).is_some_and(|gap| (narrowest..=widest).contains(&gap))
    }

    fn is_overprinted_by(&self, other: &Glyph) -> bool {
        let near = |a: f64, b: f64| (a - b).abs() <= (OVERPRINT * self.size).min((self.end - self.start) / 3.0);
        self.text == other.text && near(self.start, other.start) && near(self.baseline, other.baseline)
    }

    fn append(&mut self, next: &Glyph) {
        self.text.push_str(&next.text);
        self.bounds = self.bounds.union(next.bounds);
        (self.end, self.size) = (self.end.max(next.end), self.size.max(next.size));
    }
}

/// Widens the glyphs of a letter-spaced run to meet each other, so that `I N V O I C E` is one word.
pub(super) fn close_letter_spacing(run: &mut [Glyph]) {
    let gaps = run.iter().zip(run.iter().skip(1)).filter_map(|(glyph, next)| glyph.gap_to(next));
    let mut gaps: Vec<f64> = gaps.collect();
    gaps.sort_by(f64::total_cmp);
    if let Some(&usual) = gaps.get(gaps.len() / 4)
        && gaps.len() >= 3
        && (SPACE_GAP..=LETTER_SPACING).contains(&usual)
    {
        for glyph in run {
            glyph.end += usual * glyph.size;
        }
    }
}

/// The words of a page. Those in its main direction come first, and then margin notes and stamps.
pub(super) fn in_reading_order(glyphs: Vec<Glyph>) -> Vec<Glyph> {
    let mut words = as_drawn(glyphs);
    let mut counts = [0_usize; 256];
    for word in &words {
        counts[usize::from(word.heading)] += 1;
    }
    let rank = |word: &Glyph| (Reverse(counts[usize::from(word.heading)]), word.heading);
    words.sort_by(|a, b| rank(a).cmp(&rank(b)).then(a.baseline.total_cmp(&b.baseline)));
    let (mut ordered, mut row) = (Vec::with_capacity(words.len()), Vec::<Glyph>::new());
    for word in words {
        let in_row = |first: &Glyph| {
            let level = word.baseline - first.baseline <= ROW * first.size.min(word.size);
            first.heading == word.heading && (level || is_raised(first, &word))
        };
        if !row.first().is_none_or(in_row) {
            ordered.extend(across(std::mem::take(&mut row)));
        }
        row.push(word);
    }
    ordered.extend(across(row));
    ordered
}

/// Whether `mark` is a superscript in the row of `word`.
fn is_raised(mark: &Glyph, word: &Glyph) -> bool {
    mark.text.chars().nth(3).is_none() && word.baseline - mark.baseline <= ROW * word.size.min(2.0 * mark.size)
}

/// Words are formed in the order of drawing, so that two texts which overlap are not shuffled together.
fn as_drawn(glyphs: Vec<Glyph>) -> Vec<Glyph> {
    let (mut words, mut previous, mut after_space) = (Vec::<Glyph>::new(), None::<Glyph>, false);
    for mut glyph in glyphs {
        if glyph.is_space() {
            after_space |= !glyph.text.is_empty();
            continue;
        }
        glyph.after_space = std::mem::take(&mut after_space);
        if previous.as_ref().is_some_and(|previous| previous.is_overprinted_by(&glyph)) {
            continue;
        }
        match (words.last_mut(), &previous) {
            (Some(word), Some(previous))
                if previous.is_continued_by(&glyph, OVERLAP)
                    && glyph.start >= previous.start - SPACE_GAP * glyph.size =>
            {
                word.append(&glyph);
            }
            _ => words.push(Glyph { text: glyph.text.clone(), ..glyph }),
        }
        previous = Some(glyph);
    }
    words
}

/// Orders a row, and joins the pieces of a word that were drawn apart.
fn across(mut row: Vec<Glyph>) -> Vec<Glyph> {
    row.sort_by(|a, b| a.start.total_cmp(&b.start));
    row.dedup_by(|word, kept| kept.is_overprinted_by(word));
    row.dedup_by(|piece, word| {
        let joins = word.is_continued_by(piece, WORD_GAP);
        if joins {
            word.append(piece);
        }
        joins
    });
    to_logical_order(&mut row);
    row
}

/// Hebrew and Arabic are drawn from the left like everything else, and read from the right. Numbers and Latin words
/// among them keep their direction.
fn to_logical_order(row: &mut [Glyph]) {
    let from_right = |word: &Glyph| word.text.contains(runs_from_right);
    let from_left = |word: &Glyph| !from_right(word) && word.text.contains(char::is_alphabetic);
    if row.iter().filter(|word| from_right(word)).count() > row.iter().filter(|word| from_left(word)).count() {
        row.reverse();
        row.chunk_by_mut(|a, b| from_left(a) && from_left(b)).for_each(<[Glyph]>::reverse);
    } else {
        row.chunk_by_mut(|a, b| from_right(a) && from_right(b)).for_each(<[Glyph]>::reverse);
    }
    for word in row.iter_mut().filter(|word| from_right(word)) {
        let mut characters: Vec<char> = word.text.chars().rev().collect();
        let keeps_direction = |c: &char| !runs_from_right(*c) && (c.is_alphanumeric() || ".,/".contains(*c));
        characters.chunk_by_mut(|a, b| keeps_direction(a) && keeps_direction(b)).for_each(<[char]>::reverse);
        word.text = characters.into_iter().collect();
    }
}

fn runs_from_right(c: char) -> bool {
    matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}') && c.is_alphabetic()
}
