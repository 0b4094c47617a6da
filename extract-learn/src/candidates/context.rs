//! The features that amounts and dates have in common: the words around a place, its position, and its repeats.

use std::collections::BTreeMap;
use std::ops::Range;

use super::Sheet;
use crate::graph::{Graph, Node};
use crate::hash::Hash;
use crate::value::Value;

/// How many of a value's other places, on either side, describe a place.
const OTHER_PLACES: usize = 4;

/// A place that prints an amount or a date.
pub(super) struct Spot {
    pub(super) value: Value,
    pub(super) words: Range<usize>,
    pub(super) row: usize,
    pub(super) ambiguous: bool,
}

impl Spot {
    /// The places whose readings `value` accepts, in their order.
    pub(super) fn all(sheet: &Sheet<'_>, value: impl Fn(&extract_core::ground::Reading) -> Option<Value>) -> Vec<Spot> {
        let spots = sheet.transcript.readings().iter().filter_map(|reading| {
            let (value, words) = (value(reading)?, reading.words());
            Some(Spot { value, row: sheet.row_of(words.start), words, ambiguous: reading.is_ambiguous() })
        });
        spots.collect()
    }
}

pub(super) struct Context<'a> {
    sheet: &'a Sheet<'a>,
    spots: &'a [Spot],
    /// The spots of each value.
    repeats: BTreeMap<Value, Vec<usize>>,
    /// The first and the last row in which each term is left of a spot.
    rows_of_terms: BTreeMap<Hash, (usize, usize)>,
    /// The last node of the words around a spot, with the row and the terms to the left that it is for.
    shared: Option<((usize, Range<usize>), Node)>,
}

impl<'a> Context<'a> {
    pub(super) fn new(sheet: &'a Sheet<'a>, spots: &'a [Spot]) -> Context<'a> {
        let (mut repeats, mut rows_of_terms) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::new());
        for (index, spot) in spots.iter().enumerate() {
            repeats.entry(spot.value).or_default().push(index);
            for term in sheet.left(spot.words.start) {
                rows_of_terms.entry(*term).or_insert((spot.row, spot.row)).1 = spot.row;
            }
        }
        Context { sheet, spots, repeats, rows_of_terms, shared: None }
    }

    /// Begins the node of a spot.
    pub(super) fn describe(&mut self, index: usize, graph: &mut Graph) {
        let spot = &self.spots[index];
        let key = (spot.row, self.sheet.left_range(spot.words.start));
        let around = match &self.shared {
            Some((known, node)) if *known == key => *node,
            _ => self.words_around(spot, graph),
        };
        self.shared = Some((key, around));
        graph.include(around);
        graph.add_each(name!("right"), self.sheet.right(spot.words.end - 1));
        graph.add_each(name!("heading"), &self.sheet.heading(&spot.words));
        self.position(index, graph);
        self.spelling(spot, graph);
        self.other_places(index, graph);
    }

    fn words_around(&self, spot: &Spot, graph: &mut Graph) -> Node {
        let (sheet, left) = (self.sheet, self.sheet.left(spot.words.start));
        graph.add(name!("printed"));
        graph.add_each(name!("left"), left);
        graph.add(left.last().map_or(name!("nothing left"), |term| name!("nearest").and(*term)));
        graph.add(left.iter().fold(name!("phrase"), |phrase, term| phrase.and(*term)));
        left.windows(2).for_each(|pair| graph.add(name!("bigram").and(pair[0]).and(pair[1])));
        // Parts of words carry over to abbreviations, compounds and misread letters.
        let mut recent = [0; 4];
        for (count, letter) in sheet.left_text(spot.words.start).flat_map(|term| term.chars().take(32)).enumerate() {
            recent = [recent[1], recent[2], recent[3], letter as usize];
            if count >= 3 {
                graph.add(recent.iter().fold(name!("letters left"), |gram, letter| gram.number(*letter)));
            }
        }
        for (term, (first, last)) in left.iter().filter_map(|term| Some((term, self.rows_of_terms.get(term)?))) {
            for (name, row) in [(name!("first row with"), first), (name!("last row with"), last)] {
                if *row == spot.row {
                    graph.add(name.and(*term));
                }
            }
        }
        for (name, row) in [(name!("row above"), spot.row.checked_sub(1)), (name!("row below"), Some(spot.row + 1))] {
            graph.add_each(name, sheet.row_terms(row));
            if left.is_empty() {
                graph.add_each(name.and(name!("nothing left")), sheet.row_terms(row));
            }
        }
        graph.add(name!("decile").number(sheet.decile(spot.words.start)));
        graph.end_node()
    }

    fn position(&self, index: usize, graph: &mut Graph) {
        let spot = &self.spots[index];
        let row_start = self.spots.partition_point(|other| other.row < spot.row);
        let row_end = self.spots.partition_point(|other| other.row <= spot.row);
        let is_last = self.spots[row_end - 1].words.end == spot.words.end;
        graph.add(name!("in row").number((row_end - row_start).min(5)).flag(is_last));
        graph.add(name!("fifth").number(self.sheet.fifth(spot.words.end - 1)));
        graph.add(name!("size").number(self.sheet.size(spot.words.start)));
    }

    fn spelling(&self, spot: &Spot, graph: &mut Graph) {
        let (sheet, Range { start, end }) = (self.sheet, spot.words.clone());
        graph.add(name!("shape").and(sheet.shape(start..end)));
        graph.add(name!("ambiguous").flag(spot.ambiguous));
        let before = if sheet.is_attached(start) { sheet.shape(start - 1..start) } else { Hash::EMPTY };
        let after = if sheet.is_attached(end) { sheet.shape(end..end + 1) } else { Hash::EMPTY };
        graph.add(name!("touches before").and(before));
        graph.add(name!("touches after").and(after));
    }

    fn other_places(&self, index: usize, graph: &mut Graph) {
        let Some(all) = self.repeats.get(&self.spots[index].value) else { return };
        let own = all.partition_point(|other| *other < index);
        graph.add(name!("count").number(all.len().min(5)));
        graph.add(name!("first and last").flag(own == 0).flag(own + 1 == all.len()));
        let left = |other: &usize| self.sheet.left(self.spots[*other].words.start);
        all[..own].iter().rev().take(OTHER_PLACES).for_each(|other| graph.add_each(name!("earlier"), left(other)));
        all[own + 1..].iter().take(OTHER_PLACES).for_each(|other| graph.add_each(name!("later"), left(other)));
    }
}

/// Adds where `value` ranks among `sorted`, which are distinct, from the top and from the bottom.
pub(super) fn add_rank(graph: &mut Graph, sorted: &[Value], value: Value) {
    if let Ok(rank) = sorted.binary_search(&value) {
        graph.add(name!("from the top").number((sorted.len() - 1 - rank).min(5)));
        graph.add(name!("from the bottom").number(rank.min(3)));
    }
}

/// The distinct values of `spots`, from the least.
pub(super) fn ranking<'a>(spots: impl Iterator<Item = &'a Spot>) -> Vec<Value> {
    let mut values: Vec<Value> = spots.map(|spot| spot.value).collect();
    values.sort_unstable();
    values.dedup();
    values
}
