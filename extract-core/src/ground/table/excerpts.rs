//! What a reader of some pages needs from the others: the table's header before them, and the rest of their last row.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::atom::Kind;
use super::sheet::{Line, Sheet, hash};
use super::totals::Wording;
use crate::ground::Source;
use crate::ground::tokens::Tokens;

/// A header has this many lines at the most.
const HEADER_LINES: usize = 3;

/// A row runs on for this many lines of the next page at the most.
const RUN_ON_LINES: usize = 4;

/// What stands around one page.
#[derive(Default)]
pub(crate) struct Surroundings {
    /// The header from an earlier page, unless this page begins with its own.
    pub(crate) header: String,
    /// The first lines of the next page, unless those begin a row of their own.
    pub(crate) run_on: String,
}

impl Source {
    /// The surroundings of each page. `names` are those of the columns, as the type has them.
    pub(crate) fn surroundings(&self, names: &[String]) -> Vec<Surroundings> {
        let tokens = Tokens::new(&names.join(" "));
        let names: HashSet<u64> = tokens.iter().filter(|it| it.text().len() > 2).map(|it| hash(it.text())).collect();
        let rows = |sheet: &Sheet<'_>| sheet.lines.iter().filter(|line| line.cells() > 1 && line.figures() > 0).count();
        // A layout gives each cell a line, so its rows are in its boxes alone.
        let sheet =
            Sheet::readings(self).reduce(|text, boxes| if rows(&boxes) > 2 * rows(&text) { boxes } else { text });
        let Some(sheet) = sheet else { return Vec::new() };
        let mut known = None::<Header>;
        let surroundings = (0..self.pages().len()).map(|page| {
            let lines = sheet.lines_of_page(page);
            let own = Vec::from_iter(lines.clone().filter_map(|line| Header::at(&sheet, line..lines.end, &names)));
            let first_row = lines.clone().find(|line| sheet.atoms(*line).iter().any(|it| it.kind == Kind::Amount));
            let first_row = first_row.unwrap_or(usize::MAX);
            let is_replaced = |known: &Header| own.iter().any(|it| it.lines.start < first_row && it.rank >= known.rank);
            let header = known.as_ref().filter(|known| !is_replaced(known)).map(|known| known.lines.clone());
            known = known.take().into_iter().chain(own).max_by_key(|header| header.rank);
            let text = |lines: Range<usize>| Vec::from_iter(lines.map(|line| sheet.text(line))).join("\n");
            let run_on = run_on(&sheet, page, known.as_ref().map_or(0..0, |known| known.lines.clone()));
            Surroundings { header: header.map(text).unwrap_or_default(), run_on: text(run_on) }
        });
        surroundings.collect()
    }
}

struct Header {
    lines: Range<usize>,
    /// How many of the columns' names it has, and then how many cells. Of equal ranks the later one counts.
    rank: (usize, usize),
}

impl Header {
    /// The header that the first of `lines` belongs to, if it is one. They reach to the end of the page.
    fn at(sheet: &Sheet<'_>, lines: Range<usize>, names: &HashSet<u64>) -> Option<Header> {
        let (line, after) = sheet.lines.get(lines.clone())?.split_first()?;
        let named = line.atoms.iter().map(|atom| atom.text).filter(|word| names.contains(word)).collect::<HashSet<_>>();
        let has_values = line.atoms.iter().any(|atom| matches!(atom.kind, Kind::Amount | Kind::Date));
        let is_wordy = |next: &&Line| next.figures() == 0;
        let more = after.iter().take_while(is_wordy).take(HEADER_LINES).count();
        let rows = || after.iter().skip(more).take(2 * HEADER_LINES).filter(|next| next.figures() > 0);
        // A row that wraps in two of its cells has no figures either, but it has fewer cells than the rows around it.
        let heads_columns = line.cells() > 1
            && rows().any(|row| row.cells() > 1)
            && rows().all(|row| 3 * line.cells() >= 2 * row.cells());
        let names_columns = named.len() > 1 && 3 * named.len() >= line.atoms.len();
        // Without cells or names to go by, it is the short line before the first of a run of like lines.
        let begins_run = more == 0
            && after.get(..3).is_some_and(|run| {
                let figures = run.first().map_or(0, Line::figures);
                figures > 1
                    && (figures..4 * figures).contains(&line.atoms.len())
                    && run.iter().all(|it| it.figures() == figures)
            });
        if has_values || !(names_columns || line.figures() == 0 && (heads_columns || begins_run)) {
            return None;
        }
        let more = after.iter().take(more.min(HEADER_LINES - 1)).take_while(|next| next.cells() > 1).count();
        // In a table without figures, the lines after the header are rows.
        let end = lines.start + 1 + if rows().next().is_some() { more } else { 0 };
        Some(Header { lines: lines.start..end, rank: (named.len(), line.cells()) })
    }
}

/// The first lines of the page after `page`, below its heading and the table's `header`, that may belong to a row of
/// `page`.
fn run_on(sheet: &Sheet<'_>, page: usize, header: Range<usize>) -> Range<usize> {
    let (own, next) = (sheet.lines_of_page(page), sheet.lines_of_page(page + 1));
    let lines = |range: &Range<usize>| sheet.lines.get(range.clone()).unwrap_or_default();
    let (mut phrasings, mut outlines) = (HashMap::<u64, usize>::new(), HashMap::<Vec<Kind>, usize>::new());
    let outline = |line: &Line| {
        let telling = line.atoms.iter().enumerate().filter(|(at, it)| it.is_figure() || *at == 0 && line.figures() > 0);
        Vec::from_iter(telling.map(|(_, it)| it.kind))
    };
    lines(&own).iter().for_each(|line| *phrasings.entry(line.phrasing()).or_default() += 1);
    let top: HashSet<_> = lines(&own).iter().take(4 * HEADER_LINES).map(Line::phrasing).collect();
    let is_heading = |line: &&Line| {
        let is_header = lines(&header).iter().any(|known| known.phrasing() == line.phrasing());
        is_header
            || line.wording == Wording::Stated
            || top.contains(&line.phrasing()) && phrasings.get(&line.phrasing()) == Some(&1)
    };
    let start = next.start + lines(&next).iter().take_while(is_heading).count();

    // The most frequent line is taken to begin a row, if such lines follow each other with nothing between them.
    let body = Vec::from_iter(lines(&own).iter().map(outline));
    for [one, _] in body.array_windows().filter(|[one, next]| !one.is_empty() && one == next) {
        *outlines.entry(one.clone()).or_default() += 1;
    }
    let begins_row = |line: &Line| outlines.get(&outline(line)).is_some_and(|pairs| 3 * pairs >= body.len());
    start..start + lines(&(start..next.end)).iter().take(RUN_ON_LINES).take_while(|line| !begins_row(line)).count()
}
