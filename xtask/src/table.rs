//! Rows of text in aligned columns.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use crate::text::printable;

/// The columns of a table. A long one is written in parts, and its columns only ever widen.
#[derive(Default)]
pub(crate) struct Table {
    widths: Vec<usize>,
    has_figures: bool,
}

impl Table {
    /// A table whose columns after the first are aligned to the right.
    pub(crate) fn of_figures() -> Table {
        Table { has_figures: true, ..Table::default() }
    }

    pub(crate) fn write(&mut self, out: &mut impl Write, rows: &[Vec<String>]) -> io::Result<()> {
        for row in rows {
            self.widths.resize(self.widths.len().max(row.len()), 0);
            for (cell, width) in row.iter().zip(&mut self.widths) {
                *width = printable(cell).width().max(*width);
            }
        }
        for row in rows {
            let cells = row.iter().zip(&self.widths).enumerate().map(|(column, (cell, width))| {
                // A formatter's own padding panics past 65,535 columns.
                let cell = printable(cell);
                let padding = " ".repeat(width - cell.width());
                if self.has_figures && column > 0 { padding + &cell } else { cell.into_owned() + &padding }
            });
            writeln!(out, "{}", cells.collect::<Vec<_>>().join("  ").trim_end())?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::Table;

    fn written(mut table: Table, rows: [[&str; 2]; 2]) -> String {
        let mut out = Vec::new();
        table.write(&mut out, &rows.map(|row| row.map(str::to_owned).to_vec())).unwrap();
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn cells_are_escaped_before_they_are_measured() {
        let rows = [["é", "1"], ["\u{202e}", "100"]];
        assert_eq!(written(Table::default(), rows), "é       1\n\\u202e  100\n");
        assert_eq!(written(Table::of_figures(), rows), "é         1\n\\u202e  100\n");
    }

    #[test]
    fn a_cell_is_as_wide_as_a_terminal_draws_it() {
        let rows = [["請求書", "a"], ["e\u{301}", "b"]];
        assert_eq!(written(Table::default(), rows), "請求書  a\ne\u{301}       b\n");
    }

    #[test]
    fn a_cell_may_be_of_any_width() {
        let wide = "x".repeat(70_000);
        assert_eq!(written(Table::default(), [[&wide, "a"], ["", "b"]]).len(), 2 * 70_004);
    }
}
