//! The features of a document's candidates, in a form that is small to keep and quick to score.
//!
//! Many candidates share features, such as the words of the row above. So features are gathered in nodes, and a node's
//! score is the sum of the weights of its features and the scores of the earlier nodes that it includes.

use crate::hash::Hash;

const SLOT_BITS: u32 = 18;

/// How many weights a field has. Each feature is hashed to one of them.
pub(crate) const SLOTS: usize = 1 << SLOT_BITS;

/// The index of one of a document's distinct values.
pub(crate) type ValueId = usize;

/// The field is null.
pub(crate) const NULL: ValueId = 0;

/// The field has a value that is no candidate.
pub(crate) const UNPRINTED: ValueId = 1;

#[derive(Clone, Copy)]
pub(crate) struct Node(u32);

/// A node that stands for one place of a value.
#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    node: u32,
    value: u32,
    /// The place prints the value with the other sign.
    pub(crate) negated: bool,
}

impl Candidate {
    pub(crate) fn node(self) -> usize {
        self.node as usize
    }

    pub(crate) fn value(self) -> ValueId {
        self.value as usize
    }
}

#[derive(Default)]
pub(crate) struct Graph {
    /// The terms of all nodes. One below [`SLOTS`] is a feature's slot; any other is a node's index plus `SLOTS`.
    terms: Vec<u32>,
    /// Where each node's terms end.
    ends: Vec<u32>,
    candidates: Vec<Candidate>,
    values: usize,
}

impl Graph {
    /// Adds a feature to the node that is being built.
    #[inline]
    pub(crate) fn add(&mut self, feature: Hash) {
        self.terms.push(feature.top(SLOT_BITS));
    }

    pub(crate) fn add_each(&mut self, name: Hash, words: &[Hash]) {
        words.iter().for_each(|word| self.add(name.and(*word)));
    }

    /// Adds the features of `node` to the node that is being built.
    pub(crate) fn include(&mut self, node: Node) {
        self.terms.push(node.0 + SLOTS as u32);
    }

    /// Ends the node that is being built. A feature that was added twice counts once.
    pub(crate) fn end_node(&mut self) -> Node {
        let start = self.ends.last().map_or(0, |end| *end as usize);
        self.terms[start..].sort_unstable();
        let mut end = start;
        for at in start..self.terms.len() {
            if end == start || self.terms[end - 1] != self.terms[at] {
                self.terms[end] = self.terms[at];
                end += 1;
            }
        }
        self.terms.truncate(end);
        self.ends.push(end as u32);
        Node(self.ends.len() as u32 - 1)
    }

    pub(crate) fn add_candidate(&mut self, node: Node, value: ValueId, negated: bool) {
        self.candidates.push(Candidate { node: node.0, value: value as u32, negated });
        self.values = self.values.max(value + 1);
    }

    pub(crate) fn shrunk(mut self) -> Graph {
        self.terms.shrink_to_fit();
        self.ends.shrink_to_fit();
        self.candidates.shrink_to_fit();
        self
    }

    pub(crate) fn candidates(&self) -> &[Candidate] {
        &self.candidates
    }

    /// How many distinct values the candidates have.
    pub(crate) fn values(&self) -> usize {
        self.values
    }

    pub(crate) fn nodes(&self) -> usize {
        self.ends.len()
    }

    pub(crate) fn terms(&self, node: usize) -> &[u32] {
        let start = node.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.terms[start as usize..self.ends[node] as usize]
    }

    /// The score of each node.
    pub(crate) fn scores(&self, weights: &[f32]) -> Vec<f32> {
        let mut scores = Vec::with_capacity(self.nodes());
        for node in 0..self.nodes() {
            let term = |term: &u32| weights.get(*term as usize).unwrap_or_else(|| &scores[*term as usize - SLOTS]);
            let score: f32 = self.terms(node).iter().map(term).sum();
            scores.push(score);
        }
        scores
    }
}
