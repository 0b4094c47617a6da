//! Schemas as nodes, with their references followed.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};

use extract_core::__private::Json;

use super::branch::Branches;
use super::check::Check;
use super::regex::Regex;
use super::value::{Kinds, canonical};

/// The steps that one pass over the schemas may take. Past them, what is left counts as undecided.
const FUEL: usize = 3_000_000;

/// What the model reads, and no validator does.
pub(super) const NOTES: [&str; 5] = ["description", "title", "default", "examples", "deprecated"];

pub(super) type Id = usize;

#[derive(Default)]
pub(super) struct Graph<'a> {
    pub(super) nodes: Vec<Node<'a>>,
    pub(super) ids: HashMap<*const Json, Id>,
    fuel: Cell<usize>,
    pub(super) branches: RefCell<HashMap<Vec<Id>, Option<Branches>>>,
}

/// One schema object.
pub(super) struct Node<'a> {
    pub(super) raw: &'a Json,
    pub(super) kinds: Kinds,
    pub(super) checks: Vec<Check<'a>>,
    /// The keys of `properties`, in order.
    pub(super) keys: Vec<&'a str>,
    pub(super) properties: HashMap<&'a str, Id>,
    pub(super) patterned: Vec<(Regex<'a>, Id)>,
    pub(super) additional: Option<Id>,
    pub(super) required: Vec<&'a str>,
    pub(super) prefix: Vec<Id>,
    pub(super) items: Option<Id>,
    /// `allOf` and `$ref`.
    pub(super) all: Vec<Id>,
    /// `anyOf` and `oneOf`.
    pub(super) choices: Vec<Vec<Id>>,
    pub(super) conditions: Vec<Condition<'a>>,
    pub(super) notes: Vec<(&'a str, &'a Json)>,
    pub(super) target: Option<Id>,
}

/// A keyword that the comparison does not reason about: it is the same on both sides, or it is a break.
pub(super) struct Condition<'a> {
    pub(super) keyword: &'a str,
    pub(super) kinds: Kinds,
    pub(super) logic: Logic<'a>,
    /// The keywords of its node that settle its meaning; none if they all do.
    pub(super) reads: &'static [&'static str],
    pub(super) node: Id,
}

pub(super) enum Logic<'a> {
    Not(Id),
    ExactlyOne(Vec<Id>),
    If(Id, Option<Id>, Option<Id>),
    Contains(Id, usize, usize),
    Names(Id),
    /// For a key, the keys that it needs and the schema that it brings in.
    Depends(Vec<(&'a str, Vec<&'a str>, Option<Id>)>),
    /// `unevaluatedProperties`, `unevaluatedItems` and dynamic references.
    Unknown,
}

impl<'a> std::ops::Index<Id> for Graph<'a> {
    type Output = Node<'a>;
    fn index(&self, id: Id) -> &Node<'a> {
        &self.nodes[id]
    }
}

impl<'a> Graph<'a> {
    /// The same schemas, without the references that add nothing to them.
    pub(super) fn followed(&self, place: &[Id]) -> Vec<Id> {
        let next = |id: &Id| {
            let node = &self[*id];
            node.target.filter(|_| node.raw.as_object().unwrap_or_default().iter().all(|(key, _)| is_inert(key)))
        };
        place.iter().filter_map(|id| std::iter::successors(Some(*id), next).last()).collect()
    }

    pub(super) fn refuel(&self) {
        self.fuel.set(FUEL);
    }

    /// `None` once the fuel is spent.
    pub(super) fn spend(&self, steps: usize) -> Option<()> {
        let left = self.fuel.get().checked_sub(steps);
        self.fuel.set(left.unwrap_or(0));
        left.map(drop)
    }

    /// Whether two conditions are written alike, and so is all that they refer to.
    pub(super) fn same(&self, left: &Condition<'_>, right: &Condition<'_>) -> bool {
        let (left_raw, right_raw) = (self[left.node].raw, self[right.node].raw);
        let mut pending: Vec<_> = left.reads.iter().map(|key| (left_raw.get(key), right_raw.get(key))).collect();
        if pending.is_empty() {
            pending.push((Some(left_raw), Some(right_raw)));
        }
        let node = |json: &Json| self.ids.get(&std::ptr::from_ref(json)).map(|id| &self[*id]);
        let target = |json| node(json).and_then(|node| node.target).map(|id| self[id].raw);
        let mut seen = HashSet::new();
        while let Some(pair) = pending.pop() {
            match pair {
                _ if left.keyword != right.keyword || self.spend(1).is_none() => return false,
                (None, None) => {}
                (Some(a), Some(b)) if !seen.insert((std::ptr::from_ref(a), std::ptr::from_ref(b))) => {}
                (Some(Json::Array(a)), Some(Json::Array(b))) if a.len() == b.len() => {
                    pending.extend(a.iter().map(Some).zip(b.iter().map(Some)));
                }
                (Some(a @ Json::Object(ours)), Some(b @ Json::Object(theirs))) => {
                    let is_schema = node(a).is_some() && node(b).is_some();
                    let keys = ours.iter().chain(theirs).filter(|(key, _)| !(is_schema && is_inert(key)));
                    pending.extend(keys.map(|(key, _)| (a.get(key), b.get(key))));
                    pending.push((target(a), target(b)));
                    self.spend(ours.len() * theirs.len() / 16);
                }
                (Some(a), Some(b)) if canonical(a) == canonical(b) => {}
                _ => return false,
            }
        }
        true
    }
}

/// Whether a keyword demands nothing, once a reference has been followed.
fn is_inert(keyword: &str) -> bool {
    NOTES.contains(&keyword)
        || matches!(keyword, "$ref" | "$defs" | "definitions" | "$comment")
        || keyword.starts_with("x-")
}
