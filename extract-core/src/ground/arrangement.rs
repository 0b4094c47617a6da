//! Puts a page's tokens in the order in which a person sees them: row by row, whatever the order of the text.

use std::ops::Range;

use super::page::Word;
use super::tokens::{Gap, Kind, Token};
use super::{Page, Region};

/// Tokens that stay together: those of one box, or a line that has none.
pub(super) struct Piece {
    pub(super) tokens: Range<u32>,
    /// Equal for the pieces of one row. A line without boxes follows the row before it, and the second
    /// number orders such lines.
    pub(super) row: (usize, usize),
    /// Where it stands along its row.
    along: f64,
    line: usize,
}

/// The pieces of a page, row by row, and along each row.
pub(super) fn arrange(text: &str, page: &Page, tokens: &[Token<'_>]) -> Vec<Piece> {
    let frame = Frame::new(text, page, tokens);
    let (mut pieces, mut lines) = (Vec::<Piece>::new(), Vec::<Line>::new());
    let (mut words, mut previous) = (page.words.iter().peekable(), None::<Extent>);
    for token in tokens {
        // Only the first token of a box takes it.
        while words.next_if(|word| word.range.end <= token.range().start).is_some() {}
        let extent = words.next_if(|word| word.range.start < token.range().end).map(|word| frame.extent(word.region));
        let leaves_line = previous.zip(extent).is_some_and(|(previous, extent)| !previous.touches(extent));
        let begins_line = token.gap() == Gap::Line || leaves_line || lines.is_empty();
        if begins_line {
            lines.push(Line::default());
        }
        previous = extent.or(previous.filter(|_| !begins_line));
        if let Some((line, extent)) = lines.last_mut().zip(extent) {
            line.add(extent);
        }
        match pieces.last_mut().filter(|_| !begins_line && extent.is_none()) {
            Some(piece) => piece.tokens.end = token.index + 1,
            None => pieces.push(Piece {
                tokens: token.index..token.index + 1,
                row: (0, 0),
                along: extent.map_or(f64::MIN, |extent| extent.along),
                line: lines.len() - 1,
            }),
        }
    }
    let rows = rows(&lines);
    pieces.iter_mut().for_each(|piece| piece.row = rows.get(piece.line).copied().unwrap_or_default());
    pieces.sort_by(|one, other| one.row.cmp(&other.row).then(one.along.total_cmp(&other.along)));
    pieces
}

/// The row of each line. Lines share a row where they stand side by side: a layout gives each cell a line.
fn rows(lines: &[Line]) -> Vec<(usize, usize)> {
    let mut boxed: Vec<_> = lines.iter().enumerate().filter_map(|(at, line)| Some((at, line.mean()?))).collect();
    boxed.sort_by(|(_, one), (_, other)| one.down.total_cmp(&other.down));
    let (mut found, mut row, mut lowest) = (vec![None; lines.len()], 0, None::<Extent>);
    for (at, extent) in boxed {
        // A row is measured by its lowest line, so that a tall one, such as a logo, does not join two rows.
        lowest = Some(match lowest.filter(|lowest| lowest.is_level_with(extent)) {
            Some(lowest) if lowest.height <= extent.height => lowest,
            Some(_) => extent,
            None => {
                row += 1;
                extent
            }
        });
        if let Some(found) = found.get_mut(at) {
            *found = Some(row);
        }
    }
    let mut last = 0;
    let row = |(found, at): (Option<usize>, usize)| {
        last = found.unwrap_or(last);
        (last, if found.is_some() { 0 } else { at })
    };
    found.into_iter().zip(1..).map(row).collect()
}

/// A box's middle and height, in a [`Frame`].
#[derive(Clone, Copy, Default)]
struct Extent {
    along: f64,
    down: f64,
    height: f64,
}

impl Extent {
    /// Whether the two overlap by half the height of the lower one.
    fn is_level_with(self, other: Extent) -> bool {
        2.0 * (self.down - other.down).abs() <= self.height.max(other.height)
    }

    fn touches(self, other: Extent) -> bool {
        2.0 * (self.down - other.down).abs() < self.height + other.height || self.down == other.down
    }
}

/// The sums over the boxes of one line of the text.
#[derive(Default)]
struct Line {
    down: f64,
    height: f64,
    boxes: f64,
}

impl Line {
    fn add(&mut self, extent: Extent) {
        *self = Line { down: self.down + extent.down, height: self.height + extent.height, boxes: self.boxes + 1.0 };
    }

    fn mean(&self) -> Option<Extent> {
        (self.boxes > 0.0).then(|| Extent {
            along: 0.0,
            down: self.down / self.boxes,
            height: self.height / self.boxes,
        })
    }
}

/// Axes in which a page's lines run level and forwards, though it is turned, tilted or written from the right.
#[derive(Clone, Copy)]
struct Frame {
    size: (f64, f64),
    /// The directions on the page of a line, and of the step to the next line.
    along: (f64, f64),
    down: (f64, f64),
    slope: f64,
}

impl Frame {
    fn new(text: &str, page: &Page, tokens: &[Token<'_>]) -> Frame {
        let upright = Frame { size: page.size.unwrap_or((1.0, 1.0)), along: (1.0, 0.0), down: (0.0, 1.0), slope: 0.0 };
        let neighbours = |gaps: &'static [&'static str]| {
            let pairs = page.words.iter().zip(page.words.iter().skip(1));
            pairs.filter(move |(one, next)| {
                text.get(one.range.end..next.range.start).is_some_and(|gap| gaps.contains(&gap))
            })
        };
        let step = |frame: Frame, (one, next): (&Word, &Word)| {
            let (one, next) = (frame.extent(one.region), frame.extent(next.region));
            (next.along - one.along, next.down - one.down)
        };
        let runs_forwards = |frame: &Frame| {
            let steps = neighbours(&["", " "]).map(|pair| step(*frame, pair));
            let (forwards, all) =
                steps.fold((0, 0), |(yes, all), (along, down)| (yes + usize::from(along > down.abs()), all + 1));
            // A few segments that happen to stand in reverse order do not turn a page.
            forwards >= 4 && 4 * forwards > page.words.len() && 4 * forwards > 3 * all
        };
        let frame = if is_written_from_the_right(tokens) {
            Frame { along: (-1.0, 0.0), ..upright }
        } else {
            let turns = [(1.0, 0.0), (0.0, 1.0), (0.0, -1.0), (-1.0, 0.0)];
            turns
                .into_iter()
                .map(|(x, y)| Frame { along: (x, y), down: (-y, x), ..upright })
                .find(runs_forwards)
                .unwrap_or(upright)
        };
        let places = || page.words.iter().map(|word| frame.extent(word.region).along);
        let width = places().reduce(f64::max).zip(places().reduce(f64::min)).map_or(0.0, |(most, least)| most - least);
        Frame { slope: slope(neighbours(&["", " ", "  "]).map(|pair| step(frame, pair)), width), ..frame }
    }

    fn extent(self, region: Region) -> Extent {
        let (width, height) = self.size;
        let middle = ((region.left() + region.right()) / 2.0 * width, (region.top() + region.bottom()) / 2.0 * height);
        let sides = ((region.right() - region.left()) * width, (region.bottom() - region.top()) * height);
        let on = |axis: (f64, f64), (x, y): (f64, f64)| axis.0 * x + axis.1 * y;
        let along = on(self.along, middle);
        Extent { along, down: on(self.down, middle) - self.slope * along, height: on(self.down, sides).abs() }
    }
}

/// The median slope of the steps between neighbours, each weighted by its length. One level step of the text's whole
/// `width` is counted with them, so that a few short steps tilt nothing.
fn slope(steps: impl Iterator<Item = (f64, f64)>, width: f64) -> f64 {
    let gentle = steps.filter(|(along, down)| along.abs() > 4.0 * down.abs());
    let mut slopes: Vec<_> = gentle.map(|(along, down)| (down / along, along.abs())).chain([(0.0, width)]).collect();
    slopes.sort_unstable_by(|one, other| one.0.total_cmp(&other.0));
    let mut left = slopes.iter().map(|(_, weight)| weight).sum::<f64>() / 2.0;
    let median = slopes.iter().find(|(_, weight)| {
        left -= weight;
        left <= 0.0
    });
    median.map_or(0.0, |(slope, _)| *slope)
}

/// Whether most words are Hebrew, Arabic or of a script like them.
fn is_written_from_the_right(tokens: &[Token<'_>]) -> bool {
    let words = || tokens.iter().filter(|token| token.kind() == Kind::Word);
    2 * words().filter(|word| word.text().starts_with(|c| matches!(c, '\u{590}'..='\u{8ff}'))).count() > words().count()
}
