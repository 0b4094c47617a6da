//! Puts bars between the columns of a table that has an empty cell, so that a debit can be told from a credit.

use super::Word;

/// A gap of this many line heights parts two cells.
const CELL_GAP: f64 = 1.2;

/// The words of a row, from left to right.
type Row = Vec<Word>;

/// A table is a heading of three or more cells without digits, and the rows whose cells each stand under one of those.
pub(super) fn mark(mut rows: &mut [Row], line_height: f64) {
    let gap = CELL_GAP * line_height;
    while let Some(first) = rows.first() {
        let columns: Vec<(f64, f64)> = cells(first, gap).map(span).collect();
        let is_heading = columns.len() >= 3 && !first.iter().any(|word| word.text.contains(char::is_numeric));
        let fitting = rows.iter().take_while(|_| is_heading).map_while(|row| places(row, &columns, gap));
        let table: Vec<Vec<usize>> = fitting.collect();
        let has_empty_cell = table.iter().any(|places| (2..columns.len()).contains(&places.len()));
        let Some(within) = rows.split_off_mut(..table.len().max(1)) else { return };
        for (row, places) in within.iter_mut().zip(table).filter(|(_, places)| has_empty_cell && places.len() > 1) {
            *row = with_bars(row, &places, columns.len(), gap);
        }
    }
}

/// OCR reads a ruled line as a bar, which is no cell.
fn cells(row: &[Word], gap: f64) -> impl Iterator<Item = &[Word]> {
    let runs = row.split(|word| word.text == "|");
    runs.flat_map(move |run| run.chunk_by(move |left, right| right.level[0] - left.level[2] < gap))
}

fn span(cell: &[Word]) -> (f64, f64) {
    cell.iter().fold((f64::MAX, f64::MIN), |(start, end), word| (start.min(word.level[0]), end.max(word.level[2])))
}

/// The column of each cell, if each stands under one heading of its own. A lone cell, such as the rest of a wrapped name,
/// ends no table and gets no column.
fn places(row: &[Word], columns: &[(f64, f64)], gap: f64) -> Option<Vec<usize>> {
    if cells(row, gap).count() < 2 {
        return Some(Vec::new());
    }
    let place = |(start, end): (f64, f64)| {
        let mut over = columns.iter().enumerate().filter(|(_, column)| column.0 < end && start < column.1);
        over.next().filter(|_| over.next().is_none()).map(|(place, _)| place)
    };
    let places: Vec<usize> = cells(row, gap).map(span).map(place).collect::<Option<_>>()?;
    places.is_sorted_by(|one, next| one < next).then_some(places)
}

/// A bar has the box of the word beside it, and no width on the line.
fn with_bars(row: &[Word], places: &[usize], columns: usize, gap: f64) -> Row {
    let bar = |beside: &Word, at: f64| {
        let level = [at, beside.level[1], at, beside.level[3]];
        Word { text: String::from("|"), shown: beside.shown, level, confidence: 1.0 }
    };
    let (mut marked, mut column) = (Vec::new(), 0);
    for (cell, &place) in cells(row, gap).zip(places) {
        marked.extend(cell.first().into_iter().flat_map(|first| vec![bar(first, first.level[0]); place - column]));
        marked.extend_from_slice(cell);
        column = place;
    }
    let rest = marked.last().map(|last| vec![bar(last, last.level[2]); columns - 1 - column]);
    marked.extend(rest.into_iter().flatten());
    marked
}
