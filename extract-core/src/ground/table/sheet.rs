//! A source as lines, each cut into atoms: its words, and its figures, which are the dates, numbers and codes.

use std::hash::{DefaultHasher, Hash, Hasher as _};
use std::ops::Range;

use super::atom::{self, Atom, Kind};
use super::totals::Wording;
use crate::ground::printings::Key;
use crate::ground::rows::Rows;
use crate::ground::tokens::{Gap, Token, Tokens};
use crate::ground::{Place, Region, Source};

pub(super) struct Sheet<'a> {
    pub(super) source: &'a Source,
    pub(super) lines: Vec<Line>,
    /// The line of each token.
    line_of: Vec<u32>,
}

pub(super) struct Line {
    /// An index into the source's pages.
    pub(super) page: usize,
    pub(super) atoms: Vec<Atom>,
    pub(super) wording: Wording,
    /// Its bytes of the text, from left to right. There are several runs where the text is in another order.
    runs: Vec<Range<usize>>,
}

impl<'a> Sheet<'a> {
    /// The lines of the text, and the rows that the boxes make if those differ. The first are better where the text has
    /// joined a wrapped cell to its row, and the second where it gives each cell a line.
    pub(super) fn readings(source: &'a Source) -> impl Iterator<Item = Sheet<'a>> {
        let tokens = &source.index().tokens;
        let in_text = move || {
            tokens.iter().scan(0, |line, token| {
                *line += u32::from(token.gap() == Gap::Line);
                Some((*line, token))
            })
        };
        let by_boxes = std::iter::once_with(move || {
            let rows = Rows::new(source, tokens);
            let mut in_rows: Vec<_> = rows.before(tokens, tokens.len() as u32).collect();
            in_rows.reverse();
            let is_same =
                in_rows.iter().zip(in_text()).all(|(row, line)| (row.0 + 1, row.1.index) == (line.0, line.1.index));
            (!is_same).then(|| Sheet::new(source, &in_rows))
        });
        std::iter::once(Sheet::new(source, &Vec::from_iter(in_text()))).chain(by_boxes.flatten())
    }

    /// `tokens` are in reading order, each with the number of its line.
    fn new(source: &'a Source, tokens: &[(u32, Token<'a>)]) -> Sheet<'a> {
        let mut date_ends = vec![0; tokens.len()];
        // Eight digits alone are as often a number that happens to spell a date.
        for (_, hit) in
            source.index().printings.iter().filter(|(key, hit)| matches!(key, Key::Date(_)) && hit.last > hit.first)
        {
            date_ends.get_mut(hit.first as usize).into_iter().for_each(|end| *end = hit.last.max(*end));
        }
        let mut sheet = Sheet { source, lines: Vec::new(), line_of: vec![0; tokens.len()] };
        for line in tokens.chunk_by(|one, next| one.0 == next.0) {
            let line = Vec::from_iter(line.iter().map(|(_, token)| *token));
            for token in &line {
                sheet.line_of.get_mut(token.index as usize).into_iter().for_each(|of| *of = sheet.lines.len() as u32);
            }
            let runs = line.chunk_by(|one, next| next.index == one.index + 1 && next.gap() < Gap::Line);
            let runs: Vec<_> =
                runs.filter_map(|run| Some(run.first()?.range().start..run.last()?.range().end)).collect();
            let start = runs.first().map_or(0, |run| run.start);
            let page = source.pages().partition_point(|page| page.range.end <= start);
            let atoms = atom::cut(&line, &date_ends);
            let mut line = Line { page, wording: Wording::of(&atoms, sheet.tokens()), atoms, runs };
            sheet.measure(&mut line, start);
            sheet.lines.push(line);
        }
        sheet
    }

    /// Gives each atom its extent along the line: by its boxes, or else in characters.
    fn measure(&self, line: &mut Line, start: usize) {
        let (text, page) = (self.source.text(), self.source.pages().get(line.page));
        let boxed = |atom: &Atom| page?.boxes(text, self.bytes(atom)).reduce(|all, next| all.joined(&next));
        if let Some(boxes) = line.atoms.iter().map(boxed).collect::<Option<Vec<Region>>>() {
            let ends = boxes.first().zip(boxes.last());
            let is_turned =
                ends.is_some_and(|(a, b)| (a.top() - b.top()).abs() > 4.0 * (a.left() - b.left()).abs() + 0.1);
            for (atom, it) in line.atoms.iter_mut().zip(&boxes) {
                atom.extent = if is_turned { (it.top(), it.bottom()) } else { (it.left(), it.right()) };
            }
            return;
        }
        let indent = text.get(..start).unwrap_or_default().bytes().rev().take_while(|byte| *byte == b' ').count();
        let (mut reached, mut column) = (start, indent);
        let mut advance = |to: usize| {
            column += text.get(reached..to).map_or(0, |passed| passed.chars().count());
            reached = to.max(reached);
            column as f64
        };
        for atom in &mut line.atoms {
            let bytes = self.bytes(atom);
            atom.extent = (advance(bytes.start), advance(bytes.end));
        }
    }

    fn tokens(&self) -> &'a Tokens {
        &self.source.index().tokens
    }

    fn bytes(&self, atom: &Atom) -> Range<usize> {
        let ends = self.tokens().get(atom.first).zip(self.tokens().get(atom.last));
        ends.map_or(0..0, |(first, last)| first.range().start..last.range().end)
    }

    pub(super) fn line_of(&self, token: u32) -> usize {
        self.line_of.get(token as usize).map_or(0, |line| *line as usize)
    }

    /// The atoms of a line; none past the end.
    pub(super) fn atoms(&self, line: usize) -> &[Atom] {
        self.lines.get(line).map_or(&[], |line| &line.atoms)
    }

    /// The lines of the page at this index.
    pub(super) fn lines_of_page(&self, page: usize) -> Range<usize> {
        self.lines.partition_point(|line| line.page < page)..self.lines.partition_point(|line| line.page <= page)
    }

    /// A line as it is printed.
    pub(super) fn text(&self, line: usize) -> String {
        let runs = self.lines.get(line).into_iter().flat_map(|line| &line.runs);
        Vec::from_iter(runs.filter_map(|run| self.source.text().get(run.clone()))).join("  ")
    }

    /// Where these lines are printed, with one box for each.
    pub(super) fn place(&self, lines: Range<usize>) -> Option<Place> {
        let lines = self.lines.get(lines)?;
        let runs = || lines.iter().flat_map(|line| &line.runs);
        let bytes = runs().map(|run| run.start).min()?..runs().map(|run| run.end).max()?;
        let region = |line: &Line| {
            let page = self.source.pages().get(line.page)?;
            let boxes = line.runs.iter().flat_map(|run| page.boxes(self.source.text(), run.clone()));
            boxes.reduce(|all, next| all.joined(&next))
        };
        let page = self.source.pages().get(lines.first()?.page)?.number;
        Some(Place { range: bytes, page, ambiguous: false, regions: lines.iter().filter_map(region).collect() })
    }
}

impl Line {
    pub(super) fn cells(&self) -> usize {
        self.atoms.chunk_by(|one, next| one.cell == next.cell).count()
    }

    pub(super) fn figures(&self) -> usize {
        self.atoms.iter().filter(|atom| atom.is_figure()).count()
    }

    /// A hash of its words, blind to its figures, as a page's heading is the same but for the page's number.
    pub(super) fn phrasing(&self) -> u64 {
        hash(Vec::from_iter(self.atoms.iter().map(|atom| if atom.kind == Kind::Word { atom.text } else { 0 })))
    }
}

pub(crate) fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
