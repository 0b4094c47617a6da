//! Features for amounts that add up, or that nearly equal a neighbour. Which sum a field means is left to learning.

use std::collections::{BTreeMap, BTreeSet};

use crate::graph::{Graph, Node};
use crate::hash::Hash;
use crate::value::Value;

/// Three amounts that add up are sought among this many consecutive entries.
const WINDOW: usize = 5;

/// The most entries in a column that is summed.
const LONGEST_COLUMN: usize = 29;

/// The last amount of a row. All have the same count of decimals, and none is zero.
pub(super) struct Entry {
    pub(super) spot: usize,
    pub(super) value: Value,
    pub(super) row: usize,
    /// Its digits, without a sign.
    pub(super) size: u128,
    /// The first word to its left.
    pub(super) label: Hash,
}

/// The nodes for single spots, and for all the spots of a value.
pub(super) struct Arithmetic {
    spots: BTreeMap<usize, Node>,
    values: BTreeMap<Value, Node>,
}

impl Arithmetic {
    pub(super) fn new(entries: &[Entry], graph: &mut Graph) -> Arithmetic {
        let mut found = Found::default();
        for (at, entry) in entries.iter().enumerate() {
            let later = &entries[at + 1..entries.len().min(at + WINDOW)];
            for (offset, second) in later.iter().enumerate() {
                later[offset + 1..].iter().for_each(|third| found.triple([entry, second, third]));
                found.near_pair(entry, second);
            }
            found.column_sum(&entries[..at], entry);
        }
        Arithmetic { spots: nodes(found.spots, graph), values: nodes(found.values, graph) }
    }

    pub(super) fn describe(&self, spot: usize, value: Value, graph: &mut Graph) {
        self.spots.get(&spot).into_iter().chain(self.values.get(&value)).for_each(|node| graph.include(*node));
    }
}

fn nodes<K: Ord>(features: BTreeMap<K, BTreeSet<Hash>>, graph: &mut Graph) -> BTreeMap<K, Node> {
    let node = |(key, features): (K, BTreeSet<Hash>)| {
        features.into_iter().for_each(|feature| graph.add(feature));
        (key, graph.end_node())
    };
    features.into_iter().map(node).collect()
}

#[derive(Default)]
struct Found {
    spots: BTreeMap<usize, BTreeSet<Hash>>,
    values: BTreeMap<Value, BTreeSet<Hash>>,
}

impl Found {
    fn mark(&mut self, entry: &Entry, feature: Hash) {
        self.spots.entry(entry.spot).or_default().insert(feature);
        self.values.entry(entry.value).or_default().insert(name!("anywhere").and(feature));
    }

    fn triple(&mut self, members: [&Entry; 3]) {
        let total = members.iter().fold(0_u128, |total, member| total.saturating_add(member.size));
        let Some(sum) = members.iter().position(|member| total - member.size == member.size) else { return };
        for (own, member) in members.iter().enumerate() {
            let role = name!("triple").number(sum).number(own);
            self.mark(member, role);
            let partners = members.iter().enumerate().filter(|(position, _)| *position != own);
            let features = partners.map(|(position, partner)| role.number(position).and(partner.label));
            self.values.entry(member.value).or_default().extend(features);
        }
    }

    /// Two amounts within 2% and four rows of each other, as before and after rounding.
    fn near_pair(&mut self, first: &Entry, second: &Entry) {
        let difference = first.size.abs_diff(second.size);
        if difference > 0 && difference <= first.size.max(second.size) / 50 && second.row - first.row <= 4 {
            self.mark(first, name!("nearly the next"));
            self.mark(second, name!("nearly the previous"));
        }
    }

    fn column_sum(&mut self, before: &[Entry], entry: &Entry) {
        let sums = before.iter().rev().take(LONGEST_COLUMN).scan(0_u128, |sum, term| {
            *sum = sum.saturating_add(term.size);
            Some(*sum)
        });
        if sums.skip(1).any(|sum| sum == entry.size) {
            self.mark(entry, name!("sum of a column"));
        }
    }
}
