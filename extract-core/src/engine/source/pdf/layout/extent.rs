//! Where a table ends. Notes and subtotals among its rows do not end it; a new heading does.

use super::Budget;
use super::columns::Columns;
use super::rows::{Cell, Row};

/// After a wider step, a row goes on with a table only if its values stand in that table's columns.
const FAR: f64 = 3.0;
/// So many rows of notes may stand between two items.
const NOTES: usize = 8;

/// How many rows belong with the first.
pub(super) fn length(rows: &[Row<'_>], budget: &Budget) -> usize {
    let Some(first) = rows.first().filter(|first| first.cells.len() > 1 && first.is_tabular()) else { return 1 };
    let mut table = SoFar { first, fullest: first, latest: first, has_values: first.has_values() };
    for (at, [above, row]) in rows.array_windows().enumerate().filter(|(_, [_, row])| row.cells.len() > 1) {
        budget.check();
        let (step, below) = (above.step_to(row), rows.get(at + 2..).unwrap_or_default());
        let belongs =
            if row.is_heading() { table.takes_words(row, step, below) } else { table.takes_values(row, step) };
        if !belongs {
            return at + 1;
        }
        if row.is_tabular() {
            let fullest = if row.cells.len() >= table.fullest.cells.len() { row } else { table.fullest };
            table = SoFar { first, fullest, latest: row, has_values: table.has_values || row.has_values() };
        }
    }
    rows.len()
}

/// The rows of a table that a next one is held against.
struct SoFar<'r, 'p> {
    first: &'r Row<'p>,
    fullest: &'r Row<'p>,
    latest: &'r Row<'p>,
    has_values: bool,
}

impl<'r, 'p> SoFar<'r, 'p> {
    fn cells_over(&self, cell: &Cell<'_>) -> impl Iterator<Item = &'r Cell<'p>> + use<'r, 'p> {
        let (rows, span) = ([self.first, self.fullest, self.latest], cell.span);
        rows.into_iter().flat_map(|row| &row.cells).filter(move |known| known.span.overlaps(span))
    }

    fn has_column_for(&self, cell: &Cell<'_>) -> bool {
        self.cells_over(cell).next().is_some()
    }

    fn takes_values(&self, row: &Row<'_>, step: f64) -> bool {
        let is_first_item = !self.has_values && row.cells.len() > 2 && step <= 2.0 * FAR;
        let is_footer = row.cells.len() == 2 && !row.has_amount();
        (0.0..=FAR).contains(&step)
            || is_first_item
            || !is_footer && row.cells.iter().filter(|cell| cell.is_value()).all(|cell| self.has_column_for(cell))
    }

    /// Whether a row of words alone is an item or a note, and not the heading of another table.
    fn takes_words(&self, row: &Row<'_>, step: f64, below: &[Row<'_>]) -> bool {
        let (count, width) = (row.cells.len(), self.fullest.cells.len());
        let is_set_off = self.has_values && (!(0.0..=FAR).contains(&step) || 3 * count < 2 * width);
        let names_values = row.cells.iter().filter(|cell| self.cells_over(cell).any(Cell::is_value)).count() > 1
            || self.latest.has_amount() && count >= self.first.cells.len();
        let is_in_columns = [self.first, self.fullest].iter().any(|known| Columns::of_row(known).hold(row));
        let is_item = self.first.is_heading() && is_in_columns && !is_set_off && !names_values;
        // Under a note, the table goes on with more columns than the note has.
        let goes_on = |next: &Row<'_>| {
            next.cells.len() > count + 1 && next.has_values() && next.cells.iter().all(|cell| self.has_column_for(cell))
        };
        let mut until_heading = below.iter().take(NOTES).take_while(|next| !next.is_heading());
        count == 2 && width > 2 || is_item || self.has_values && until_heading.any(goes_on)
    }
}
