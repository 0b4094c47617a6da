//! Glyphs to text: words, lines, the phrases of a line, rows whose cells may wrap, and tables.
//!
//! Places are measured along and across the direction of the text, so a turned or tilted page reads like a straight
//! one. Distances in constants are in ems.

mod bidi;
mod columns;
mod directions;
mod extent;
mod lines;
mod phrases;
mod rows;
mod rules;
mod stacks;
mod tables;
mod words;
mod writer;

pub(super) use self::bidi::{in_page_order, runs_from_right};
use self::columns::Columns;
use self::phrases::Phrases;
use self::rules::Rules;
pub(super) use self::words::close_letter_spacing;
use super::Budget;
use super::glyph::Glyph;
use super::strokes::Strokes;
use crate::ground::PageText;

/// An extent along a line.
#[derive(Clone, Copy)]
struct Span {
    start: f64,
    end: f64,
}

impl Span {
    /// How much the two share. It is negative for the gap between two that share nothing.
    fn shared(self, other: Span) -> f64 {
        self.end.min(other.end) - self.start.max(other.start)
    }

    fn overlaps(self, other: Span) -> bool {
        self.shared(other) > 0.0
    }

    fn union(self, other: Span) -> Span {
        Span { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    fn width(self) -> f64 {
        self.end - self.start
    }
}

/// Lays out the pages of one file in turn.
#[derive(Default)]
pub(super) struct Layout {
    /// The columns of a table that may go on over the page without its heading.
    columns: Columns,
}

impl Layout {
    /// The words in the page's main direction come first, and then margin notes and stamps.
    pub(super) fn write(&mut self, glyphs: Vec<Glyph>, strokes: &Strokes, text: &mut PageText, budget: &Budget) {
        for (index, (along, mut words)) in directions::of(words::as_drawn(glyphs), budget).into_iter().enumerate() {
            let (is_main, rules) = (index == 0, Rules::new(&strokes.rules, along));
            words.iter_mut().for_each(|word| rules.sign(word));
            words.extend(strokes.ticks.iter().filter(|_| is_main).map(|tick| words::tick(*tick, along)));
            let phrases = Phrases::new(lines::of(words), &rules, budget);
            let rows = rows::of(&phrases, &rules, budget);
            let columns = if is_main { &mut self.columns } else { &mut Columns::default() };
            tables::write(&rows, &rules, columns, text, budget);
        }
    }
}
