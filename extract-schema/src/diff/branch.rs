//! A schema as a list of alternatives, each with no choice left in it.

use std::collections::HashSet;
use std::rc::Rc;

use extract_core::__private::{Json, Number};

use super::check::{Check, Test};
use super::graph::{Graph, Id, Node};
use super::value::{Kinds, brief};

const MAX_BRANCHES: usize = 10_000;

/// How far into two objects a proof that they differ may look.
const DISJOINT_DEPTH: usize = 4;

/// The nodes that apply when one option of each `anyOf` and `oneOf` is taken.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Branch {
    pub(super) members: Rc<[Id]>,
    pub(super) kinds: Kinds,
}

pub(super) type Branches = Rc<[Branch]>;

impl Branch {
    /// The part of it that holds these kinds, if any does.
    pub(super) fn only(&self, kinds: Kinds) -> Option<Branch> {
        self.kinds.meets(kinds).then(|| Branch { members: Rc::clone(&self.members), kinds: self.kinds & kinds })
    }
}

impl<'a> Graph<'a> {
    /// The alternatives of a value to which all of `place` applies, in order. `None` if there are too many.
    pub(super) fn branches(&self, place: &[Id]) -> Option<Branches> {
        if let Some(known) = self.branches.borrow().get(place) {
            return known.clone();
        }
        let branches = match place {
            [id] => self.expand(*id),
            _ => {
                let any = vec![Branch { members: Rc::from([]), kinds: Kinds::ALL }];
                place.iter().try_fold(any, |product, id| self.product(&product, &self.branches(&[*id])?))
            }
        };
        let branches = branches.map(Rc::from);
        self.branches.borrow_mut().insert(place.to_vec(), branches.clone());
        branches
    }

    fn expand(&self, id: Id) -> Option<Vec<Branch>> {
        let node = &self[id];
        let kinds = node.checks.iter().fold(node.kinds, |kinds, check| match check.test {
            Test::Among(values, _) => kinds & values.iter().map(Kinds::of).collect(),
            Test::MultipleOf(step) if step.scale() == 0 => kinds.without(Kinds::FRACTION),
            _ => kinds,
        });
        let mut branches = Vec::from_iter(Branch { members: Rc::from([id]), kinds }.only(Kinds::ALL));
        for id in &node.all {
            branches = self.product(&branches, &self.branches(&[*id])?)?;
        }
        for choice in &node.choices {
            let mut options = Vec::new();
            for id in choice {
                options.extend_from_slice(&self.branches(&[*id]).filter(|_| options.len() <= MAX_BRANCHES)?);
            }
            branches = self.product(&branches, &options)?;
        }
        Some(branches)
    }

    fn product(&self, left: &[Branch], right: &[Branch]) -> Option<Vec<Branch>> {
        let mut product = Vec::new();
        for (a, b) in left.iter().flat_map(|a| right.iter().map(move |b| (a, b))) {
            self.spend(1 + a.members.len() + b.members.len()).filter(|()| product.len() < MAX_BRANCHES)?;
            let members = distinct(a.members.iter().chain(b.members.iter()).copied()).into();
            product.extend(Branch { members, kinds: a.kinds }.only(b.kinds));
        }
        Some(product)
    }

    pub(super) fn nodes<'s>(&'s self, branch: &Branch) -> impl Iterator<Item = &'s Node<'a>> + use<'s, 'a> {
        let members = Rc::clone(&branch.members);
        (0..members.len()).map(move |at| &self[members[at]])
    }

    /// The checks that apply to some value of the branch.
    pub(super) fn checks<'s>(&'s self, branch: &Branch) -> impl Iterator<Item = &'s Check<'a>> + use<'s, 'a> {
        let kinds = branch.kinds;
        self.nodes(branch).flat_map(|node| &node.checks).filter(move |check| check.kinds.meets(kinds))
    }

    /// The values among which all of the branch's are, if they are listed.
    pub(super) fn listed(&self, branch: &Branch) -> Option<Vec<&'a Json>> {
        static PLAIN: [Json; 3] = [Json::Null, Json::Bool(false), Json::Bool(true)];
        let among = self.checks(branch).find_map(|check| match check.test {
            Test::Among(values, _) => Some(values),
            _ => None,
        });
        let values = among.or((branch.kinds.without(Kinds::NULL | Kinds::BOOLEAN) == Kinds::NONE).then_some(&PLAIN))?;
        self.spend(values.len());
        Some(values.iter().filter(|value| branch.kinds.meets(Kinds::of(value))).collect())
    }

    /// The least and the greatest size of a string, a list or an object.
    pub(super) fn sizes(&self, branch: &Branch) -> (usize, usize) {
        let size = |limit: Number| limit.whole().and_then(|size| size.try_into().ok()).unwrap_or(usize::MAX);
        self.checks(branch).fold((0, usize::MAX), |(least, most), check| match check.test {
            Test::Limit(end, limit) if end.upper => (least, most.min(size(limit))),
            Test::Limit(_, limit) if limit.scale() == 0 && !limit.negative => (least.max(size(limit)), most),
            _ => (least, most),
        })
    }

    /// The keys that have a schema of their own.
    pub(super) fn keys(&self, branch: &Branch) -> Vec<&'a str> {
        distinct(self.nodes(branch).flat_map(|node| node.keys.iter().copied()))
    }

    pub(super) fn required(&self, branch: &Branch) -> Vec<&'a str> {
        distinct(self.nodes(branch).flat_map(|node| node.required.iter().copied()))
    }

    pub(super) fn declares(&self, branch: &Branch, key: &str) -> bool {
        self.nodes(branch).any(|node| node.properties.contains_key(key))
    }

    /// What applies to the value of a key. Where a pattern cannot be matched, `strict` takes all that might apply.
    pub(super) fn at_key(&self, branch: &Branch, key: &str, strict: bool) -> Vec<Id> {
        let mut place = Vec::new();
        for node in self.nodes(branch) {
            self.spend(1 + node.patterned.len());
            let named = node.properties.get(key);
            let matches: Vec<_> = node.patterned.iter().map(|(pattern, id)| (pattern.matches(key), id)).collect();
            place.extend(named);
            place.extend(matches.iter().filter(|(matches, _)| matches.unwrap_or(strict)).map(|(_, id)| *id));
            let is_other = named.is_none() && !matches.iter().any(|(matches, _)| matches.unwrap_or(!strict));
            place.extend(node.additional.filter(|_| is_other));
        }
        distinct(place)
    }

    /// What applies to an item.
    pub(super) fn at_index(&self, branch: &Branch, index: usize) -> Vec<Id> {
        distinct(self.nodes(branch).filter_map(|node| node.prefix.get(index).copied().or(node.items)))
    }

    /// How many leading items have a schema of their own, in either branch.
    pub(super) fn prefix_len(&self, a: &Branch, b: &Branch) -> usize {
        self.nodes(a).chain(self.nodes(b)).map(|node| node.prefix.len()).max().unwrap_or(0)
    }

    /// The first key that the object must have with one fixed value.
    pub(super) fn tag(&self, branch: &Branch) -> Option<(&'a str, &'a Json)> {
        self.required(branch).into_iter().find_map(|key| {
            let [only] = &*self.branches(&self.at_key(branch, key, false))? else { return None };
            let [value] = self.listed(only)?[..] else { return None };
            Some((key, value)).filter(|_| *value != Json::Null)
        })
    }

    /// What tells an object from its fellow variants, for a message.
    pub(super) fn label(&self, branch: &Branch) -> String {
        match (self.tag(branch), &self.keys(branch)[..]) {
            (Some((_, value)), _) => brief(value),
            (None, [key]) => brief(Json::from(*key)),
            (None, keys) => brief(format!("{{{}}}", keys.join(", "))),
        }
    }

    /// Whether no value is known to fit both.
    pub(super) fn disjoint(&self, a: &Branch, b: &Branch) -> bool {
        self.disjoint_within(a, b, DISJOINT_DEPTH)
    }

    fn disjoint_within(&self, a: &Branch, b: &Branch, depth: usize) -> bool {
        let parts = Kinds::GROUPS.into_iter().filter_map(|group| a.only(group & b.kinds).zip(b.only(group & a.kinds)));
        let apart = |a: &Branch, b: &Branch| {
            let refused =
                |values: Vec<&Json>| values.iter().all(|value| self.accepts(&b.members, value) == Some(false));
            let key_differs = |key: &str| {
                let (ours, theirs) = (self.at_key(a, key, false), self.at_key(b, key, false));
                self.places_disjoint(&ours, &theirs, depth - 1)
            };
            self.spend(1).is_some()
                && (self.listed(a).is_some_and(refused)
                    || self.checks(a).any(|ours| self.checks(b).any(|theirs| ours.crosses(theirs)))
                    || (a.kinds == Kinds::OBJECT && depth > 0 && self.required(a).into_iter().any(key_differs)))
        };
        parts.into_iter().all(|(a, b)| apart(&a, &b) || apart(&b, &a))
    }

    fn places_disjoint(&self, a: &[Id], b: &[Id], depth: usize) -> bool {
        let Some((a, b)) = self.branches(a).zip(self.branches(b)) else { return false };
        a.iter().all(|a| b.iter().all(|b| self.spend(1).is_some() && self.disjoint_within(a, b, depth)))
    }

    /// Whether at most one of these schemas can fit a value, so that `oneOf` says no more than `anyOf`.
    pub(super) fn exclusive(&self, mut options: &[Id]) -> bool {
        while let [first, rest @ ..] = options {
            if !rest
                .iter()
                .all(|other| self.spend(1).is_some() && self.places_disjoint(&[*first], &[*other], DISJOINT_DEPTH))
            {
                return false;
            }
            options = rest;
        }
        true
    }

    /// Whether two objects are different variants, rather than two versions of one.
    pub(super) fn strangers(&self, a: &Branch, b: &Branch) -> bool {
        if a.kinds != Kinds::OBJECT {
            return false;
        }
        match self.tag(a) {
            Some((key, value)) if self.declares(b, key) => {
                self.accepts(&self.at_key(b, key, false), value) == Some(false)
            }
            _ => !self.keys(a).iter().any(|key| self.declares(b, key)) && self.disjoint(a, b),
        }
    }
}

/// The items in order, each once.
pub(super) fn distinct<T: Clone + Eq + std::hash::Hash>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = HashSet::new();
    items.into_iter().filter(|item| seen.insert(item.clone())).collect()
}
