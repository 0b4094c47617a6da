//! Gives each item of a list the line that prints it, and no line to two items.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::Item;
use super::atom::{Atom, Kind};
use super::sheet::Sheet;
use super::totals::Wording;
use crate::ground::index::Hits;
use crate::ground::printings::Hit;
use crate::leaf::Scalar;

/// A value that is printed this often at the most is sought at each of its places.
const FEW: usize = 8;

/// Any other is sought at this many places on either side of the item before, so the work for an item is bounded.
const NEAR: usize = 16;

/// Each place of a value with its line, by line.
type Places = Rc<[(usize, Hit)]>;

/// A value of an item, and where it is printed.
pub(super) struct Value {
    pub(super) column: u64,
    pub(super) is_text: bool,
    places: Places,
    /// How much it says that a line prints it: the rarer, the more.
    weight: u32,
}

impl Value {
    fn places_from(&self, line: usize) -> &[(usize, Hit)] {
        self.places.get(self.places.partition_point(|(at, _)| *at < line)..).unwrap_or_default()
    }

    pub(super) fn hits_on(&self, line: usize) -> impl Iterator<Item = Hit> {
        self.places_from(line).iter().take(FEW).take_while(move |(at, _)| *at == line).map(|(_, hit)| *hit)
    }

    pub(super) fn is_on(&self, line: usize) -> bool {
        self.hits_on(line).next().is_some()
    }

    pub(super) fn covers(&self, line: usize, atom: &Atom) -> bool {
        self.hits_on(line).any(|hit| hit.first <= atom.last && atom.first <= hit.last)
    }

    /// Its first place after `line`, and its last place before.
    pub(super) fn around(&self, line: usize) -> impl Iterator<Item = (usize, Hit)> {
        let before = (self.places.len() - self.places_from(line).len()).checked_sub(1);
        self.places_from(line + 1).first().into_iter().chain(before.and_then(|at| self.places.get(at))).copied()
    }

    fn lines_near(&self, line: usize) -> impl Iterator<Item = usize> {
        let next = self.places.len() - self.places_from(line).len();
        self.places.iter().skip(next.saturating_sub(NEAR)).take(2 * NEAR).map(|(line, _)| *line)
    }

    /// The atom at its first place, if it is nothing but that atom.
    fn atom<'s>(&self, sheet: &'s Sheet<'_>) -> Option<&'s Atom> {
        let (line, hit) = self.places.first()?;
        let atoms = sheet.atoms(*line);
        atoms
            .get(atoms.partition_point(|atom| atom.last < hit.first))
            .filter(|it| it.first <= hit.first && hit.last <= it.last)
    }
}

/// Looks values up in a sheet. Equal values share their places.
pub(super) struct Finder<'s, 'a> {
    sheet: &'s Sheet<'a>,
    /// By the address of the index's own list, which is held so that the address stays its own.
    known: HashMap<*const [Hit], (Hits<'a>, Places)>,
}

impl<'s, 'a> Finder<'s, 'a> {
    pub(super) fn new(sheet: &'s Sheet<'a>) -> Finder<'s, 'a> {
        Finder { sheet, known: HashMap::new() }
    }

    /// The values of `item` that are printed. A row may leave out a sign or a year that its item has.
    pub(super) fn values(&mut self, item: &Item) -> Vec<Value> {
        item.iter().filter_map(|(column, scalar)| self.value(*column, scalar)).collect()
    }

    fn value(&mut self, column: u64, scalar: &Scalar) -> Option<Value> {
        let sheet = self.sheet;
        let hits = Some(sheet.source.index().find_leniently(scalar)).filter(|hits| !hits.is_empty())?;
        let (_, places) = self.known.entry(&raw const *hits).or_insert_with(|| {
            let mut places = Vec::from_iter(hits.iter().map(|hit| (sheet.line_of(hit.first), *hit)));
            places.sort_unstable();
            (hits, places.into())
        });
        let weight = 1 + (sheet.lines.len() / places.len()).max(1).ilog2();
        let is_text = matches!(scalar, Scalar::Text(_) | Scalar::Variant(_));
        Some(Value { column, is_text, places: Rc::clone(places), weight })
    }
}

/// A column of codes of one form, in which no two items are alike, such as a claim's number.
#[derive(Clone, Copy)]
pub(super) struct Identity {
    pub(super) column: u64,
    pub(super) form: u64,
}

impl Identity {
    pub(super) fn of(sheet: &Sheet<'_>, items: &[Vec<Value>]) -> Option<Identity> {
        let mut codes = HashMap::<(u64, u64), (usize, HashSet<u64>)>::new();
        for (order, value) in items.iter().flatten().enumerate().filter(|(_, value)| value.places.len() <= FEW) {
            let is_code = |atom: &&Atom| {
                atom.kind == Kind::Code && atom.digits >= 3 || atom.kind == Kind::Integer && atom.digits >= 5
            };
            if let Some(atom) = value.atom(sheet).filter(is_code).filter(|_| value.is_text) {
                codes.entry((value.column, atom.form)).or_insert((order, HashSet::new())).1.insert(atom.text);
            }
        }
        let most = codes.into_iter().max_by_key(|(_, (order, texts))| (texts.len(), Reverse(*order)));
        let ((column, form), _) =
            most.filter(|(_, (_, texts))| texts.len() >= 3 && 10 * texts.len() >= 9 * items.len())?;
        Some(Identity { column, form })
    }
}

/// An item's line, and how well that prints it.
#[derive(Clone, Copy)]
pub(super) struct Placed {
    pub(super) line: usize,
    pub(super) score: u32,
}

/// The line of each item. An item has none if little of it is printed, or if it is given more often than it is printed.
/// Where several lines would do, the items take them in order, from the line `start` on.
pub(super) fn place(
    sheet: &Sheet<'_>,
    items: &[Vec<Value>],
    identity: Option<Identity>,
    start: usize,
) -> Vec<Option<Placed>> {
    let rare = Vec::from_iter(items.iter().map(|item| best(sheet, item, rare_lines(item, identity))));
    let mut scores = Vec::from_iter(rare.iter().filter_map(|lines| Some(lines.first()?.score)));
    scores.sort_unstable();
    let least = scores.get(scores.len() / 2).map_or(0, |median| median / 3);

    let (mut placed, mut taken) = (vec![None; items.len()], HashSet::new());
    let alone = rare.iter().zip(&mut placed).filter_map(|(lines, slot)| match lines[..] {
        [only] if only.score >= least => Some((only, slot)),
        _ => None,
    });
    let mut alone = Vec::from_iter(alone);
    alone.sort_by_key(|(only, _)| Reverse(only.score));
    for (only, slot) in alone {
        *slot = taken.insert(only.line).then_some(only);
    }

    let mut next = start;
    for ((item, rare), slot) in items.iter().zip(&rare).zip(&mut placed) {
        if slot.is_none() {
            let mut common = Vec::from_iter(item.iter().filter(|value| value.places.len() > FEW));
            common.sort_by_key(|value| value.places.len());
            let near = common.iter().take(2).flat_map(|value| value.lines_near(next));
            let lines = best(sheet, item, rare.iter().map(|it| it.line).chain(near));
            // A line that lies behind is taken only if the next one ahead is much farther.
            let distance = |it: &Placed| if it.line >= next { it.line - next } else { 16 * (next - it.line) + 16 };
            let free = lines.into_iter().filter(|it| it.score >= least && !taken.contains(&it.line));
            *slot = free.min_by_key(distance);
            taken.extend(slot.map(|it| it.line));
        }
        next = slot.map_or(next, |it| it.line + 1);
    }
    placed
}

/// The lines of the item's code, or else of its rare values.
fn rare_lines(item: &[Value], identity: Option<Identity>) -> impl Iterator<Item = usize> {
    let rare = || item.iter().filter(|value| value.places.len() <= FEW);
    let code = rare().find(|value| identity.is_some_and(|it| it.column == value.column));
    let others = rare().filter(move |_| code.is_none()).take(NEAR);
    code.into_iter().chain(others).flat_map(|value| value.places.iter().map(|(line, _)| *line))
}

/// Those of `lines` that print the most of `item`.
fn best(sheet: &Sheet<'_>, item: &[Value], lines: impl Iterator<Item = usize>) -> Vec<Placed> {
    let mut lines = Vec::from_iter(lines);
    lines.sort_unstable();
    lines.dedup();
    let score = |line| {
        let printed: u32 = item.iter().filter(|value| value.is_on(line)).map(|value| value.weight).sum();
        // The total of a single row prints that row's values too.
        printed * if sheet.lines.get(line).is_some_and(|line| line.wording > Wording::Plain) { 3 } else { 4 }
    };
    let mut scored = Vec::from_iter(lines.into_iter().map(|line| Placed { line, score: score(line) }));
    let most = scored.iter().map(|it| it.score).max();
    scored.retain(|it| Some(it.score) == most);
    scored
}
