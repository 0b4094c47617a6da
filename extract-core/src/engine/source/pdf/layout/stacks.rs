//! Rows as the order of drawing shows them. Most programs draw a table cell by cell, so a stack of phrases that were
//! drawn one after the other is a wrapped cell. Some draw column by column, and their stacks must be told from cells.

use std::ops::Range;

use super::phrases::{self, Kind, LEADING, Phrase, Phrases};
use super::rows::{Cell, Row};
use super::{Budget, Rules};

/// A row for each line, or for several lines where they hold wrapped cells.
pub(super) fn rows<'p>(phrases: &'p Phrases, rules: &Rules, budget: &Budget) -> Vec<Row<'p>> {
    let order = phrases::as_drawn(&phrases.all);
    let mut is_tied = vec![false; phrases.lines.len()];
    for (at, [(_, upper), (_, lower)]) in order.array_windows().enumerate() {
        budget.check();
        // A heading stands further from the cell under it than that cell's lines do from each other.
        let is_heading = phrases.line(upper.line).len() == 1
            && order.get(at + 2).is_some_and(|(_, third)| {
                is_stacked(lower, third, phrases, rules) && upper.step_to(lower) > 1.15 * lower.step_to(third)
            });
        if is_stacked(upper, lower, phrases, rules) && !is_heading {
            is_tied.get_mut(upper.line..lower.line).unwrap_or_default().fill(true);
        }
    }
    let (mut rows, mut first) = (Vec::new(), 0);
    for group in is_tied.split_inclusive(|is_tied| !is_tied) {
        budget.check();
        let lines = first..first + group.len();
        first = lines.end;
        match Some(lines.clone()).filter(|lines| lines.len() > 1).and_then(|lines| Group::new(phrases, lines)?.rows()) {
            Some(found) => rows.extend(found),
            None => rows.extend(lines.map(|line| Row::new(phrases.line(line)))),
        }
    }
    rows
}

fn is_stacked(upper: &Phrase, lower: &Phrase, phrases: &Phrases, rules: &Rules) -> bool {
    let covered =
        |phrase: &Phrase, line| phrases.line(line).iter().filter(|other| other.span.overlaps(phrase.span)).count();
    (0.5..=LEADING).contains(&upper.step_to(lower))
        && upper.span.overlaps(lower.span)
        && upper.size.max(lower.size) <= 1.5 * upper.size.min(lower.size)
        && covered(upper, lower.line) == 1
        && covered(lower, upper.line) == 1
        && !rules.is_under(upper.span, upper.baseline, lower.baseline, lower.size)
}

/// Lines that stacks tie together.
struct Group<'p> {
    lines: usize,
    /// The phrases that stand under one another.
    columns: Vec<Cell<'p>>,
}

impl<'p> Group<'p> {
    /// There is none if the lines were drawn from the top down, as that says nothing about cells.
    fn new(phrases: &'p Phrases, lines: Range<usize>) -> Option<Group<'p>> {
        let all = phrases.all.get(phrases.lines.get(lines.start)?.start..phrases.lines.get(lines.end - 1)?.end)?;
        let goes_back_up = !phrases::as_drawn(all).is_sorted_by_key(|(_, phrase)| phrase.line);
        let columns = Row::new(all).cells;
        (goes_back_up && columns.len() > 1).then_some(Group { lines: lines.len(), columns })
    }

    fn rows(self) -> Option<Vec<Row<'p>>> {
        if let Some(rows) = self.block_beside_list() {
            return Some(rows);
        }
        if self.is_table() {
            return None;
        }
        let lengths = || self.columns.iter().map(|column| column.phrases.len());
        let has_amount =
            self.columns.iter().any(|column| matches!(*column.phrases, [only] if only.kind == Kind::Amount));
        let are_blocks = match self.columns.len() {
            2 => lengths().any(|length| length >= 3) && !has_amount,
            3 => lengths().all(|length| length >= 3),
            _ => false,
        };
        Some(if are_blocks { self.columns.iter().flat_map(block).collect() } else { vec![Row::of_cells(self.columns)] })
    }

    /// Whether each line is a row of its own, although the columns were drawn one by one.
    fn is_table(&self) -> bool {
        let values = |column: &Cell<'_>| column.phrases.iter().filter(|phrase| phrase.is_value()).count();
        let is_lone_value = |column: &&Cell<'_>| column.phrases.len() == 1 && values(column) == 1;
        let lone: Vec<usize> = self.columns.iter().filter(is_lone_value).map(|column| column.first().line).collect();
        // A row may have two dates or two prices in a cell, but it ends in one amount.
        let ends_in_one =
            self.columns.iter().rfind(|column| values(column) > 0).is_some_and(|last| is_lone_value(&last))
                && lone.iter().all(|line| Some(line) == lone.first())
                && self.columns.iter().all(|column| values(column) <= 3);
        let has_labels = self.columns.iter().rev().skip(1).any(|column| {
            column.phrases.iter().filter(|phrase| phrase.characters().next_back() == Some(':')).count() > 1
        });
        let has_shared_line =
            self.columns.iter().any(|column| column.phrases.array_windows().any(|[a, b]| a.line == b.line));
        let is_grid = self.columns.iter().all(|column| column.phrases.len() == self.lines);
        match self.columns.iter().map(values).max() {
            _ if has_labels || has_shared_line && lone.is_empty() => true,
            Some(2..) => !ends_in_one,
            // Values under words, with none alone in its column, stand under their headings.
            Some(1) => lone.is_empty(),
            _ if self.columns.iter().all(is_prose) => false,
            _ if self.columns.len() > 3 => is_grid && self.lines > 2 || self.lines > 12,
            // An address has a number in it, and a column of labels has none.
            _ => {
                let first = self.columns.iter().take(1).flat_map(|column| &column.phrases);
                let has_number = first.flat_map(|phrase| phrase.characters()).any(char::is_numeric);
                is_grid && (self.lines > 8 || !has_number && (self.columns.len() == 2 || self.lines > 2))
            }
        }
    }

    /// An address that stands beside a list of labels and values, which was drawn line by line. Each is read whole.
    fn block_beside_list(&self) -> Option<Vec<Row<'p>>> {
        let list_rows = |side: &Cell<'p>, others: &[Cell<'p>]| {
            let mut list: Vec<&Phrase> = others.iter().flat_map(|column| column.phrases.iter().copied()).collect();
            list.sort_by_key(|phrase| phrase.line);
            let (first, last) = (side.first().drawn, side.last().drawn);
            let is_apart = side.phrases.len() > 1
                && side.phrases.iter().all(|phrase| phrase.kind != Kind::Amount)
                && list.is_sorted_by_key(|phrase| phrase.drawn)
                && !list.iter().any(|phrase| (first..last).contains(&phrase.drawn));
            let lines = || list.chunk_by(|a, b| a.line == b.line);
            let is_list = lines().all(|line| line.first().is_some_and(|label| !label.is_value()))
                && lines().filter(|line| line.len() > 1).count() > 1;
            (is_apart && is_list).then(|| lines().map(|line| Row::new(line.iter().copied())).collect::<Vec<_>>())
        };
        let ((left, after), (right, before)) = (self.columns.split_first()?, self.columns.split_last()?);
        let from_left = list_rows(left, after).map(|list| block(left).chain(list).collect());
        from_left.or_else(|| list_rows(right, before).map(|list| list.into_iter().chain(block(right)).collect()))
    }
}

fn is_prose(column: &Cell<'_>) -> bool {
    column.phrases.iter().map(|phrase| phrase.words.len()).sum::<usize>() >= 4 * column.phrases.len()
}

/// A column that is read by itself, line by line.
fn block<'p>(column: &Cell<'p>) -> impl Iterator<Item = Row<'p>> {
    column
        .phrases
        .chunk_by(|a, b| a.line == b.line)
        .map(|line| Row { is_block: true, ..Row::new(line.iter().copied()) })
}
