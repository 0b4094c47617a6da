//! Orders the places of each value, the likeliest first. No verdict depends on it.
//!
//! An item of a list looks only at a few places near its own row, so the time grows with the number of rows and not
//! with its square, even where every row prints the same value.
//!
//! Places are compared by their positions in the [`Rows`], and not by their order in the text.

use std::cmp::Reverse;
use std::collections::HashMap;

use smallvec::{SmallVec, smallvec};

use super::index::{Hits, Index};
use super::label::Label;
use super::printings::Hit;
use super::rows::Rows;
use super::{Location, Place, Source};
use crate::leaf::Leaf;
use crate::shape::Field;

/// The most places that a location lists.
const LISTED: usize = 8;

/// How many places of its rarest value an item tries.
const TRIED: usize = 24;

/// More tokens than an item of a list is printed with.
const ITEM_TOKENS: u32 = 200;

type Ranked = SmallVec<[Hit; LISTED]>;

pub(super) fn locate(source: &Source, index: &Index, leaves: &[Leaf]) -> Vec<Location> {
    let rows = Rows::new(source, &index.tokens);
    let hits = rows.arranged(leaves.iter().map(|leaf| index.find(leaf)).collect());
    let values: Vec<_> = leaves.iter().zip(hits).map(|(leaf, hits)| Value { leaf, hits }).collect();
    let mut ranking = Ranking { index, claimed: vec![false; index.tokens.len()], rows, labels: HashMap::new() };
    let mut locations: Vec<Location> = values
        .iter()
        .map(|value| Location { path: value.leaf.path.clone(), count: value.hits.len(), places: Vec::new() })
        .collect();
    let mut record = |position: usize, ranked: Ranked| {
        if let Some(location) = locations.get_mut(position) {
            location.places = ranked.iter().map(|hit| Place::new(source, index.range(*hit), hit.open)).collect();
        }
    };

    // Items go first: their rows are surer, and a total must not take the place of the one line's amount.
    let (items, objects) = groups(&values);
    let (mut cursors, mut starts) = (HashMap::<&str, u32>::new(), HashMap::<&str, u32>::new());
    let deepest = items.last().map_or(0, |item| item.depth);
    for Group { path, depth, members } in &items {
        let list = parent(path);
        let cursor = cursors
            .entry(list)
            .or_insert_with(|| item_of(list).and_then(|owner| starts.get(owner).copied()).unwrap_or(0));
        let Some((anchor_position, anchor)) = ranking.anchor(members, *cursor) else { continue };
        *cursor = anchor.last + 1;
        // A list inside this item is sought from its row on.
        if *depth < deepest {
            starts.insert(path, ranking.rows.start(anchor.first));
        }
        for (position, value) in members {
            record(*position, ranking.in_item(value, anchor, position.cmp(&anchor_position)));
        }
    }
    for Group { members, .. } in &objects {
        let sure: Vec<Hit> = members
            .iter()
            .filter(|(_, value)| value.hits.len() == 1)
            .flat_map(|(_, value)| value.hits.iter().copied())
            .collect();
        for (position, value) in members {
            record(*position, ranking.in_object(value, &sure));
        }
    }
    locations
}

struct Value<'a> {
    leaf: &'a Leaf,
    hits: Hits<'a>,
}

/// The printed values of one item of a list, or of one object outside any list, each with its position.
struct Group<'a> {
    path: &'a str,
    /// How many segments the path has.
    depth: usize,
    members: SmallVec<[(usize, &'a Value<'a>); 4]>,
}

/// The items, outer ones first, and the other objects.
fn groups<'a>(values: &'a [Value<'a>]) -> (Vec<Group<'a>>, Vec<Group<'a>>) {
    let (mut items, mut objects) = (Vec::new(), Vec::new());
    // Values come in wire order, so only a group that holds the last value can gain more members.
    let mut open = Vec::<(&str, usize)>::new();
    for (position, value) in values.iter().enumerate().filter(|(_, value)| !value.hits.is_empty()) {
        let (path, groups): (_, &mut Vec<Group<'_>>) = match item_of(&value.leaf.path) {
            Some(item) => (item, &mut items),
            None => (parent(&value.leaf.path), &mut objects),
        };
        while open.pop_if(|(outer, _)| !holds(outer, path)).is_some() {}
        match open.last().filter(|(last, _)| *last == path).and_then(|(_, at)| groups.get_mut(*at)) {
            Some(group) => group.members.push((position, value)),
            None => {
                open.push((path, groups.len()));
                let depth = path.bytes().filter(|byte| *byte == b'/').count();
                groups.push(Group { path, depth, members: smallvec![(position, value)] });
            }
        }
    }
    items.sort_by_key(|item| item.depth);
    (items, objects)
}

/// Whether `path` is `outer`, or lies within it.
fn holds(outer: &str, path: &str) -> bool {
    path.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

fn parent(path: &str) -> &str {
    path.get(..path.bytes().rposition(|byte| byte == b'/').unwrap_or(0)).unwrap_or_default()
}

fn last_key(path: &str) -> &str {
    path.get(parent(path).len() + 1..).unwrap_or_default()
}

/// The path of the innermost item that is at `path` or holds it.
fn item_of(path: &str) -> Option<&str> {
    let ancestors = std::iter::successors(Some(path), |path| Some(parent(path)));
    ancestors.take_while(|path| !path.is_empty()).find(|path| last_key(path).parse::<usize>().is_ok())
}

/// How many places begin before the position `at`. They are mostly spread evenly, so the search widens from a guess.
fn count_before(hits: &[Hit], at: u32) -> usize {
    let Some(last) = hits.last() else { return 0 };
    let guess = ((u64::from(at) * hits.len() as u64 / (u64::from(last.first) + 1)) as usize).min(hits.len());
    let (mut low, mut high, mut step) = (guess, guess, 1);
    while low.checked_sub(1).and_then(|before| hits.get(before)).is_some_and(|hit| hit.first >= at) {
        (high, low, step) = (low, low.saturating_sub(step), 2 * step);
    }
    while hits.get(high).is_some_and(|hit| hit.first < at) {
        (low, high, step) = (high, hits.len().min(high + step), 2 * step);
    }
    low + hits.get(low..high).unwrap_or_default().partition_point(|hit| hit.first < at)
}

/// The places around the position `at`: up to `each_side` of them on either side, and none far beyond the nearest.
fn around(hits: &[Hit], at: u32, each_side: usize) -> &[Hit] {
    let middle = count_before(hits, at);
    let window = hits.get(middle.saturating_sub(each_side)..hits.len().min(middle + each_side)).unwrap_or_default();
    let reach = window.iter().map(|hit| hit.first.abs_diff(at)).min().unwrap_or(0) + ITEM_TOKENS;
    let start = window.iter().take_while(|hit| hit.first.abs_diff(at) > reach).count();
    let length = window.iter().skip(start).take_while(|hit| hit.first.abs_diff(at) <= reach).count();
    window.get(start..start + length).unwrap_or_default()
}

struct Ranking<'a> {
    index: &'a Index,
    rows: Rows,
    /// For each position, whether a value's likeliest place covers it.
    claimed: Vec<bool>,
    labels: HashMap<(*const Field, &'a str), Label>,
}

impl<'a> Ranking<'a> {
    fn is_claimed(&self, hit: Hit) -> bool {
        self.claimed.get(hit.first as usize) == Some(&true)
    }

    /// The place of an item's rarest value that has most of the others near it; of equals, the next after `cursor`.
    fn anchor(&self, members: &[(usize, &Value<'_>)], cursor: u32) -> Option<(usize, Hit)> {
        let (position, rarest) = members.iter().min_by_key(|(_, value)| value.hits.len())?;
        // An item may print each value on a row of its own.
        let height = members.len() as u32 + 1;
        let support = |anchor: Hit, value: &Value<'_>| {
            let near = around(&value.hits, anchor.first, 2).iter().filter(|hit| !self.is_claimed(**hit));
            match near.map(|hit| self.rows.between(hit.first, anchor.first)).min() {
                Some(0) => 2,
                Some(rows) if rows <= height => 1,
                _ => 0,
            }
        };
        let (earlier, later) = rarest.hits.split_at(count_before(&rarest.hits, cursor));
        let mut best = None;
        for hit in later.iter().take(TRIED).chain(earlier.iter().take(TRIED)) {
            if rarest.hits.len() == 1 {
                return Some((*position, *hit));
            }
            let score = (!self.is_claimed(*hit), members.iter().map(|(_, value)| support(*hit, value)).sum::<usize>());
            if best.is_none_or(|(most, _)| score > most) {
                best = Some((score, *hit));
            }
            if score == (true, 2 * members.len()) {
                break;
            }
        }
        best.map(|(_, hit)| (*position, hit))
    }

    /// `order` says whether the value is declared before the anchor's, or after it: most are printed in that order.
    fn in_item(&mut self, value: &Value<'a>, anchor: Hit, order: std::cmp::Ordering) -> Ranked {
        let near = around(&value.hits, anchor.first, LISTED / 2);
        let rivals = near.iter().filter(|hit| self.rows.between(hit.first, anchor.first) == 0).count() > 1;
        self.rank(value, near, rivals, |ranking, hit| {
            let rows = ranking.rows.between(hit.first, anchor.first).min(1000) as i32;
            let in_order = hit.first.cmp(&anchor.first) == order;
            let closeness = if rows == 0 { 200 } else { 100 - 4 * rows };
            closeness + if in_order && order.is_eq() { 1000 } else { 20 * i32::from(in_order) }
                - 60 * i32::from(ranking.is_claimed(hit))
        })
    }

    /// `sure` holds the places of the siblings that are printed once.
    fn in_object(&mut self, value: &Value<'a>, sure: &[Hit]) -> Ranked {
        self.rank(value, &value.hits, true, |ranking, hit| {
            let rows = sure.iter().map(|sibling| ranking.rows.between(hit.first, sibling.first)).min();
            4_u32.saturating_sub(rows.unwrap_or(u32::MAX)) as i32 - 5 * i32::from(ranking.is_claimed(hit))
        })
    }

    /// Orders `hits` by `standing`, and by their labels if `labelled`, and claims the first. It gives them as
    /// tokens of the text.
    fn rank(
        &mut self,
        value: &Value<'a>,
        hits: &[Hit],
        labelled: bool,
        standing: impl Fn(&Self, Hit) -> i32,
    ) -> Ranked {
        let mut scored: SmallVec<[(i32, Hit); LISTED]> =
            hits.iter().map(|hit| (standing(self, *hit) - 3 * i32::from(hit.open), *hit)).collect();
        if labelled && hits.len() > 1 {
            let Leaf { field, path, .. } = value.leaf;
            let owner = Some(last_key(parent(path))).filter(|key| key.parse::<usize>().is_err()).unwrap_or_default();
            let label = self.labels.entry((*field, owner)).or_insert_with(|| Label::new(field, owner));
            scored.iter_mut().for_each(|(score, hit)| *score += label.score(&self.index.tokens, &self.rows, *hit));
        }
        scored.sort_by_key(|(score, _)| Reverse(*score));
        if let Some(claimed) =
            scored.first().and_then(|(_, hit)| self.claimed.get_mut(hit.first as usize..=hit.last as usize))
        {
            claimed.fill(true);
        }
        scored.iter().take(LISTED).map(|(_, hit)| self.rows.in_text(*hit)).collect()
    }
}
