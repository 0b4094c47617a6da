//! Rows to tables. Where a table has empty cells, the order of its values does not say which column each is in, so it is
//! written with a bar between its columns.

use super::columns::{Columns, MAX_COLUMNS};
use super::rows::{Cell, Row};
use super::writer::{self, Entry};
use super::{Budget, Rules, extent};
use crate::ground::PageText;

/// Writes the rows of a page. `carried` holds the columns of its widest table with a heading, from page to page.
pub(super) fn write(rows: &[Row<'_>], rules: &Rules, carried: &mut Columns, text: &mut PageText, budget: &Budget) {
    let (mut rest, mut from_before) = (rows, std::mem::take(carried));
    while let Some((rows, after)) = rest.split_at_checked(extent::length(rest, budget)) {
        rest = after;
        let Some(table) = Table::new(rows, rules, &from_before, budget) else {
            rows.iter().for_each(|row| writer::plain(row, text));
            continue;
        };
        table.write(text);
        if table.top != Top::Bare && table.width > 2 && table.columns.len() > carried.len() {
            if table.columns.len() >= from_before.len() {
                from_before = Columns::default();
            }
            *carried = table.columns;
        }
    }
}

/// What names the columns of a table.
#[derive(Clone, Copy, PartialEq)]
enum Top {
    /// Its first row.
    Heading,
    /// A heading on a page before.
    Carried,
    Bare,
}

struct Table<'r, 'p> {
    rows: &'r [Row<'p>],
    top: Top,
    columns: Columns,
    /// The most cells that an item has.
    width: usize,
    /// Every item has a value in the last column.
    is_last_filled: bool,
}

impl<'r, 'p> Table<'r, 'p> {
    /// There is none if too few of the rows agree on their columns.
    fn new(rows: &'r [Row<'p>], rules: &Rules, from_before: &Columns, budget: &Budget) -> Option<Table<'r, 'p>> {
        let heading = rows.first().filter(|first| first.is_heading());
        let (mut columns, items) = Columns::of(heading, rows.get(usize::from(heading.is_some())..)?, rules, budget);
        let width = items.first()?.cells.len();
        let full = || items.iter().filter(|row| row.is_full(width));
        let valued = || full().filter(|row| row.has_values());
        let has_two_values = |row: &&&Row<'_>| row.cells.iter().filter(|cell| cell.is_value()).count() > 1;
        // The title of a page may look like a heading, but it has fewer cells.
        let is_title = |heading: &Row<'_>| heading.cells.len() < (width - 1).max(4).min(width);
        let goes_on = width > 2
            && heading.is_none_or(is_title)
            && valued().next().is_some()
            && valued().all(|row| from_before.hold(row));
        let top = match heading {
            _ if goes_on => Top::Carried,
            Some(_) if valued().next().is_some() || width > 2 && full().count() > 1 => Top::Heading,
            None if width > 2 && (valued().filter(has_two_values).count() > 1 || valued().count() > 2) => Top::Bare,
            _ => return None,
        };
        if goes_on {
            columns = from_before.clone();
        }
        // An empty column before the last may be its other half, as debits are to credits.
        let is_last_filled = valued().all(|row| ends_in_last(row, &columns))
            && valued().flat_map(|row| &row.cells).any(|cell| columns.nearest(cell.span) + 2 == columns.len());
        (columns.len() <= MAX_COLUMNS).then_some(Table { rows, top, columns, width, is_last_filled })
    }

    fn write(&self, text: &mut PageText) {
        let is_heading = |at: usize| at == 0 && self.top == Top::Heading;
        let grid: Vec<bool> =
            self.rows.iter().enumerate().map(|(at, row)| is_heading(at) || self.is_item(row)).collect();
        // A line break in a cell is written like the gap between two columns, so it needs the bars too.
        let is_unclear = |(row, is_in_grid): (&Row<'_>, &bool)| {
            let has_break = self.columns.len() > 2 && row.cells.iter().any(|cell| cell.wraps.contains(&false));
            *is_in_grid && (row.cells.len() < self.columns.len() || has_break)
        };
        if !self.rows.iter().zip(&grid).any(is_unclear) {
            return self.rows.iter().for_each(|row| writer::plain(row, text));
        }
        let from_right = writer::is_from_right(self.rows);
        let entries = self.rows.iter().zip(grid).enumerate();
        let entries =
            entries.map(|(at, (row, is_in_grid))| is_in_grid.then(|| self.entries(row, is_heading(at), from_right)));
        let entries: Vec<Option<Vec<Entry<'_>>>> = entries.collect();
        let widths = writer::widths(entries.iter().flatten());
        for (row, entries) in self.rows.iter().zip(&entries) {
            match entries {
                Some(entries) => writer::with_bars(entries, &widths, text),
                None => writer::plain(row, text),
            }
        }
    }

    /// Whether the row is set in the table's columns, and is no note.
    fn is_item(&self, row: &Row<'_>) -> bool {
        let Some((first, others)) = row.cells.split_first().filter(|_| !row.is_block) else { return false };
        let has_amount = row.has_amount();
        let is_placed = |cell: &Cell<'_>| self.columns.covered(cell.span).len() == 1;
        // The label and the amount of a total need no columns, if every item has its amount there.
        let is_total = self.width > 2
            && self.is_last_filled
            && ends_in_last(row, &self.columns)
            && (row.cells.len() == 2 || !row.is_full(self.width))
            && row.cells.iter().filter(|cell| cell.is_value()).count() == 1;
        match others {
            [] => has_amount && is_placed(first),
            _ if is_total => false,
            _ if row.is_full(self.width) && row.is_tabular() => row.has_values() || self.columns.hold(row),
            _ => {
                has_amount && others.iter().all(is_placed)
                    || row.is_tabular() && row.has_values() && self.columns.hold(row)
            }
        }
    }

    /// What a row has in each column, in the order of reading.
    fn entries(&self, row: &Row<'p>, is_heading: bool, from_right: bool) -> Vec<Entry<'p>> {
        let mut entries: Vec<Entry<'p>> = (0..self.columns.len()).map(|_| Entry::default()).collect();
        let mut add = |column: usize, entry| {
            if let Some(own) = entries.get_mut(column) {
                own.append(entry);
            }
        };
        let mut places = self.columns.places(row);
        // A dash that shares a column with the amount after it is that amount's sign.
        for (at, [dash, amount]) in row.cells.array_windows().enumerate() {
            let column = self.columns.nearest(amount.span);
            if let Some(pair) =
                places.get_mut(at..at + 2).filter(|_| dash.is_dash() && self.columns.nearest(dash.span) == column)
            {
                pair.fill(column);
            }
        }
        for (cell, place) in row.cells.iter().zip(places) {
            let is_wide = self.columns.covered(cell.span).len() > 1 && row.cells.len() < self.columns.len();
            match *cell.phrases {
                // Headings may stand so close that only their columns tell them apart.
                [only] if is_wide && !from_right && is_heading => {
                    for words in
                        only.words.chunk_by(|a, b| self.columns.nearest(a.span) == self.columns.nearest(b.span))
                    {
                        add(
                            words.first().map_or(place, |word| self.columns.nearest(word.span)),
                            Entry::of_words(words, false),
                        );
                    }
                }
                _ => add(place, Entry::of_cell(cell, from_right)),
            }
        }
        if from_right {
            entries.reverse();
        }
        entries
    }
}

fn ends_in_last(row: &Row<'_>, columns: &Columns) -> bool {
    row.cells.last().is_some_and(|cell| cell.is_value() && columns.nearest(cell.span) + 1 == columns.len())
}
