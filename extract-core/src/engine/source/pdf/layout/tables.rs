//! Rows to tables. Where a table has empty cells, the order of its values does not say which column each is in, so it is
//! written with a bar between its columns.

use super::columns::{Columns, MAX_COLUMNS};
use super::rows::{Cell, Row};
use super::words::Word;
use super::writer::{self, Entry};
use super::{Budget, Rules};
use crate::ground::PageText;

/// After a wider step, a row goes on with a table only if its values stand in that table's columns.
const FAR: f64 = 3.0;
/// So many rows of notes may stand between two items.
const NOTES: usize = 8;

/// Writes the rows of a page. `carried` holds the columns of its widest table with a heading, from page to page.
pub(super) fn write(rows: &[Row<'_>], rules: &Rules, carried: &mut Columns, text: &mut PageText, budget: &Budget) {
    let (mut rest, mut from_before) = (rows, std::mem::take(carried));
    while let Some((rows, after)) = rest.split_at_checked(table_length(rest, budget)) {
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

fn is_heading(row: &Row<'_>) -> bool {
    let mut words = row.phrases().flat_map(|phrase| &phrase.words);
    row.cells.len() > 1 && !row.has_values() && row.is_tabular() && !words.any(Word::is_amount)
}

/// How many rows belong with the first. Notes and subtotals among them do not end a table.
fn table_length(rows: &[Row<'_>], budget: &Budget) -> usize {
    let Some(first) = rows.first().filter(|first| first.cells.len() > 1 && first.is_tabular()) else { return 1 };
    let (mut fullest, mut latest, mut has_values) = (first, first, first.has_values());
    for (at, [above, row]) in rows.array_windows().enumerate().filter(|(_, [_, row])| row.cells.len() > 1) {
        budget.check();
        let (is_far, width) = (!(0.0..=FAR).contains(&above.step_to(row)), fullest.cells.len());
        let is_known = |cell: &Cell<'_>| {
            [first, fullest, latest].iter().flat_map(|row| &row.cells).any(|known| known.span.overlaps(cell.span))
        };
        let belongs = if !is_heading(row) {
            let is_footer = row.cells.len() == 2 && !row.has_amount();
            let is_first_item = !has_values && row.cells.len() > 2 && above.step_to(row) <= 2.0 * FAR;
            !is_far || is_first_item || !is_footer && row.cells.iter().filter(|cell| cell.is_value()).all(is_known)
        } else if row.cells.len() > 2 || row.cells.len() >= width {
            let is_over_value = |cell: &&Cell<'_>| {
                fullest
                    .cells
                    .iter()
                    .chain(&latest.cells)
                    .any(|known| known.is_value() && known.span.overlaps(cell.span))
            };
            let is_item = is_heading(first)
                && !(has_values && (is_far || 3 * row.cells.len() < 2 * width))
                && row.cells.iter().filter(is_over_value).count() < 2
                && [first, fullest].iter().any(|known| Columns::of_row(known).hold(row));
            // It is a note, and no heading, if the table goes on under it with more columns.
            let goes_on = |next: &Row<'_>| {
                next.cells.len() > row.cells.len() + 1 && next.has_values() && next.cells.iter().all(is_known)
            };
            is_item
                || has_values && rows.iter().skip(at + 2).take(NOTES).take_while(|next| !is_heading(next)).any(goes_on)
        } else {
            true
        };
        if !belongs {
            return at + 1;
        }
        if row.is_tabular() {
            fullest = if row.cells.len() >= width { row } else { fullest };
            (latest, has_values) = (row, has_values || row.has_values());
        }
    }
    rows.len()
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
        let heading = rows.first().filter(|first| is_heading(first));
        let (mut columns, items) = Columns::of(heading, rows.get(usize::from(heading.is_some())..)?, rules, budget);
        let width = items.first()?.cells.len();
        let full = || items.iter().filter(|row| row.is_full(width));
        let valued = || full().filter(|row| row.has_values());
        let has_two_values = |row: &&&Row<'_>| row.cells.iter().filter(|cell| cell.is_value()).count() > 1;
        // The title of a page may look like a heading.
        let is_close_above = |heading: &Row<'_>| items.iter().any(|item| heading.step_to(item) <= FAR);
        let goes_on = width > 2
            && heading.is_none_or(|heading| heading.cells.len() < (width - 1).max(3) || !is_close_above(heading))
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
