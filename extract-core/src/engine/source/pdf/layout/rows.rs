//! Lines to rows. A row is one line, or several where its cells wrap.

use super::phrases::{Kind, Phrase, Phrases};
use super::words::Word;
use super::{Budget, Rules, Span, stacks};

/// The widest step to a wrapped line, where only its place says that it is one.
const LEADING: f64 = 1.55;
/// Lines this close are beside each other, and not under each other.
const BESIDE: f64 = 0.8;
/// A step that is so many times another is plainly the wider one.
const WIDER: f64 = 1.12;

#[derive(Clone)]
pub(super) struct Cell<'p> {
    /// From the top. There is at least one.
    pub(super) phrases: Vec<&'p Phrase>,
    pub(super) span: Span,
    /// For each phrase after the first, whether it follows for lack of room, and not after a line break.
    pub(super) wraps: Vec<bool>,
}

impl<'p> Cell<'p> {
    pub(super) fn first(&self) -> &'p Phrase {
        self.phrases[0]
    }

    pub(super) fn last(&self) -> &'p Phrase {
        self.phrases[self.phrases.len() - 1]
    }

    pub(super) fn is_value(&self) -> bool {
        self.first().is_value()
    }

    pub(super) fn is_dash(&self) -> bool {
        self.first().characters().all(|c| "-−–".contains(c))
    }
}

pub(super) struct Row<'p> {
    /// From the left.
    pub(super) cells: Vec<Cell<'p>>,
    /// The first baseline, and the last.
    pub(super) top: f64,
    pub(super) bottom: f64,
    pub(super) size: f64,
    /// It is a line of an address or of a column of prose, and joins no other.
    pub(super) is_block: bool,
}

impl<'p> Row<'p> {
    /// Phrases that stand under one another make a cell.
    pub(super) fn new(phrases: impl IntoIterator<Item = &'p Phrase>) -> Row<'p> {
        let mut phrases: Vec<&Phrase> = phrases.into_iter().collect();
        phrases.sort_by(|a, b| a.span.start.total_cmp(&b.span.start));
        let mut cells = Vec::<Cell<'p>>::with_capacity(phrases.len());
        for phrase in phrases {
            match cells.last_mut().filter(|cell| cell.span.overlaps(phrase.span)) {
                Some(cell) => {
                    cell.phrases.push(phrase);
                    cell.span = cell.span.union(phrase.span);
                }
                None => cells.push(Cell { phrases: vec![phrase], span: phrase.span, wraps: Vec::new() }),
            }
        }
        cells.iter_mut().for_each(|cell| cell.phrases.sort_by_key(|phrase| phrase.line));
        Row::of_cells(cells)
    }

    pub(super) fn of_cells(cells: Vec<Cell<'p>>) -> Row<'p> {
        let top = cells.iter().map(|cell| cell.first().baseline).fold(f64::INFINITY, f64::min);
        let bottom = cells.iter().map(|cell| cell.last().baseline).fold(f64::NEG_INFINITY, f64::max);
        let size = cells.iter().map(|cell| cell.first().size).fold(0.0, f64::max);
        Row { cells, top, bottom, size, is_block: false }
    }

    pub(super) fn has_values(&self) -> bool {
        self.cells.iter().any(Cell::is_value)
    }

    pub(super) fn has_amount(&self) -> bool {
        self.cells.iter().any(|cell| cell.first().kind == Kind::Amount)
    }

    /// Whether it could be a row of a table, and is not a list of labels such as `Date: 14.03.2025`.
    pub(super) fn is_tabular(&self) -> bool {
        let is_label = |cell: &&Cell<'_>| {
            cell.last().characters().next_back() == Some(':') || cell.first().characters().next() == Some(':')
        };
        let labels = self.cells.iter().filter(is_label).count();
        // Some headings end every name with a colon.
        !self.is_block && (labels == 0 || 3 * labels < self.cells.len() || labels == self.cells.len() && labels > 2)
    }

    /// Whether it could name the columns of a table.
    pub(super) fn is_heading(&self) -> bool {
        let mut words = self.phrases().flat_map(|phrase| &phrase.words);
        self.cells.len() > 1 && !self.has_values() && self.is_tabular() && !words.any(Word::is_amount)
    }

    /// Whether it has at least half the cells of a table that is `width` wide.
    pub(super) fn is_full(&self, width: usize) -> bool {
        self.cells.len() > 1 && 2 * self.cells.len() >= width
    }

    pub(super) fn phrases(&self) -> impl Iterator<Item = &'p Phrase> {
        self.cells.iter().flat_map(|cell| cell.phrases.iter().copied())
    }

    /// The step down to `lower`, in ems.
    pub(super) fn step_to(&self, lower: &Row<'_>) -> f64 {
        (lower.top - self.bottom) / self.size.max(lower.size)
    }

    fn join(&mut self, other: &Row<'p>) {
        *self = Row::new(self.phrases().chain(other.phrases()));
    }

    /// Where the cell after `cell` begins.
    fn limit(&self, cell: &Cell<'_>) -> f64 {
        self.cells.iter().map(|next| next.span.start).find(|start| *start >= cell.span.end).unwrap_or(f64::INFINITY)
    }

    /// The cells of this row that `line` would lengthen, each with its new phrase. There are none if the line has an
    /// amount, reaches over two cells, or puts a value where this row has one or has nothing.
    fn lengthened_by<'r>(&'r self, line: &Row<'p>) -> Vec<(&'r Cell<'p>, &'p Phrase)> {
        let mut pairs = Vec::new();
        let is_labelled = |phrase: &&Phrase| phrase.words.iter().any(|word| word.text.ends_with(':'));
        if self.is_block
            || line.is_block
            || line.cells.len() >= self.cells.len()
            || line.phrases().filter(is_labelled).count() > 1
        {
            return pairs;
        }
        for phrase in line.phrases() {
            let mut over = self.cells.iter().filter(|cell| cell.span.overlaps(phrase.span));
            match (over.next(), over.next()) {
                (None, _) if !phrase.is_value() => {}
                (Some(cell), None) if phrase.kind != Kind::Amount && !cell.is_value() => pairs.push((cell, phrase)),
                _ => return Vec::new(),
            }
        }
        pairs
    }
}

pub(super) fn of<'p>(phrases: &'p Phrases, rules: &Rules, budget: &Budget) -> Vec<Row<'p>> {
    let page = Page { phrases, rules };
    let mut rows = Vec::<Row<'p>>::new();
    let mut lines = stacks::rows(phrases, rules, budget).into_iter().peekable();
    while let Some(mut line) = lines.next() {
        budget.check();
        if let Some(beside) = rows.pop_if(|row| is_beside(row, &line)) {
            line.join(&beside);
        } else if let [before @ .., row] = rows.as_mut_slice()
            && page.hangs_from(before.last(), row, &line, lines.peek())
        {
            row.join(&line);
            continue;
        }
        let leading = page.leading_lines(&rows, &line);
        rows.drain(rows.len() - leading..).rev().for_each(|above| line.join(&above));
        rows.push(line);
    }
    for row in &mut rows {
        budget.check();
        for at in 0..row.cells.len() {
            let limit = row.cells.get(at + 1).map_or(f64::INFINITY, |next| next.span.start);
            if let Some(cell) = row.cells.get_mut(at) {
                cell.wraps =
                    cell.phrases.array_windows().map(|[upper, lower]| phrases.wraps(upper, lower, limit)).collect();
            }
        }
    }
    rows
}

/// Whether the two are one row, whose amounts are set a little above or below its text.
fn is_beside(upper: &Row<'_>, lower: &Row<'_>) -> bool {
    let is_amounts = |row: &Row<'_>| row.phrases().all(Phrase::is_value) && row.has_amount();
    let is_text_of = |text: &Row<'_>, item: &Row<'_>| item.cells.len() > 2 && item.has_amount() && !text.has_values();
    // An amount at the end of a tall row may be centred on it.
    let ends_row = upper.cells.len() > 2
        && is_amounts(lower)
        && upper.cells.last().zip(lower.cells.first()).is_some_and(|(last, amount)| last.span.end < amount.span.start);
    (0.0..if ends_row { LEADING } else { BESIDE }).contains(&upper.step_to(lower))
        && !upper.is_block
        && !lower.is_block
        && (is_amounts(upper) || is_amounts(lower) || is_text_of(upper, lower) || is_text_of(lower, upper))
        && !upper.cells.iter().any(|cell| lower.cells.iter().any(|other| cell.span.overlaps(other.span)))
}

/// Joins lines by their places alone, for pages that are drawn line by line or by OCR.
struct Page<'a> {
    phrases: &'a Phrases,
    rules: &'a Rules,
}

impl Page<'_> {
    fn could_wrap(&self, upper: &Phrase, lower: &Phrase) -> bool {
        (0.5..=LEADING).contains(&upper.step_to(lower))
            && upper.size.max(lower.size) <= 1.3 * upper.size.min(lower.size)
            && upper.is_aligned_with(lower)
            && !self.rules.is_under(upper.span, upper.baseline, lower.baseline, lower.size)
    }

    /// Whether `line` holds the next lines of some cells of `row`.
    fn hangs_from<'p>(&self, before: Option<&Row<'p>>, row: &Row<'p>, line: &Row<'p>, next: Option<&Row<'p>>) -> bool {
        let pairs = row.lengthened_by(line);
        let Some((cell, phrase)) = pairs.iter().find(|(cell, phrase)| self.could_wrap(cell.last(), phrase)) else {
            return false;
        };
        let step = cell.last().step_to(phrase);
        let next = next.filter(|next| {
            next.top > line.bottom && !self.rules.is_under(phrase.span, line.bottom, next.top, next.size)
        });
        let next_step = next.map_or(f64::INFINITY, |next| line.step_to(next));
        let (is_nearer, is_further) = (next_step > WIDER * step, step > WIDER * next_step);
        if !row.has_values() {
            // The first item under a heading is mostly much longer than a second line of that heading.
            let is_short = phrase.span.width() <= 2.0 * cell.span.width() + 3.0 * phrase.size;
            return row.cells.len() > 2
                && is_nearer
                && is_short
                && !line.has_values()
                && pairs.len() == line.cells.len();
        }
        // Where the amounts stand on the last line of each item, a line between two items belongs to the lower one.
        let is_led = before.is_some_and(|before| self.could_lead(before, row).is_some());
        let is_item = row.cells.len() > 2 || self.phrases.wraps(cell.last(), phrase, row.limit(cell));
        is_item && !is_further && (is_nearer || !is_led)
    }

    /// The cell of `row` whose line before could be `line`, with the phrase of that line.
    fn could_lead<'r, 'p>(&self, line: &Row<'p>, row: &'r Row<'p>) -> Option<(&'r Cell<'p>, &'p Phrase)> {
        row.lengthened_by(line).into_iter().find(|(cell, phrase)| self.could_wrap(phrase, cell.first()))
    }

    /// How many of the last `rows` are the first lines of cells of `row`. They must wrap, and be set off from above.
    fn leading_lines<'p>(&self, rows: &[Row<'p>], row: &Row<'p>) -> usize {
        let Some((cell, nearest)) =
            rows.last().filter(|_| row.has_values()).and_then(|line| self.could_lead(line, row))
        else {
            return 0;
        };
        let (step, mut lower) = (nearest.step_to(cell.first()), cell.first());
        for (count, line) in rows.iter().rev().enumerate().take(12) {
            let is_set_off = (lower.baseline - line.bottom) / lower.size > WIDER * step
                || self.rules.is_under(lower.span, line.bottom, lower.baseline, lower.size);
            let pairs = row.lengthened_by(line);
            match pairs.iter().find(|(_, upper)| self.could_wrap(upper, lower)) {
                _ if is_set_off && count > 0 => return count,
                Some((_, upper)) if self.phrases.wraps(upper, lower, row.limit(cell)) => lower = upper,
                _ => break,
            }
        }
        0
    }
}
