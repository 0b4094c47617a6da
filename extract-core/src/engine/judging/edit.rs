//! A person's edit of a value, and what it makes of the record's amendments, vouching, waivers and check findings.
//!
//! A person vouches only for the leaves that the edit names itself or changes.

use std::collections::{HashMap, HashSet, VecDeque};

use super::compare::{digest, leaves, same};
use super::draft::{Content, Draft, Incoming};
use super::follow::Succession;
use crate::engine::record::pointer::is_within;
use crate::engine::record::{Amendment, Body};
use crate::json::{Json, escape_segment};

/// A value under edit.
pub(crate) struct Edit {
    before: Json,
    pub(super) draft: Draft,
}

/// A leaf of the edited value.
struct EditedLeaf<'a> {
    pointer: String,
    value: &'a Json,
    origin: Option<String>,
    is_named: bool,
    is_copy: bool,
}

/// What a walk over the edited value finds.
#[derive(Default)]
struct Walked<'a> {
    leaves: Vec<EditedLeaf<'a>>,
    /// The outermost places that were written.
    written: Vec<String>,
    /// Where each part of the earlier value now stands.
    successors: HashMap<String, String>,
}

impl Edit {
    pub(crate) fn new(value: Json) -> Edit {
        Edit { draft: Draft::new(value.clone(), Some(String::new())), before: value }
    }

    /// The value before the edit.
    pub(crate) fn before(&self) -> &Json {
        &self.before
    }

    /// The value as it is edited so far.
    pub(crate) fn after(&self) -> Json {
        self.draft.to_json()
    }

    /// Sets the value at `pointer`, where `-` after a list adds an item and a missing key is added. It gives the pointer
    /// of what was set, or `None` if there is no such place.
    pub(crate) fn set(&mut self, pointer: &str, value: Json) -> Option<String> {
        if self.draft.at(pointer).is_some() {
            return self.draft.replace(pointer, Incoming::Given(value)).map(|()| pointer.to_owned());
        }
        let (parent, key) = pointer.rsplit_once('/')?;
        let is_past_the_end = matches!(self.draft.at(parent)?.content, Content::List(_)) && key != "-";
        if is_past_the_end { None } else { self.draft.add(pointer, Incoming::Given(value)) }
    }

    /// Removes the list's item at `pointer`. It gives the pointer of the list, or `None` if there is no such item.
    pub(crate) fn remove_item<'a>(&mut self, pointer: &'a str) -> Option<&'a str> {
        let (list, _) = pointer.rsplit_once('/')?;
        let is_list = matches!(self.draft.at(list)?.content, Content::List(_));
        is_list.then(|| self.draft.remove(pointer)).flatten().map(|_| list)
    }

    /// Whether anything was written.
    pub(crate) fn is_empty(&self) -> bool {
        fn is_written(part: &Draft) -> bool {
            part.is_written
                || match &part.content {
                    Content::Leaf(_) => false,
                    Content::List(items) => items.iter().any(is_written),
                    Content::Object(members) => members.iter().any(|(_, member)| is_written(member)),
                }
        }
        !is_written(&self.draft) && self.draft.to_json() == self.before
    }

    /// Brings `body` up to date with the edit, all but its value and the gates' findings, and gives the edited value.
    /// `act` says who edits, and has the empty path.
    pub(crate) fn apply(self, body: &mut Body, act: &Amendment) -> Json {
        let mut walked = Walked::default();
        walked.walk(&self.draft, String::new(), false);
        walked.recognise_moved_leaves(&self.before);
        let Walked { leaves, written, successors } = walked;
        let after = self.draft.to_json();
        let succession = Succession::new(&self.before, &after, |pointer| successors.get(pointer).cloned());
        let by_act = |pointer: &String| Amendment { path: pointer.clone(), ..act.clone() };

        let earlier = body.vouched.take().unwrap_or_default();
        let earlier: HashMap<&str, &Amendment> = earlier.iter().map(|leaf| (leaf.path.as_str(), leaf)).collect();
        let vouch = |leaf: &EditedLeaf<'_>| match leaf.unchanged_origin(&self.before).filter(|_| !leaf.is_named) {
            Some(origin) => earlier.get(origin).map(|&kept| Amendment { path: leaf.pointer.clone(), ..kept.clone() }),
            None => Some(by_act(&leaf.pointer)),
        };
        let mut vouched: Vec<Amendment> = leaves.iter().filter_map(vouch).collect();
        vouched.sort_by(|a, b| a.path.cmp(&b.path));
        body.vouched = Some(vouched);

        let is_rewritten = |pointer: &str| written.iter().any(|place| is_within(pointer, place));
        succession.move_amendments(body);
        body.amendments.retain(|amendment| !is_rewritten(&amendment.path));
        body.amendments.extend(written.iter().map(by_act));
        body.dropped.retain(|pointer| !is_rewritten(pointer));
        succession.move_waivers(body);
        let named: HashSet<&str> = leaves.iter().filter(|leaf| leaf.is_named).map(|leaf| &*leaf.pointer).collect();
        succession.move_check_findings(body, |pointer| named.contains(pointer));
        drop(succession);
        after
    }
}

impl EditedLeaf<'_> {
    /// Where it stood before, if it had this same value there.
    fn unchanged_origin(&self, before: &Json) -> Option<&str> {
        self.origin.as_deref().filter(|origin| same(before.pointer(origin), Some(self.value)))
    }
}

impl<'a> Walked<'a> {
    fn walk(&mut self, part: &'a Draft, pointer: String, is_within_written: bool) {
        let Draft { origin, is_written, is_named, is_copy, content } = part;
        if *is_written && !is_within_written {
            self.written.push(pointer.clone());
        }
        if let Some(origin) = origin.as_ref().filter(|_| !is_copy) {
            self.successors.insert(origin.clone(), pointer.clone());
        }
        let is_written = *is_written || is_within_written;
        match content {
            Content::Leaf(value) => {
                let (origin, is_named, is_copy) = (origin.clone(), *is_named, *is_copy);
                self.leaves.push(EditedLeaf { pointer, value, origin, is_named, is_copy });
            }
            Content::List(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.walk(item, format!("{pointer}/{index}"), is_written);
                }
            }
            Content::Object(members) => {
                for (key, member) in members {
                    self.walk(member, format!("{pointer}/{}", escape_segment(key)), is_written);
                }
            }
        }
    }

    /// A row that is taken out and put in again elsewhere, perhaps with one cell changed, looks new. So each leaf that
    /// looks new is held against the leaves that are gone: one with the same value in the same column is that leaf.
    fn recognise_moved_leaves(&mut self, before: &Json) {
        let originals = self.leaves.iter().filter(|leaf| !leaf.is_copy);
        let staying: HashSet<&str> = originals.filter_map(|leaf| leaf.unchanged_origin(before)).collect();
        let mut gone = HashMap::<(String, u64), VecDeque<(String, &Json)>>::new();
        for (pointer, value) in leaves(before, "").into_iter().filter(|(pointer, _)| !staying.contains(&**pointer)) {
            gone.entry((column(&pointer), digest(value))).or_default().push_back((pointer, value));
        }
        for leaf in self.leaves.iter_mut().filter(|leaf| !leaf.is_named && leaf.unchanged_origin(before).is_none()) {
            let candidates = gone.get_mut(&(column(&leaf.pointer), digest(leaf.value)));
            let is_same = |(_, value): &mut (String, &Json)| same(Some(value), Some(leaf.value));
            if let Some((origin, _)) = candidates.and_then(|candidates| candidates.pop_front_if(is_same)) {
                self.successors.insert(origin.clone(), leaf.pointer.clone());
                leaf.origin = Some(origin);
            }
        }
    }
}

/// A pointer without its indices, which is the same for one field in every row.
fn column(pointer: &str) -> String {
    let is_index = |segment: &&str| !segment.is_empty() && segment.bytes().all(|byte| byte.is_ascii_digit());
    pointer.split('/').filter(|segment| !is_index(segment)).collect::<Vec<_>>().join("/")
}
