//! The columns of a table, as its rows show them, and the column that each cell of a row belongs in.

use std::cmp::Reverse;
use std::ops::Range;

use super::rows::{Cell, Row};
use super::{Budget, Rules, Span};

/// More columns than this are scattered labels, as on a map.
pub(super) const MAX_COLUMNS: usize = 64;

/// From the left, and apart from each other.
#[derive(Clone, Default)]
pub(super) struct Columns(Vec<Span>);

impl Columns {
    /// The columns of one row.
    pub(super) fn of_row(row: &Row<'_>) -> Columns {
        Columns(row.cells.iter().map(|cell| cell.span).collect())
    }

    /// The columns of a table, and the rows that gave them. The fullest rows come first, and a row that does not agree
    /// with those before it, such as a note or a subtotal, changes nothing.
    pub(super) fn of<'r, 'p>(
        heading: Option<&Row<'p>>,
        body: &'r [Row<'p>],
        rules: &Rules,
        budget: &Budget,
    ) -> (Columns, Vec<&'r Row<'p>>) {
        let mut rows: Vec<&Row<'_>> =
            body.iter().filter(|row| row.is_tabular() && row.cells.len() <= MAX_COLUMNS).collect();
        rows.sort_by_key(|row| (Reverse(row.cells.len()), !row.has_values()));
        let width = rows.first().map_or(0, |row| row.cells.len());
        let (mut columns, mut defining) = (Columns::default(), Vec::new());
        for row in rows {
            budget.check();
            let is_full = row.is_full(width);
            let new = || row.cells.iter().filter(|cell| columns.covered(cell.span).is_empty());
            let is_plausible = is_full || row.has_amount() && new().count() <= 1 && new().all(Cell::is_value);
            if !is_plausible || !columns.agree_with(row) {
                continue;
            }
            row.cells.iter().filter(|cell| is_full || cell.is_value()).for_each(|cell| columns.add(cell.span));
            if let Some(heading) = heading.filter(|_| defining.is_empty()) {
                heading.cells.iter().for_each(|cell| columns.add_if_new(cell.span));
            }
            defining.push(row);
        }
        columns.join_signs(heading, &defining);
        if let Some(heading) = heading {
            columns.join_headings(heading, &defining, rules);
        }
        (columns, defining)
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// The columns that `span` overlaps. If there are none, the range is empty and lies where a new one would go.
    pub(super) fn covered(&self, span: Span) -> Range<usize> {
        let first = self.0.partition_point(|column| column.end <= span.start);
        first..self.0.partition_point(|column| column.start < span.end).max(first)
    }

    /// Whether no cell reaches over two columns, and no two stand in the same.
    fn agree_with(&self, row: &Row<'_>) -> bool {
        let places = || row.cells.iter().map(|cell| self.covered(cell.span));
        places().all(|place| place.len() <= 1) && places().zip(places().skip(1)).all(|(a, b)| a.end <= b.start)
    }

    /// Whether each cell of the row has a column to itself.
    pub(super) fn hold(&self, row: &Row<'_>) -> bool {
        self.agree_with(row) && row.cells.iter().all(|cell| !self.covered(cell.span).is_empty())
    }

    /// The column that `span` shares most with, or is nearest to.
    pub(super) fn nearest(&self, span: Span) -> usize {
        let shares = self.0.iter().map(|column| column.shared(span)).enumerate();
        shares.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(at, _)| at)
    }

    /// A column for each cell. They differ if there are enough, also where a row is set a little out of line.
    pub(super) fn places(&self, row: &Row<'_>) -> Vec<usize> {
        // A long text belongs where it begins.
        let head = |cell: &Cell<'_>| match cell.span {
            span if cell.is_value() || self.covered(span).len() < 2 => span,
            Span { start, end } => Span { start, end: end.min(start + 2.0 * row.size) },
        };
        let spans: Vec<Span> = row.cells.iter().map(head).collect();
        let nearest: Vec<usize> = spans.iter().map(|span| self.nearest(*span)).collect();
        if nearest.is_sorted_by(|a, b| a < b) || spans.len() > self.len() {
            return nearest;
        }
        // For each count of columns, the best way to put the cells so far into those columns.
        let mut best = vec![Some((0.0, Vec::new())); self.len() + 1];
        for span in spans {
            let mut next = vec![None::<(f64, Vec<usize>)>];
            for (at, (before, column)) in best.into_iter().zip(&self.0).enumerate() {
                let here = before.map(|(shared, places)| (shared + column.shared(span), [places, vec![at]].concat()));
                next.push(next.last().cloned().flatten().into_iter().chain(here).max_by(|a, b| a.0.total_cmp(&b.0)));
            }
            best = next;
        }
        best.pop().flatten().map_or(nearest, |(_, places)| places)
    }

    fn add(&mut self, span: Span) {
        let place = self.covered(span);
        match self.0.get_mut(place) {
            Some([column]) => *column = column.union(span),
            _ => self.add_if_new(span),
        }
    }

    fn add_if_new(&mut self, span: Span) {
        let place = self.covered(span);
        if place.is_empty() && self.len() <= MAX_COLUMNS {
            self.0.insert(place.start, span);
        }
    }

    /// The cell that a row has in this column.
    fn cell<'r, 'p>(&self, row: &'r Row<'p>, column: usize) -> Option<&'r Cell<'p>> {
        row.cells.iter().find(|cell| self.0.get(column).is_some_and(|column| column.overlaps(cell.span)))
    }

    fn join_to_next(&mut self, column: usize) {
        if let Some([left, right]) = self.0.get_mut(column..column + 2) {
            *left = left.union(*right);
            self.0.remove(column + 1);
        }
    }

    /// A spreadsheet may put the minus of an amount at the far edge of its cell, where it looks like a column.
    fn join_signs(&mut self, heading: Option<&Row<'_>>, rows: &[&Row<'_>]) {
        for column in (0..self.len()).rev() {
            let is_named = heading.is_some_and(|heading| {
                self.cell(heading, column).is_some() && self.cell(heading, column + 1).is_some()
            });
            if !is_named && rows.iter().filter_map(|row| self.cell(row, column)).map(Cell::is_dash).min() == Some(true)
            {
                self.join_to_next(column);
            }
        }
    }

    /// A heading at the left of its column may not overlap the amounts at the right, nor one in the middle a short text.
    /// So a column without a heading joins one beside it that has a heading and nothing under it.
    fn join_headings(&mut self, heading: &Row<'_>, rows: &[&Row<'_>], rules: &Rules) {
        for column in (0..self.len()).rev() {
            let is_free = |at: &usize| {
                let pair = self.0.get(column.min(*at)).zip(self.0.get(column.max(*at)));
                pair.is_some_and(|(left, right)| !rules.is_between(*left, *right, heading.bottom, heading.size))
                    && self.cell(heading, *at).is_some()
                    && rows.iter().all(|row| self.cell(row, *at).is_none())
            };
            if self.cell(heading, column).is_none() {
                let (left, right) = (column.checked_sub(1).filter(is_free), is_free(&(column + 1)).then_some(column));
                let has_values = rows.iter().filter_map(|row| self.cell(row, column)).any(Cell::is_value);
                if let Some(first) = if has_values { left.or(right) } else { right.or(left) } {
                    self.join_to_next(first);
                }
            }
        }
    }
}
