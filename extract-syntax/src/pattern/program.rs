//! Turns a parsed pattern into the tables that `extract-core` matches with.

use super::{Node, Set};

/// A step of a program.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    /// Takes one character of the set with this index.
    Take(u16),
    /// Goes on both at the next step and at this one.
    Fork(u16),
    /// Goes on at this step.
    Jump(u16),
    /// Passes only at the start of the text.
    Start,
    /// Passes only at the end of the text.
    End,
    /// Passes only at a word boundary if true, and only elsewhere if false.
    Boundary(bool),
}

/// The pattern as counted runs of one set each, if it is anchored at both ends and a run never has to give back a
/// character that it could take.
pub fn runs(node: &Node) -> Option<Vec<(&Set, u32, u32)>> {
    let Node::Sequence(nodes) = node else { return None };
    let [Node::Start, middle @ .., Node::End] = nodes.as_slice() else { return None };
    let runs = middle.iter().map(|node| match node {
        Node::Set(set) => Some((set, 1, 1)),
        Node::Repeat(inner, min, max) => match &**inner {
            Node::Set(set) => Some((set, *min, max.unwrap_or(u32::MAX))),
            _ => None,
        },
        _ => None,
    });
    let runs: Vec<_> = runs.collect::<Option<_>>()?;
    for (index, &(set, ..)) in runs.iter().enumerate().filter(|(_, (_, min, max))| min < max) {
        for &(next, min, _) in &runs[index + 1..] {
            if set.iter().any(|a| next.iter().any(|b| a.0 <= b.1 && b.0 <= a.1)) {
                return None;
            }
            if min > 0 {
                break;
            }
        }
    }
    Some(runs)
}

/// A Thompson automaton, which accepts on passing its last step.
#[derive(Default)]
pub struct Program<'a> {
    /// The steps, of which the first is the entry.
    pub steps: Vec<Step>,
    /// The sets that [`Step::Take`] refers to.
    pub sets: Vec<&'a Set>,
}

impl<'a> Program<'a> {
    /// The program that matches what `node` does.
    pub fn new(node: &'a Node) -> Self {
        let mut program = Program::default();
        program.emit(node);
        program
    }

    /// The index of the next step. The parser's limit keeps it within 16 bits.
    fn here(&self) -> u16 {
        self.steps.len() as u16
    }

    /// Leaves room for a step whose target is not known yet.
    fn gap(&mut self) -> usize {
        self.steps.push(Step::End);
        self.steps.len() - 1
    }

    fn close(&mut self, gaps: impl IntoIterator<Item = usize>, step: fn(u16) -> Step) {
        for gap in gaps {
            self.steps[gap] = step(self.here());
        }
    }

    fn emit(&mut self, node: &'a Node) {
        match node {
            Node::Set(set) => {
                let index = self.sets.iter().position(|known| *known == set).unwrap_or_else(|| {
                    self.sets.push(set);
                    self.sets.len() - 1
                });
                self.steps.push(Step::Take(index as u16));
            }
            Node::Start => self.steps.push(Step::Start),
            Node::End => self.steps.push(Step::End),
            Node::Boundary(wanted) => self.steps.push(Step::Boundary(*wanted)),
            Node::Sequence(nodes) => nodes.iter().for_each(|node| self.emit(node)),
            Node::Either(branches) => {
                let Some((last, others)) = branches.split_last() else { return };
                let mut exits = Vec::new();
                for branch in others {
                    let fork = self.gap();
                    self.emit(branch);
                    exits.push(self.gap());
                    self.close([fork], Step::Fork);
                }
                self.emit(last);
                self.close(exits, Step::Jump);
            }
            Node::Repeat(inner, min, max) => {
                (0..*min).for_each(|_| self.emit(inner));
                let (again, mut exits) = (self.here(), Vec::new());
                for _ in 0..max.map_or(1, |max| max - min) {
                    exits.push(self.gap());
                    self.emit(inner);
                }
                if max.is_none() {
                    self.steps.push(Step::Jump(again));
                }
                self.close(exits, Step::Fork);
            }
        }
    }
}

/// The ASCII members of `set`, a bit each, and its ranges beyond ASCII.
pub fn split(set: &Set) -> (u128, Set) {
    let ascii = set.iter().flat_map(|&(low, high)| low..=high.min(0x7F)).fold(0, |bits, point| bits | 1 << point);
    (ascii, set.iter().copied().filter(|range| range.1 > 0x7F).collect())
}
