//! What an item's line looks like, and whether another line looks the same.

use super::atom::{Atom, Kind};
use super::placing::Value;
use super::sheet::Line;

/// A line of more atoms is prose, or many rows in one.
pub(super) const MAX_ATOMS: usize = 400;

/// The figures and the runs of text on an item's line.
pub(super) struct Pattern {
    slots: Vec<Slot>,
    cells: usize,
}

struct Slot {
    /// [`Kind::Word`] stands for any text within one cell.
    kind: Kind,
    extent: (f64, f64),
    /// The item has it as a value.
    is_given: bool,
}

impl Pattern {
    /// `line`, which has this `number`, prints the item with these `values`.
    pub(super) fn new(line: &Line, number: usize, values: &[Value]) -> Pattern {
        let atoms = line.atoms.get(..MAX_ATOMS).unwrap_or(&line.atoms);
        let is_wordy =
            |value: &&Value| value.is_text && atoms.iter().any(|it| !it.is_figure() && value.covers(number, it));
        let (texts, cells) = (Vec::from_iter(values.iter().filter(is_wordy)), line.cells());
        let mut slots = Vec::<Slot>::new();
        for cell in atoms.chunk_by(|one, next| one.cell == next.cell) {
            let (has_text, start) = (cells > 2 && cell.iter().any(|it| !it.is_figure() && !it.is_unit), slots.len());
            for atom in cell {
                let is_given = values.iter().any(|value| value.covers(number, atom));
                let is_in_text = texts.iter().any(|value| value.covers(number, atom));
                if atom.is_unit && !is_in_text {
                    continue;
                }
                // A figure in a description is a part of its text.
                let kind = if is_in_text || has_text && !is_given { Kind::Word } else { atom.kind };
                match slots.get_mut(start..).and_then(<[Slot]>::last_mut) {
                    Some(text) if text.kind == Kind::Word && kind == Kind::Word => text.extent.1 = atom.extent.1,
                    _ => slots.push(Slot { kind, extent: atom.extent, is_given }),
                }
            }
        }
        Pattern { slots, cells }
    }

    /// Patterns with equal outlines match the same lines, but for where their columns stand.
    pub(super) fn outline(&self) -> (Vec<Kind>, usize) {
        (self.slots.iter().map(|slot| slot.kind).collect(), self.cells)
    }

    fn figures(&self) -> impl Iterator<Item = &Slot> {
        self.slots.iter().filter(|slot| slot.kind != Kind::Word)
    }

    /// How unlikely it is that a line matches by chance. It is zero for text alone.
    pub(super) fn strength(&self) -> usize {
        self.figures().map(Slot::strength).sum()
    }

    /// Whether `line` has the same figures and texts in the same order.
    pub(super) fn matches(&self, line: &Line) -> bool {
        self.matches_where(line, |_| true)
    }

    /// Whether it does so with an atom that `may_be_given` wherever the item has a figure as a value.
    pub(super) fn matches_where(&self, line: &Line, may_be_given: impl Fn(&Atom) -> bool) -> bool {
        // A long text may run into the next cell.
        if line.atoms.len() > MAX_ATOMS || line.cells() + (self.cells / 4).max(1) < self.cells {
            return false;
        }
        // Whether the slots so far can end before each atom.
        let mut ends = vec![false; line.atoms.len() + 1];
        ends[0] = true;
        pass_units(&mut ends, &line.atoms);
        for slot in &self.slots {
            let (mut begins, mut is_open, mut has_letter, mut cell) = (std::mem::take(&mut ends[0]), false, false, 0);
            for (atom, end) in line.atoms.iter().zip(ends.iter_mut().skip(1)) {
                if std::mem::replace(&mut cell, atom.cell) != atom.cell && self.cells > 1 {
                    (is_open, has_letter) = (false, false);
                }
                is_open |= begins;
                has_letter |= is_open && matches!(atom.kind, Kind::Word | Kind::Code);
                let is_figure = begins && slot.takes(atom.kind) && (!slot.is_given || may_be_given(atom));
                begins = std::mem::replace(end, if slot.kind == Kind::Word { has_letter } else { is_figure });
            }
            pass_units(&mut ends, &line.atoms);
            if !ends.contains(&true) {
                return false;
            }
        }
        ends.last() == Some(&true)
    }

    /// Whether `line` has a text, and an amount in each column where the item has one, as a row does that leaves its date
    /// to the row above.
    pub(super) fn has_its_amounts_in(&self, line: &Line) -> bool {
        let atoms = line.atoms.get(..MAX_ATOMS).unwrap_or(&line.atoms);
        let mut amounts = self.figures().filter(|slot| slot.kind == Kind::Amount && slot.is_given).peekable();
        amounts.peek().is_some()
            && line.cells() > 1
            && atoms.iter().any(|atom| !atom.is_figure())
            && amounts.all(|slot| atoms.iter().any(|atom| atom.kind == Kind::Amount && slot.overlaps(atom)))
    }

    /// Whether `line` has figures in the same columns; of many, it may lack one in four.
    pub(super) fn lines_up(&self, line: &Line) -> bool {
        let mut rest = line.atoms.get(..MAX_ATOMS).unwrap_or(&line.atoms);
        if self.strength() == 0 {
            return self.slots.iter().all(|slot| rest.iter().any(|atom| slot.overlaps(atom)));
        }
        let mut found = 0;
        for slot in self.figures() {
            let is_alike =
                |atom: &Atom| slot.takes(atom.kind) || slot.kind == Kind::Amount && atom.kind == Kind::Integer;
            if let Some(at) = rest.iter().position(|atom| is_alike(atom) && slot.overlaps(atom)) {
                (found, rest) = (found + slot.strength(), rest.get(at + 1..).unwrap_or_default());
            }
        }
        4 * found >= 3 * self.strength()
    }
}

impl Slot {
    fn strength(&self) -> usize {
        if self.kind == Kind::Date { 2 } else { 1 }
    }

    fn takes(&self, kind: Kind) -> bool {
        match self.kind {
            Kind::Integer | Kind::Code => kind != Kind::Word && (kind != Kind::Date || self.kind == Kind::Code),
            own => own == kind,
        }
    }

    fn overlaps(&self, atom: &Atom) -> bool {
        self.extent.0 < atom.extent.1 && atom.extent.0 < self.extent.1
    }
}

fn pass_units(ends: &mut [bool], atoms: &[Atom]) {
    let mut before = false;
    for (end, atom) in ends.iter_mut().zip(std::iter::once(None).chain(atoms.iter().map(Some))) {
        *end |= before && atom.is_some_and(|atom| atom.is_unit);
        before = *end;
    }
}
