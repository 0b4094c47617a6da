//! What the rows of a list's items have in common, and how like them any other line is.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::atom::Atom;
use super::pattern::Pattern;
use super::placing::{Identity, Value};
use super::sheet::{Line, Sheet};
use super::totals::Wording;

/// A line is held against this many of the most frequent patterns, and against those of the rows around it.
const COMMON: usize = 48;
const NEIGHBOURS: usize = 4;

/// A pattern of this strength is seldom matched by chance.
const STRONG: usize = 3;

/// An item's line.
pub(super) struct Row<'v> {
    /// The item's index.
    pub(super) item: usize,
    pub(super) line: usize,
    pub(super) values: &'v [Value],
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    /// It has text where the rows have text, and they have no figures.
    Textual,
    /// It has the rows' few figures, as other lines may.
    Faint,
    /// It has most of their figures, in their columns.
    Partial,
    Clear,
}

pub(super) struct Likenesses {
    /// The line and the pattern of each row, by line.
    patterns: Vec<(usize, Pattern)>,
    /// Indices into `patterns`.
    common: Vec<usize>,
    /// The rows stand in columns.
    is_aligned: bool,
    /// The words, such as `Claim:`, that the rows have beside their values.
    labels: Vec<u64>,
    codes: Option<Codes>,
}

/// The codes that tell the rows apart.
struct Codes {
    form: u64,
    known: HashSet<u64>,
    /// For each cell that holds one, the fewest figures on such a line.
    cells: HashMap<usize, usize>,
}

impl Likenesses {
    pub(super) fn new(sheet: &Sheet<'_>, rows: &[Row<'_>], identity: Option<Identity>) -> Likenesses {
        let lines = || rows.iter().filter_map(|row| Some((row, sheet.lines.get(row.line)?)));
        let patterns = Vec::from_iter(lines().map(|(row, line)| (row.line, Pattern::new(line, row.line, row.values))));
        let mut outlines = HashMap::new();
        for (index, (_, pattern)) in patterns.iter().enumerate() {
            outlines.entry(pattern.outline()).or_insert((0, index)).0 += 1;
        }
        let mut common = Vec::from_iter(outlines.into_values());
        common.sort_unstable_by_key(|(count, index)| (Reverse(*count), *index));

        let pairs = patterns.iter().zip(lines().skip(1));
        let lined_up = pairs.filter(|((_, pattern), (_, next))| next.cells() > 1 && pattern.lines_up(next)).count();
        let has_boxes = sheet.source.pages().iter().any(|page| !page.words.is_empty());
        Likenesses {
            is_aligned: if rows.len() > 1 { 4 * lined_up >= 3 * (rows.len() - 1) } else { has_boxes },
            common: common.into_iter().take(COMMON).map(|(_, index)| index).collect(),
            patterns,
            labels: labels(sheet, rows),
            codes: identity.map(|identity| Codes::new(sheet, rows, identity)),
        }
    }

    /// How like the rows the line with this `number` is, if at all. `is_elsewhere` says whether an atom is a value of
    /// the document outside the list: a line is no row if such values account for it.
    pub(super) fn of(&self, line: &Line, number: usize, is_elsewhere: impl Fn(&Atom) -> bool) -> Option<Likeness> {
        if !self.labels.iter().all(|label| line.atoms.iter().any(|atom| atom.text == *label)) {
            return None;
        }
        if let Some((codes, code)) = self.codes.as_ref().and_then(|codes| Some((codes, codes.on(line)?))) {
            return (!codes.known.contains(&code.text) && !is_elsewhere(code)).then_some(Likeness::Clear);
        }
        let next = self.patterns.partition_point(|(at, _)| *at < number);
        let near = self.patterns.iter().skip(next.saturating_sub(NEIGHBOURS)).take(2 * NEIGHBOURS);
        let mut best = None;
        for (_, pattern) in near.chain(self.common.iter().filter_map(|index| self.patterns.get(*index))) {
            let (strength, lines_up) = (pattern.strength(), self.is_aligned && pattern.lines_up(line));
            let likeness = match pattern.matches(line) {
                true if strength > 0 && pattern.matches_where(line, &is_elsewhere) => return None,
                true if strength >= STRONG => Likeness::Clear,
                true if self.is_aligned && !lines_up && strength < 2 => continue,
                true if strength > 0 => Likeness::Faint,
                true => Likeness::Textual,
                false if lines_up && strength >= STRONG => Likeness::Partial,
                false if lines_up && strength > 1 && line.cells() > 1 => Likeness::Faint,
                false if line.wording == Wording::Plain && pattern.has_its_amounts_in(line) => Likeness::Faint,
                false => continue,
            };
            best = best.max(Some(likeness));
        }
        let is_accounted_for = match best? {
            Likeness::Textual => line.atoms.iter().all(is_elsewhere),
            _ => line.atoms.iter().filter(|atom| atom.is_figure()).all(is_elsewhere),
        };
        best.filter(|_| !is_accounted_for)
    }
}

impl Codes {
    fn new(sheet: &Sheet<'_>, rows: &[Row<'_>], identity: Identity) -> Codes {
        let mut codes = Codes { form: identity.form, known: HashSet::new(), cells: HashMap::new() };
        for (row, line) in rows.iter().filter_map(|row| Some((row, sheet.lines.get(row.line)?))) {
            let code = row.values.iter().find(|value| value.column == identity.column);
            if let Some(atom) = code.and_then(|code| line.atoms.iter().find(|atom| code.covers(row.line, atom))) {
                codes.known.insert(atom.text);
                codes
                    .cells
                    .entry(atom.cell)
                    .and_modify(|least| *least = line.figures().min(*least))
                    .or_insert(line.figures());
            }
        }
        codes
    }

    /// The code on `line`, if it stands as on a row.
    fn on<'l>(&self, line: &'l Line) -> Option<&'l Atom> {
        let figures = line.figures();
        let fits = |atom: &&Atom| self.cells.get(&atom.cell).is_some_and(|least| figures >= *least);
        line.atoms.iter().filter(|atom| atom.form == self.form).find(fits)
    }
}

/// The words that nine rows in ten have before a colon, or at their start, and that are no value.
fn labels(sheet: &Sheet<'_>, rows: &[Row<'_>]) -> Vec<u64> {
    let mut counts = HashMap::<u64, usize>::new();
    for row in rows {
        let atoms = sheet.atoms(row.line).iter().enumerate();
        let words = atoms.filter(|(at, atom)| !atom.is_figure() && (atom.is_label || *at == 0 && rows.len() > 4));
        let free = words.filter(|(_, atom)| !row.values.iter().any(|value| value.covers(row.line, atom)));
        HashSet::<u64>::from_iter(free.take(NEIGHBOURS).map(|(_, atom)| atom.text))
            .into_iter()
            .for_each(|word| *counts.entry(word).or_default() += 1);
    }
    counts.into_iter().filter(|(_, count)| 10 * count >= 9 * rows.len()).map(|(word, _)| word).collect()
}
