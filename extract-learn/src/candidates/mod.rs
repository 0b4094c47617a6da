//! The values that a field could mean in one document, each place with its features.
//!
//! No feature holds a number that the document prints: digits count only by their shape, and an amount's last digit.

/// The hash of a feature's name, which is computed while compiling.
macro_rules! name {
    ($name:literal) => {
        const { $crate::hash::Hash::of($name) }
    };
}

mod amounts;
mod arithmetic;
mod context;
mod dates;
mod sheet;
mod strings;

use std::collections::BTreeMap;
use std::ops::Range;

pub(crate) use amounts::with_printed_decimals;
pub(crate) use sheet::Sheet;

use crate::graph::{Graph, Node, UNPRINTED, ValueId};
use crate::value::{Kind, Value};

pub(crate) struct Candidates {
    pub(crate) graph: Graph,
    ids: BTreeMap<Value, ValueId>,
    /// The value and the words of each of the graph's candidates.
    places: Vec<(Value, Range<usize>)>,
}

impl Candidates {
    pub(crate) fn new(sheet: &Sheet<'_>, kind: Kind) -> Candidates {
        let ids = BTreeMap::from([(Value::Null, crate::graph::NULL), (Value::Unprinted, UNPRINTED)]);
        let mut candidates = Candidates { graph: Graph::default(), ids, places: Vec::new() };
        match kind {
            Kind::Amount => amounts::add(sheet, &mut candidates),
            Kind::Date => dates::add(sheet, &mut candidates),
            Kind::String => strings::add(sheet, &mut candidates),
        }
        let bits = (usize::BITS - candidates.places.len().leading_zeros()) as usize;
        for (value, name) in [(Value::Null, name!("null")), (Value::Unprinted, name!("unprinted"))] {
            candidates.graph.add(name);
            candidates.graph.add(name.number(bits));
            candidates.end_candidate(value, 0..0);
        }
        candidates
    }

    /// Ends the graph's current node, as a place that prints `value`.
    fn end_candidate(&mut self, value: Value, words: Range<usize>) -> Node {
        let node = self.graph.end_node();
        self.push(node, value, words, false);
        node
    }

    fn push(&mut self, node: Node, value: Value, words: Range<usize>, negated: bool) {
        let next = self.ids.len();
        self.graph.add_candidate(node, *self.ids.entry(value).or_insert(next), negated);
        self.places.push((value, words));
    }

    pub(crate) fn id(&self, value: Value) -> ValueId {
        self.ids.get(&value).copied().unwrap_or(UNPRINTED)
    }

    /// The value and the words of one of the graph's candidates.
    pub(crate) fn place(&self, candidate: usize) -> (Value, Range<usize>) {
        self.places[candidate].clone()
    }
}
