//! Walks two schemas side by side, for what changes no verdict: what the model reads, and which variant comes first.

use std::collections::{HashSet, VecDeque};

use extract_core::__private::{Json, escape_segment};

use super::branch::{Branch, distinct};
use super::change::{Change, Class};
use super::gaps::{Comparison, changed};
use super::graph::{Graph, Id};
use super::value::{Kinds, brief};

const MAX_PATH: usize = 4096;

pub(super) fn compare(comparison: &mut Comparison<'_>, old: Id, new: Id) -> Vec<Change> {
    let graph = comparison.graph;
    let (mut changes, mut seen) = (Vec::new(), HashSet::new());
    let mut queue = VecDeque::from([(String::new(), vec![old], vec![new])]);
    while let Some((path, old, new)) = queue.pop_front() {
        if graph.spend(8).is_none() {
            changes.push(Change::new("", Class::BreaksRecords, "the schemas are too large to be compared in full"));
            break;
        }
        if path.len() > MAX_PATH || !seen.insert((old.clone(), new.clone())) {
            continue;
        }
        let Some((old, new)) = graph.branches(&old).zip(graph.branches(&new)) else { continue };
        changes
            .extend(wording(graph, &old, &new).into_iter().map(|message| Change::new(&path, Class::Prompt, message)));
        for group in Kinds::GROUPS {
            let part =
                |branches: &[Branch]| branches.iter().filter_map(|branch| branch.only(group)).collect::<Vec<_>>();
            let variants = Variants::pair(comparison, part(&old), part(&new));
            if takes_first(graph, &new) && variants.may_be_reread(comparison) {
                let message =
                    "a value that stays valid may now be read as another variant, since the first that fits wins";
                changes.push(Change::new(&path, Class::BreaksRecords, message));
            }
            for (old, new) in variants.paired() {
                if group == Kinds::OBJECT {
                    let (ours, theirs) = (graph.keys(old), graph.keys(new));
                    if reordered(&ours, &theirs) {
                        changes.push(Change::new(&path, Class::Prompt, "the fields are in another order"));
                    }
                    queue.extend(ours.into_iter().filter(|key| graph.declares(new, key)).map(|key| {
                        let path = format!("{path}/{}", escape_segment(key));
                        (path, graph.at_key(old, key, false), graph.at_key(new, key, false))
                    }));
                    let others = |branch| graph.nodes(branch).filter_map(|node| node.additional).collect();
                    queue.push_back((format!("{path}/*"), others(old), others(new)));
                } else if group == Kinds::ARRAY {
                    let prefix = graph.prefix_len(old, new);
                    queue.extend((0..=prefix).map(|index| {
                        let step = if index < prefix { index.to_string() } else { "*".to_owned() };
                        (format!("{path}/{step}"), graph.at_index(old, index), graph.at_index(new, index))
                    }));
                }
            }
        }
    }
    changes
}

/// Whether a reader chooses among these. Under `oneOf`, a value that fits two is invalid instead.
fn takes_first(graph: &Graph<'_>, branches: &[Branch]) -> bool {
    let unrivalled = |branch| graph.nodes(branch).flat_map(|node| &node.conditions).any(|c| c.keyword == "oneOf");
    branches.len() > 1 && !branches.iter().all(unrivalled)
}

/// How the notes on a value, and the order of its listed values, have changed.
fn wording(graph: &Graph<'_>, old: &[Branch], new: &[Branch]) -> Vec<String> {
    let notes = |branches: &[Branch]| {
        distinct(branches.iter().flat_map(|branch| graph.nodes(branch)).flat_map(|node| node.notes.iter().copied()))
    };
    let (ours, theirs) = (notes(old), notes(new));
    let mut messages = Vec::new();
    for keyword in distinct(ours.iter().chain(&theirs).map(|(keyword, _)| *keyword)) {
        let [ours, theirs]: [Vec<&Json>; 2] =
            [&ours, &theirs].map(|notes| notes.iter().filter(|note| note.0 == keyword).map(|note| note.1).collect());
        let own = |notes: &[&Json], others: &[&Json]| {
            let others: HashSet<_> = others.iter().collect();
            notes.iter().find(|note| !others.contains(note)).map(brief)
        };
        match (own(&ours, &theirs), own(&theirs, &ours)) {
            _ if ours == theirs => {}
            (None, None) => messages.push(format!("the {keyword} of a variant has moved")),
            versions => messages.push(changed(&format!("the {keyword}"), versions)),
        }
    }
    let values = |branches: &[Branch]| {
        let values = branches.iter().filter_map(|branch| graph.listed(branch)).flatten();
        distinct(values.filter(|value| !matches!(value, Json::Null | Json::Bool(_))))
    };
    messages.extend(reordered(&values(old), &values(new)).then(|| "the values are in another order".to_owned()));
    messages
}

/// Whether the items that both have stand in different orders.
fn reordered<T: Eq + std::hash::Hash>(old: &[T], new: &[T]) -> bool {
    let (in_old, in_new): (HashSet<_>, HashSet<_>) = (old.iter().collect(), new.iter().collect());
    !old.iter().filter(|item| in_new.contains(item)).eq(new.iter().filter(|item| in_old.contains(item)))
}

/// The alternatives of one group of kinds, before and after.
struct Variants {
    old: Vec<Branch>,
    new: Vec<Branch>,
    /// For each old one, the new one that it has become.
    partners: Vec<Option<usize>>,
}

impl Variants {
    /// Pairs those that accept the same values, and then the rest in order.
    fn pair(comparison: &mut Comparison<'_>, old: Vec<Branch>, new: Vec<Branch>) -> Variants {
        let graph = comparison.graph;
        if old.len() == 1 && new.len() == 1 {
            return Variants { old, new, partners: vec![Some(0)] };
        }
        let (mut partners, mut free) = (vec![None; old.len()], Vec::from_iter(0..new.len()));
        for exact in [true, false] {
            for (a, partner) in old.iter().zip(&mut partners).filter(|(_, partner)| partner.is_none()) {
                let found = free.iter().map_while(|at| graph.spend(4).map(|()| &new[*at])).position(|b| {
                    !graph.strangers(a, b)
                        && (!exact || (comparison.contains(a, b, true) && comparison.contains(b, a, false)))
                });
                *partner = found.map(|at| free.remove(at));
            }
        }
        Variants { old, new, partners }
    }

    fn paired(&self) -> impl Iterator<Item = (&Branch, &Branch)> {
        self.old.iter().zip(&self.partners).filter_map(|(old, partner)| Some((old, self.new.get((*partner)?)?)))
    }

    /// Whether a value might first fit one variant before, and first fit another now.
    fn may_be_reread(&self, comparison: &mut Comparison<'_>) -> bool {
        let graph = comparison.graph;
        // A listed value is the same variant wherever it is listed.
        let open = |branches: &[Branch]| branches.iter().map(|b| graph.listed(b).is_none()).collect::<Vec<_>>();
        let (old_open, new_open) = (open(&self.old), open(&self.new));
        let all_stay = self.partners.iter().enumerate().all(|(at, partner)| *partner == Some(at))
            && self.paired().all(|(a, b)| comparison.contains(a, b, true) && comparison.contains(b, a, false));
        if all_stay || !old_open.iter().chain(&new_open).any(|open| *open) {
            return false;
        }
        for (i, a) in self.old.iter().enumerate() {
            for (k, b) in self.new.iter().enumerate() {
                if self.partners[i] == Some(k) || !(old_open[i] || new_open[k]) || graph.disjoint(a, b) {
                    continue;
                }
                let shadowed = self.old[..i].iter().any(|earlier| comparison.contains(b, earlier, false))
                    || self.new[..k].iter().any(|earlier| comparison.contains(a, earlier, true));
                if !shadowed {
                    return true;
                }
            }
        }
        false
    }
}
