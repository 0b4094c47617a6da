//! The search for rows that no item covers.
//!
//! Each item is placed on a line. Any other line is a missed row if it looks like those, stands in the same table, and is
//! no total.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::Item;
use super::atom::{Atom, Kind};
use super::likeness::{Likeness, Likenesses, Row};
use super::placing::{Finder, Identity, Placed, Value, place};
use super::sheet::{Line, Sheet};
use super::totals::{Sums, Wording};
use crate::ground::{Place, Source};
use crate::leaf::Scalar;

/// An item's other lines are this near to its own.
const REACH: usize = 12;

/// A page's heading and its footer have this many lines each.
const MARGIN: usize = 3;

/// What a source prints beyond a list's items.
pub(crate) struct Coverage {
    /// How many items have a line of their own.
    pub(crate) placed: usize,
    pub(crate) missed: Vec<Missed>,
}

/// A row that no item covers.
pub(crate) struct Missed {
    pub(crate) place: Place,
    /// Its first line's number on its page, from 1. Blank lines do not count.
    pub(crate) line: usize,
    pub(crate) text: String,
    /// The items that are printed next above and below it, each with its distance in lines.
    pub(crate) above: Option<(usize, usize)>,
    pub(crate) below: Option<(usize, usize)>,
}

impl Source {
    /// The rows like those of `items` that none of them covers. `elsewhere` are the document's other values.
    pub(crate) fn coverage<'v>(&self, items: &[Item], elsewhere: impl Iterator<Item = &'v Scalar>) -> Coverage {
        let readings = Sheet::readings(self).map(|sheet| {
            let mut finder = Finder::new(&sheet);
            let values = Vec::from_iter(items.iter().map(|item| finder.values(item)));
            let identity = Identity::of(&sheet, &values);
            let placed = place(&sheet, &values, identity, 0);
            (sheet, values, identity, placed)
        });
        let printed = |values: &[Vec<Value>], placed: &[Option<Placed>]| -> usize {
            let placed = values.iter().zip(placed).filter_map(|(values, placed)| Some((values, (*placed)?.line)));
            placed.map(|(values, line)| values.iter().filter(|value| value.is_on(line)).count()).sum()
        };
        let best =
            readings.reduce(|one, next| if printed(&next.1, &next.3) > printed(&one.1, &one.3) { next } else { one });
        let Some((sheet, values, identity, placed)) = best else { return Coverage { placed: 0, missed: Vec::new() } };

        let rows = values.iter().zip(placed).enumerate();
        let rows = rows.filter_map(|(item, (values, placed))| Some(Row { item, line: placed?.line, values }));
        let mut rows = Vec::from_iter(rows);
        rows.sort_unstable_by_key(|row| row.line);
        let is_elsewhere = printed_tokens(self, elsewhere);
        let likenesses = Likenesses::new(&sheet, &rows, identity);
        let missed = Table::new(&sheet, &rows).missed(|line, number| {
            likenesses.of(line, number, |atom| (atom.first..=atom.last).any(|token| is_elsewhere.contains(&token)))
        });
        Coverage { placed: rows.len(), missed }
    }
}

/// The tokens that print any of these values.
fn printed_tokens<'v>(source: &Source, values: impl Iterator<Item = &'v Scalar>) -> HashSet<u32> {
    let lists = values.map(|value| source.index().find_leniently(value));
    let distinct: HashMap<_, _> = lists.map(|hits| (&raw const *hits, hits)).collect();
    distinct.values().flat_map(|hits| hits.iter()).flat_map(|hit| hit.first..=hit.last).collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// An item's line.
    Row,
    /// A further line of an item.
    Detail,
    Total,
    /// A line of a page's heading or of its footer.
    Margin,
    /// It is like a row.
    Like(Likeness),
    Missed,
    Other,
}

struct Table<'t> {
    sheet: &'t Sheet<'t>,
    rows: &'t [Row<'t>],
    roles: Vec<Role>,
    /// How many lines a row usually has above and below its item's line.
    above: usize,
    below: usize,
    /// The most lines from one row to the next, but for the tenth that are farthest apart.
    pitch: usize,
}

impl<'t> Table<'t> {
    fn new(sheet: &'t Sheet<'t>, rows: &'t [Row<'t>]) -> Table<'t> {
        let mut roles = vec![Role::Other; sheet.lines.len()];
        let (mut above, mut below) = (Vec::new(), Vec::new());
        for (index, row) in rows.iter().enumerate() {
            let from = index.checked_sub(1).and_then(|before| rows.get(before)).map_or(0, |before| before.line + 1);
            let to = rows.get(index + 1).map_or(usize::MAX, |next| next.line);
            let details = details(sheet, row, from.max(row.line.saturating_sub(REACH))..to.min(row.line + REACH + 1));
            above
                .push((1..).take_while(|up| row.line.checked_sub(*up).is_some_and(|it| details.contains(&it))).count());
            below.push((1..).take_while(|down| details.contains(&(row.line + down))).count());
            for (line, role) in details.into_iter().map(|line| (line, Role::Detail)).chain([(row.line, Role::Row)]) {
                roles.get_mut(line).into_iter().for_each(|slot| *slot = role);
            }
        }
        let page = |row: &Row<'_>| sheet.lines.get(row.line).map(|line| line.page);
        let steps = rows.array_windows().filter(|[one, next]| page(one) == page(next));
        let pitch = quantile(steps.map(|[one, next]| next.line - one.line).collect(), 9).clamp(1, REACH);
        let (above, below) = (quantile(above, 5), quantile(below, 5));
        Table { sheet, rows, roles, above, below, pitch: pitch.max(above + below + 1) }
    }

    fn missed(mut self, likeness: impl Fn(&Line, usize) -> Option<Likeness>) -> Vec<Missed> {
        self.classify(likeness);
        self.admit_under_headers();
        self.admit_neighbours(0..self.roles.len());
        self.admit_neighbours((0..self.roles.len()).rev());
        let lines = Vec::from_iter((0..self.roles.len()).filter(|line| self.role(*line) == Role::Missed));
        let (mut missed, mut previous) = (Vec::new(), None::<usize>);
        for line in lines {
            // Where items are placed on different lines of their rows, each of those lines has its like in a missed row.
            let figures =
                |line| Vec::from_iter(self.sheet.atoms(line).iter().filter(|it| it.is_figure()).map(|it| it.kind));
            if previous.is_none_or(|it| line - it > self.above + self.below || figures(it) == figures(line)) {
                missed.extend(self.describe(line));
                previous = Some(line);
            }
        }
        missed
    }

    fn role(&self, line: usize) -> Role {
        self.roles.get(line).copied().unwrap_or(Role::Other)
    }

    /// Finds the lines that are like rows, and the totals.
    fn classify(&mut self, likeness: impl Fn(&Line, usize) -> Option<Likeness>) {
        let (margins, mut sums, mut page, mut last_row) = (self.margins(), Sums::default(), 0, 0);
        for (number, (line, role)) in self.sheet.lines.iter().zip(&mut self.roles).enumerate() {
            if std::mem::replace(&mut page, line.page) != line.page {
                sums.end_page();
            }
            if margins.contains(&number) {
                *role = Role::Margin;
            } else if *role == Role::Other {
                let (like, words) = (likeness(line, number), line.wording);
                let is_total = match like {
                    None | Some(Likeness::Textual) => words > Wording::Plain && line.figures() > 0,
                    Some(Likeness::Partial) if words > Wording::Plain => true,
                    Some(_) => sums.are_totalled_by(&line.atoms, words),
                };
                *role = if is_total { Role::Total } else { like.map_or(Role::Other, Role::Like) };
            }
            match role {
                Role::Row | Role::Like(_) => {
                    if number - std::mem::replace(&mut last_row, number) > self.above + self.below + 1 {
                        sums.end_block();
                    }
                    sums.add_row(&line.atoms);
                }
                Role::Total => sums.add_total(&line.atoms),
                _ => {}
            }
        }
    }

    /// The lines at the top or the foot of a page whose words stand there on most pages, and nowhere else.
    fn margins(&self) -> HashSet<usize> {
        let mut by_phrasing = HashMap::<u64, Vec<usize>>::new();
        for (number, line) in self.sheet.lines.iter().enumerate() {
            by_phrasing.entry(line.phrasing()).or_default().push(number);
        }
        let page = |line: Option<usize>| Some(self.sheet.lines.get(line?)?.page);
        let is_marginal = |line: &usize| {
            let is_at_edge = [line.checked_sub(MARGIN), Some(line + MARGIN)].map(page) != [page(Some(*line)); 2];
            is_at_edge && self.role(*line) == Role::Other
        };
        let repeats = |lines: &Vec<usize>| {
            let pages = lines.chunk_by(|one, next| page(Some(*one)) == page(Some(*next))).count();
            pages > 1 && 2 * pages > self.sheet.source.pages().len()
        };
        by_phrasing.into_values().filter(|lines| repeats(lines) && lines.iter().all(is_marginal)).flatten().collect()
    }

    /// Admits the lines that stand under a header which some item stands under. Another table has another header.
    fn admit_under_headers(&mut self) {
        let cells =
            quantile(self.rows.iter().filter_map(|row| Some(self.sheet.lines.get(row.line)?.cells())).collect(), 5);
        let headers =
            self.sheet.lines.iter().zip(&self.roles).enumerate().scan(None, |header, (number, (line, role))| {
                if matches!(role, Role::Other | Role::Margin) && line.figures() == 0 && line.cells() > 1.max(cells / 2)
                {
                    *header = Some((line.phrasing(), number));
                }
                Some(*header)
            });
        let headers = Vec::from_iter(headers);
        let words = |header: &Option<(u64, usize)>| header.map(|(words, _)| words);
        let known: HashSet<_> = self.rows.iter().filter_map(|row| headers.get(row.line)).map(words).collect();
        let span = self.rows.first().map_or(0, |row| row.line)..self.rows.last().map_or(0, |row| row.line);
        // A table begins under its header, or else under the same heading as on the pages where it has items.
        let heading_above = |number: usize| {
            let above = (0..number).rev().take(MARGIN).find(|above| !self.sheet.atoms(*above).is_empty())?;
            let is_heading =
                self.role(above) == Role::Margin || headers.get(number)?.is_some_and(|(_, at)| at == above);
            self.sheet.lines.get(above).filter(|_| is_heading).map(Line::phrasing)
        };
        let headings: HashSet<_> =
            self.rows.iter().filter_map(|row| heading_above(row.line)).chain(known.iter().flatten().copied()).collect();
        let begins_table = Vec::from_iter(
            (0..self.roles.len()).map(|line| heading_above(line).is_some_and(|it| headings.contains(&it))),
        );
        for (number, (role, header)) in self.roles.iter_mut().zip(&headers).enumerate() {
            let is_admitted = match role {
                Role::Like(Likeness::Clear | Likeness::Partial) => true,
                Role::Like(Likeness::Faint) => span.contains(&number) || begins_table.get(number) == Some(&true),
                _ => false,
            };
            if is_admitted && known.contains(&words(header)) {
                *role = Role::Missed;
            }
        }
    }

    /// Admits the lines that follow a row, in this order, as closely as rows follow each other.
    fn admit_neighbours(&mut self, lines: impl Iterator<Item = usize>) {
        let mut last_row = None::<usize>;
        for line in lines {
            let distance = last_row.map_or(usize::MAX, |row| row.abs_diff(line));
            let is_admitted = match self.role(line) {
                Role::Like(Likeness::Textual) => distance == 1 && self.is_among_texts(line),
                Role::Like(Likeness::Faint) => distance <= self.above + self.below + 1,
                Role::Like(_) => distance <= self.pitch,
                _ => false,
            };
            self.roles.get_mut(line).filter(|_| is_admitted).into_iter().for_each(|role| *role = Role::Missed);
            match self.role(line) {
                Role::Row | Role::Missed => last_row = Some(line),
                Role::Total => last_row = None,
                _ => {}
            }
        }
    }

    /// In a table without figures, the header looks like a row, but follows none. Prose looks like a row of one cell.
    fn is_among_texts(&self, number: usize) -> bool {
        let (Some(line), Some(before)) = (self.sheet.lines.get(number), number.checked_sub(1)) else { return false };
        let follows = self.sheet.lines.get(before).is_some_and(|it| it.page == line.page && it.cells() >= line.cells());
        match line.cells() {
            0 | 1 => follows && [before, number + 1].iter().all(|line| self.role(*line) == Role::Row),
            _ => follows && matches!(self.role(before), Role::Row | Role::Missed | Role::Like(_) | Role::Margin),
        }
    }

    fn describe(&self, line: usize) -> Option<Missed> {
        let page = self.sheet.lines_of_page(self.sheet.lines.get(line)?.page);
        let is_free = |line: &usize| {
            page.contains(line) && matches!(self.role(*line), Role::Other | Role::Margin | Role::Like(_))
        };
        let first = (line.saturating_sub(self.above)..line).rev().take_while(is_free).last().unwrap_or(line);
        let end = (line + 1..=line + self.below).take_while(is_free).last().unwrap_or(line) + 1;
        let next = self.rows.partition_point(|row| row.line < line);
        let neighbour = |index: usize| self.rows.get(index).map(|row| (row.item, row.line.abs_diff(line)));
        Some(Missed {
            place: self.sheet.place(first..end)?,
            line: first - page.start + 1,
            text: Vec::from_iter((first..end).map(|line| self.sheet.text(line))).join("\n"),
            above: next.checked_sub(1).and_then(neighbour),
            below: neighbour(next),
        })
    }
}

/// The lines `within` reach that mostly print values of the row's item which its own line lacks.
fn details(sheet: &Sheet<'_>, row: &Row<'_>, within: Range<usize>) -> Vec<usize> {
    let mut hits = Vec::new();
    for value in row.values {
        if let Some(own) = value.hits_on(row.line).next() {
            hits.push(own);
            continue;
        }
        // Two places may be equally near, as when the rows above and below print the same date. Both count.
        let near = || value.around(row.line).filter(|(line, _)| within.contains(line));
        let least = near().map(|(line, _)| line.abs_diff(row.line)).min();
        hits.extend(near().filter(|(line, _)| Some(line.abs_diff(row.line)) == least).map(|(_, hit)| hit));
    }
    let is_covered = |atom: &Atom| hits.iter().any(|hit| hit.first <= atom.last && atom.first <= hit.last);
    let is_detail = |line: &usize| {
        let atoms = sheet.atoms(*line);
        let has_figures = atoms.iter().any(Atom::is_figure);
        let telling = || atoms.iter().filter(|atom| atom.is_figure() || !has_figures);
        let covered = telling().filter(|atom| is_covered(atom)).count();
        let mut amounts = atoms.iter().filter(|atom| atom.kind == Kind::Amount).peekable();
        let has_only_its_amounts = amounts.peek().is_some() && amounts.all(is_covered);
        *line != row.line && covered > 0 && (2 * covered > telling().count() || !has_figures || has_only_its_amounts)
    };
    let mut lines = Vec::from_iter(hits.iter().flat_map(|hit| [hit.first, hit.last]).map(|token| sheet.line_of(token)));
    lines.sort_unstable();
    lines.dedup();
    lines.retain(|line| within.contains(line) && is_detail(line));
    lines
}

/// The value that this many tenths of `values` lie below; zero if there are none.
fn quantile(mut values: Vec<usize>, tenths: usize) -> usize {
    values.sort_unstable();
    values.get(values.len().saturating_sub(1) * tenths / 10).copied().unwrap_or(0)
}
