//! Makes up small values that a schema accepts.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use extract_core::__private::Json;

use super::branch::Branch;
use super::check::{Check, Test};
use super::graph::{Graph, Id};
use super::scalars;
use super::value::{Kinds, canonical};

const MAX_DEPTH: usize = 64;

/// No list or object with more members is made.
const MAX_MEMBERS: usize = 5001;

pub(super) struct Sampler<'g> {
    pub(super) graph: &'g Graph<'g>,
    known: HashMap<(Vec<Id>, usize), Rc<[Json]>>,
    /// The places being sampled, which a cycle must find another way out of.
    open: HashSet<Vec<Id>>,
}

impl<'g> Sampler<'g> {
    pub(super) fn new(graph: &'g Graph<'g>) -> Sampler<'g> {
        Sampler { graph, known: HashMap::new(), open: HashSet::new() }
    }

    /// Up to `want` distinct values that are valid in the place, the smallest first.
    fn valid(&mut self, place: &[Id], want: usize) -> Rc<[Json]> {
        let (graph, key) = (self.graph, (place.to_vec(), want));
        if let Some(known) = self.known.get(&key) {
            return Rc::clone(known);
        }
        if graph.spend(8).is_none() || self.open.len() > MAX_DEPTH || !self.open.insert(place.to_vec()) {
            return Rc::from([]);
        }
        let branches = graph.branches(place).unwrap_or_default();
        let (mut found, mut seen) = (Vec::new(), HashSet::new());
        for branch in Kinds::GROUPS.into_iter().flat_map(|group| branches.iter().filter_map(move |b| b.only(group))) {
            if found.len() < want {
                let fits = |value: &Json| graph.accepts(place, value) == Some(true) && seen.insert(canonical(value));
                found.extend(self.search(&branch, &[], want - found.len(), fits));
            }
        }
        self.open.remove(place);
        let found = Rc::<[Json]>::from(found);
        if !found.is_empty() {
            self.known.insert(key, Rc::clone(&found));
        }
        found
    }

    /// Up to `want` values that `fits` takes, from those that are likely to be in the branch, which is of one group of
    /// kinds. Values at the edges of `edges` are tried too.
    pub(super) fn search(
        &mut self,
        branch: &Branch,
        edges: &[&'g Check<'g>],
        want: usize,
        mut fits: impl FnMut(&Json) -> bool,
    ) -> Vec<Json> {
        let graph = self.graph;
        let checks: Vec<_> = graph.checks(branch).collect();
        // To leave a list of values behind takes one more than it has.
        let listed = edges.iter().map(|check| if let Test::Among(values, _) = check.test { values.len() } else { 0 });
        let variety = want + listed.sum::<usize>().min(MAX_MEMBERS);
        let mut take = |candidates: &mut dyn Iterator<Item = Json>, want| -> Vec<Json> {
            let affordable = candidates.take_while(|value| graph.spend(4 * weight(value)).is_some());
            affordable.filter(|value| branch.kinds.meets(Kinds::of(value)) && fits(value)).take(want).collect()
        };
        match (graph.listed(branch), branch.kinds) {
            (Some(values), _) => take(&mut values.into_iter().cloned(), want),
            (_, Kinds::STRING) => take(&mut scalars::strings(&checks, edges, variety), want),
            (_, Kinds::ARRAY | Kinds::OBJECT) => {
                let mut found = take(&mut self.container(branch, graph.sizes(branch).0).into_iter(), want);
                if found.len() < want {
                    found.extend(take(&mut self.variations(branch, edges, variety).into_iter(), want - found.len()));
                }
                found
            }
            _ => take(&mut scalars::numbers(&checks, edges, variety), want),
        }
    }

    fn container(&mut self, branch: &Branch, size: usize) -> Option<Json> {
        if branch.kinds == Kinds::ARRAY { self.list(branch, size, None) } else { self.object(branch, size, None) }
    }

    /// Lists or objects other than the smallest: of other sizes, with an item twice, or with another value inside.
    fn variations(&mut self, branch: &Branch, edges: &[&Check<'_>], want: usize) -> Vec<Json> {
        let (graph, least) = (self.graph, self.graph.sizes(branch).0);
        let limits = edges.iter().filter_map(|check| match check.test {
            Test::Limit(_, limit) => usize::try_from(limit.whole()?).ok(),
            _ => None,
        });
        let sizes = limits.chain([least, least.saturating_add(1)]).map(|size| size.saturating_add(1));
        let mut found: Vec<Json> = sizes.filter_map(|size| self.container(branch, size)).collect();
        if branch.kinds == Kinds::ARRAY {
            for item in self.valid(&graph.at_index(branch, 0), want + 6).iter() {
                found.extend(self.list(branch, least, Some((0, item))));
                if let Some(Json::Array(mut items)) = self.list(branch, least.max(2), Some((1, item))) {
                    items.splice(..1, [item.clone()]);
                    found.push(Json::Array(items));
                }
            }
        } else {
            for key in graph.keys(branch).into_iter().take(32).chain(["other"]) {
                for value in self.valid(&graph.at_key(branch, key, true), want + 2).iter() {
                    found.extend(self.object(branch, least, Some((key, value))));
                }
            }
        }
        found
    }

    /// A list of at least `size` items, with a given one at its index.
    pub(super) fn list(&mut self, branch: &Branch, size: usize, given: Option<(usize, &Json)>) -> Option<Json> {
        let size = Some(size.max(given.map_or(0, |(index, _)| index + 1))).filter(|size| *size <= MAX_MEMBERS)?;
        let unique = self.graph.checks(branch).any(|check| matches!(check.test, Test::Unique));
        let mut used: HashSet<String> = given.iter().map(|(_, item)| canonical(item)).collect();
        let mut items = Vec::new();
        for index in 0..size {
            let item = match given {
                Some((at, item)) if at == index => item.clone(),
                _ => {
                    let options = self.valid(&self.graph.at_index(branch, index), if unique { size } else { 1 });
                    let (before, after) = options.split_at(index.checked_rem(options.len())?);
                    let mut options =
                        after.iter().chain(before).take_while(|item| self.graph.spend(8 + weight(item)).is_some());
                    options.find(|item| !unique || used.insert(canonical(item)))?.clone()
                }
            };
            items.push(item);
        }
        Some(Json::Array(items))
    }

    /// An object with its required keys, at least `size` in all, and a given member.
    pub(super) fn object(&mut self, branch: &Branch, size: usize, given: Option<(&str, &Json)>) -> Option<Json> {
        let graph = self.graph;
        let mut needed: HashSet<&str> = graph.required(branch).into_iter().collect();
        needed.extend(given.map(|(key, _)| key));
        let mut spare = Some(size.saturating_sub(needed.len())).filter(|spare| *spare <= MAX_MEMBERS)?;
        let others: Vec<String> = (0..spare).map(|number| format!("other{number}")).collect();
        let keys = graph.keys(branch).into_iter().chain(graph.required(branch)).chain(given.map(|(key, _)| key));
        let mut members = Vec::new();
        for key in super::branch::distinct(keys.chain(others.iter().map(String::as_str))) {
            let value = match given {
                Some((name, value)) if name == key => Some(value.clone()),
                _ if needed.contains(key) || spare > 0 => {
                    self.valid(&graph.at_key(branch, key, true), 1).first().cloned()
                }
                _ => None,
            };
            graph.spend(value.as_ref().map_or(1, weight))?;
            match value {
                None if needed.contains(key) => return None,
                None => {}
                Some(value) => {
                    spare -= usize::from(!needed.contains(key));
                    members.push((key, value));
                }
            }
        }
        Some(Json::object(members))
    }
}

/// What a value costs to copy and to check.
fn weight(value: &Json) -> usize {
    1 + match value {
        Json::String(text) => text.len() / 8,
        Json::Array(items) => items.iter().map(weight).sum(),
        Json::Object(members) => members.iter().map(|(key, value)| key.len() / 8 + weight(value)).sum(),
        _ => 0,
    }
}
