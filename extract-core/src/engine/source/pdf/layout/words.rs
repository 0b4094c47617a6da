//! Glyphs to words.

use hayro_interpret::kurbo::{Point, Rect, Vec2};

use super::Span;
use crate::engine::source::pdf::glyph::{Glyph, Ink};

/// A wider gap parts two words. Kerning stays below it, and a thin space above.
const WORD_GAP: f64 = 0.14;
/// A space parts two words only if it moves the next one on: some writers put one inside a word and step back over it.
const SPACE_GAP: f64 = 0.03;
/// A wider gap parts two columns. A space is about a third of an em, and 0.6 in a monospaced font.
const COLUMN_GAP: f64 = 0.8;
/// The same for OCR, whose words are often set narrower than they are printed.
const RECOGNIZED_COLUMN_GAP: f64 = 1.5;
/// The same between two amounts, which no sentence puts side by side.
const AMOUNT_GAP: f64 = 0.35;
/// The widest even spacing that is taken for the style of a heading, and not for gaps between words.
const LETTER_SPACING: f64 = 0.35;
/// How far kerning or an accent steps back.
const OVERLAP: f64 = 0.6;
/// Text that is printed again this close is imitating bold type.
const OVERPRINT: f64 = 0.1;

#[derive(Clone)]
pub(super) struct Word {
    pub(super) text: String,
    pub(super) bounds: Rect,
    /// The direction in which `span` and `baseline` are measured.
    pub(super) along: Vec2,
    pub(super) span: Span,
    pub(super) baseline: f64,
    pub(super) size: f64,
    /// Its place in the order of drawing, and that of the last piece that was joined to it.
    pub(super) drawn: (usize, usize),
    /// It was placed by OCR.
    pub(super) is_recognized: bool,
    after_space: bool,
}

impl Word {
    fn new(glyph: &Glyph, drawn: usize, after_space: bool) -> Word {
        let Glyph { bounds, along, size, .. } = *glyph;
        let (start, baseline) = (along.dot(glyph.origin.to_vec2()), along.cross(glyph.origin.to_vec2()));
        let (text, span) = (glyph.text.trim().to_owned(), Span { start, end: start + glyph.advance });
        let is_recognized = glyph.ink == Ink::Invisible;
        Word { text, bounds, along, span, baseline, size, drawn: (drawn, drawn), is_recognized, after_space }
    }

    /// The middle of its baseline, on the page.
    pub(super) fn middle(&self) -> Vec2 {
        self.along * self.span.start.midpoint(self.span.end) + self.along.turn_90() * self.baseline
    }

    /// Measures its place in another direction.
    pub(super) fn turn_to(&mut self, along: Vec2) {
        if along != self.along {
            let (middle, half) = (self.middle(), self.span.width() / 2.0);
            self.span = Span { start: along.dot(middle) - half, end: along.dot(middle) + half };
            self.along = along;
            self.baseline = along.cross(middle);
        }
    }

    /// Whether `piece`, which was drawn apart from it, is the rest of it.
    pub(super) fn is_continued_by(&self, piece: &Word) -> bool {
        let size = self.size.max(piece.size);
        (self.baseline - piece.baseline).abs() <= 0.2 * size
            && joins((piece.span.start - self.span.end) / size, piece.after_space, WORD_GAP)
    }

    /// Whether the gap to `right` is as wide as that between columns.
    pub(super) fn is_apart_from(&self, right: &Word) -> bool {
        let gap = (right.span.start - self.span.end) / self.size.min(right.size);
        gap > if self.is_recognized { RECOGNIZED_COLUMN_GAP } else { COLUMN_GAP }
            || gap > AMOUNT_GAP && self.is_amount() && right.is_amount()
    }

    /// Whether it is a number with two decimals.
    pub(super) fn is_amount(&self) -> bool {
        matches!(
            self.text.trim_end_matches(['%', '-', ')']).as_bytes(),
            [.., b'0'..=b'9', b'.' | b',', b'0'..=b'9', b'0'..=b'9']
        )
    }

    pub(super) fn is_overprinted_by(&self, other: &Word) -> bool {
        let offset = (other.span.start - self.span.start, other.baseline - self.baseline);
        self.text == other.text && is_overprint(offset, self.span.width(), self.size)
    }

    pub(super) fn append(&mut self, piece: &Word) {
        self.text.push_str(&piece.text);
        self.bounds = self.bounds.union(piece.bounds);
        self.span = self.span.union(piece.span);
        self.size = self.size.max(piece.size);
        self.drawn = (self.drawn.0.min(piece.drawn.0), self.drawn.1.max(piece.drawn.1));
    }
}

fn joins(gap: f64, after_space: bool, overlap: f64) -> bool {
    if after_space { -WORD_GAP..=SPACE_GAP } else { -overlap..=WORD_GAP }.contains(&gap)
}

fn is_overprint((after, below): (f64, f64), width: f64, size: f64) -> bool {
    after.abs().max(below.abs()) <= (OVERPRINT * size).min(width / 3.0)
}

/// Widens the glyphs of a letter-spaced run to meet each other, so that `I N V O I C E` is one word.
pub(in crate::engine::source::pdf) fn close_letter_spacing(run: &mut [Glyph]) {
    let gaps = || run.iter().zip(run.iter().skip(1)).filter_map(|(glyph, next)| glyph.gap_to(next));
    if run.len() < 4 || gaps().all(|gap| gap < SPACE_GAP) {
        return;
    }
    let mut gaps: Vec<f64> = gaps().collect();
    gaps.sort_by(f64::total_cmp);
    if let Some(&usual) = gaps.get(gaps.len() / 4)
        && gaps.len() >= 3
        && (SPACE_GAP..=LETTER_SPACING).contains(&usual)
    {
        for glyph in run {
            glyph.advance += usual * glyph.size;
        }
    }
}

/// Words are formed in the order of drawing, so that two texts which overlap are not shuffled together.
pub(super) fn as_drawn(glyphs: Vec<Glyph>) -> Vec<Word> {
    let (mut words, mut previous, mut spaced) = (Vec::<Word>::new(), None::<&Glyph>, false);
    for glyph in &glyphs {
        if glyph.is_space() {
            spaced |= !glyph.text.is_empty();
            continue;
        }
        let after_space = std::mem::take(&mut spaced);
        let repeats = |previous: &Glyph| {
            previous.text == glyph.text
                && is_overprint(previous.offset_of(glyph.origin), previous.advance, previous.size)
        };
        let follows = |previous: &Glyph| {
            previous.gap_to(glyph).is_some_and(|gap| joins(gap, after_space, OVERLAP))
                && previous.offset_of(glyph.origin).0 >= -SPACE_GAP * glyph.size
        };
        match words.last_mut() {
            _ if previous.is_some_and(repeats) => continue,
            Some(word) if previous.is_some_and(follows) => {
                word.text.push_str(&glyph.text);
                word.span.end = word.span.end.max(word.along.dot(glyph.origin.to_vec2()) + glyph.advance);
                word.bounds = word.bounds.union(glyph.bounds);
                word.size = word.size.max(glyph.size);
            }
            _ => words.push(Word::new(glyph, words.len(), after_space)),
        }
        previous = Some(glyph);
    }
    words
}

/// A tick that is drawn as a line, as a word in the size of ordinary text.
pub(super) fn tick(bounds: Rect, along: Vec2) -> Word {
    let (width, size) = (bounds.width(), bounds.height().max(10.0));
    let origin: Point = bounds.center() - along * (width / 2.0) + along.turn_90() * (0.3 * size);
    Word::new(&Glyph::implied("✓", origin, along, width, size), usize::MAX, true)
}
