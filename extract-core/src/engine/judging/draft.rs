//! A value while a person edits it. Each part remembers where it stood before, so that findings, waivers and vouching
//! can follow a list's item when it moves, and so that a leaf which is merely written back is not taken for a new one.

use std::collections::{HashMap, VecDeque};

use super::compare::{digest, same};
use crate::json::{Json, escape_segment, index, segments};

/// A part of a value under edit.
#[derive(Clone)]
pub(super) struct Draft {
    /// Its pointer before the edit; `None` for a part that the edit brought.
    pub(super) origin: Option<String>,
    /// The person wrote at this place, or rearranged this list.
    pub(super) is_written: bool,
    /// The person pointed at this very leaf, and so vouches for it even if its value stays.
    pub(super) is_named: bool,
    /// It is a copy, and the part at `origin` goes on elsewhere.
    pub(super) is_copy: bool,
    pub(super) content: Content,
}

#[derive(Clone)]
pub(super) enum Content {
    Leaf(Json),
    List(Vec<Draft>),
    Object(Vec<(String, Draft)>),
}

/// What is put at a place.
pub(super) enum Incoming {
    /// A value that the person gave.
    Given(Json),
    /// A part of the value that is moved or copied, which says nothing about whether it is right.
    Carried(Draft),
}

impl Draft {
    /// `value`, which stands at `origin` if it is part of the record.
    pub(super) fn new(value: Json, origin: Option<String>) -> Draft {
        let below = |segment: &str| origin.as_ref().map(|origin| format!("{origin}/{}", escape_segment(segment)));
        let content = match value {
            Json::Array(items) => {
                let item = |(index, item): (usize, Json)| Draft::new(item, below(&index.to_string()));
                Content::List(items.into_iter().enumerate().map(item).collect())
            }
            Json::Object(members) => {
                let member = |(key, member): (String, Json)| (key.clone(), Draft::new(member, below(&key)));
                Content::Object(members.into_iter().map(member).collect())
            }
            leaf => Content::Leaf(leaf),
        };
        Draft { origin, is_written: false, is_named: false, is_copy: false, content }
    }

    pub(super) fn to_json(&self) -> Json {
        match &self.content {
            Content::Leaf(leaf) => leaf.clone(),
            Content::List(items) => Json::Array(items.iter().map(Draft::to_json).collect()),
            Content::Object(members) => Json::object(members.iter().map(|(key, member)| (key, member.to_json()))),
        }
    }

    pub(super) fn at(&mut self, pointer: &str) -> Option<&mut Draft> {
        segments(pointer)?.try_fold(self, |part, segment| match &mut part.content {
            Content::List(items) => items.get_mut(index(&segment)?),
            Content::Object(members) => members.iter_mut().find(|(key, _)| *key == segment).map(|(_, member)| member),
            Content::Leaf(_) => None,
        })
    }

    /// Replaces the part at `pointer`; `None` if there is none.
    pub(super) fn replace(&mut self, pointer: &str, incoming: Incoming) -> Option<()> {
        let place = self.at(pointer)?;
        match incoming {
            Incoming::Given(value) => {
                place.overwrite(value);
                place.is_named = matches!(place.content, Content::Leaf(_));
            }
            Incoming::Carried(part) => *place = part,
        }
        place.is_written = true;
        Some(())
    }

    /// Inserts an item into a list, where `-` is its end, or sets a member of an object. It gives the part's pointer.
    pub(super) fn add(&mut self, pointer: &str, incoming: Incoming) -> Option<String> {
        let Some((parent, key)) = parent_and_key(pointer) else {
            return self.replace(pointer, incoming).map(|()| pointer.to_owned());
        };
        match &mut self.at(parent)?.content {
            Content::List(items) => {
                let position = if key == "-" { items.len() } else { index(&key).filter(|at| *at <= items.len())? };
                let item = match incoming {
                    Incoming::Given(value) => Draft { is_named: true, ..Draft::new(value, None) },
                    Incoming::Carried(item) => item,
                };
                items.insert(position, Draft { is_written: true, ..item });
                Some(format!("{parent}/{position}"))
            }
            Content::Object(members) => {
                if members.iter().all(|(name, _)| *name != key) {
                    members.push((key, Draft::new(Json::Null, None)));
                }
                self.replace(pointer, incoming).map(|()| pointer.to_owned())
            }
            Content::Leaf(_) => None,
        }
    }

    /// Takes the part at `pointer` out of its list or object.
    pub(super) fn remove(&mut self, pointer: &str) -> Option<Draft> {
        let (parent, key) = parent_and_key(pointer)?;
        let parent = self.at(parent)?;
        match &mut parent.content {
            Content::List(items) => {
                let position = index(&key).filter(|at| *at < items.len())?;
                parent.is_written = true;
                Some(items.remove(position))
            }
            Content::Object(members) => Some(members.remove(members.iter().position(|(name, _)| *name == key)?).1),
            Content::Leaf(_) => None,
        }
    }

    /// Calls `visit` on this part and on each part within it, with how deep that lies below this one.
    pub(super) fn visit(&mut self, depth: usize, visit: &mut impl FnMut(&mut Draft, usize)) {
        visit(self, depth);
        match &mut self.content {
            Content::Leaf(_) => {}
            Content::List(items) => items.iter_mut().for_each(|item| item.visit(depth + 1, visit)),
            Content::Object(members) => members.iter_mut().for_each(|(_, member)| member.visit(depth + 1, visit)),
        }
    }

    /// Gives this part a new value. Whatever in the value was here before keeps its origin.
    fn overwrite(&mut self, value: Json) {
        self.content = match (std::mem::replace(&mut self.content, Content::Leaf(Json::Null)), value) {
            (Content::Object(members), Json::Object(values)) => {
                let mut members: HashMap<String, Draft> = members.into_iter().collect();
                let member = |(key, value): (String, Json)| {
                    let member = overwritten(members.remove(&key), value);
                    (key, member)
                };
                Content::Object(values.into_iter().map(member).collect())
            }
            (Content::List(items), Json::Array(values)) => Content::List(aligned(items, values)),
            (before, value) => {
                self.is_named &= matches!(&before, Content::Leaf(leaf) if same(Some(leaf), Some(&value)));
                Draft::new(value, None).content
            }
        };
    }
}

fn overwritten(part: Option<Draft>, value: Json) -> Draft {
    match part {
        Some(mut part) => {
            part.overwrite(value);
            part
        }
        None => Draft::new(value, None),
    }
}

/// The items of a list that is written back. Each continues an equal item, at best the one in its own position, or else
/// the item that it displaces.
fn aligned(items: Vec<Draft>, values: Vec<Json>) -> Vec<Draft> {
    let before: Vec<Json> = items.iter().map(Draft::to_json).collect();
    let stays = |position: usize| same(before.get(position), values.get(position));
    let mut free = HashMap::<u64, VecDeque<usize>>::new();
    for (position, item) in before.iter().enumerate().filter(|(position, _)| !stays(*position)) {
        free.entry(digest(item)).or_default().push_back(position);
    }
    let mut items: Vec<Option<Draft>> = items.into_iter().map(Some).collect();
    let mut equal_item = |position: usize, value: &Json| {
        let from = match stays(position) {
            true => position,
            false => free.get_mut(&digest(value))?.pop_front_if(|from| same(before.get(*from), Some(value)))?,
        };
        items.get_mut(from)?.take()
    };
    let equal_items: Vec<_> = values.iter().enumerate().map(|(position, value)| equal_item(position, value)).collect();
    let displaced = items.into_iter().chain(std::iter::repeat_with(|| None));
    let parts = equal_items.into_iter().zip(displaced).map(|(equal, displaced)| equal.or(displaced));
    parts.zip(values).map(|(part, value)| overwritten(part, value)).collect()
}

fn parent_and_key(pointer: &str) -> Option<(&str, String)> {
    Some((pointer.rsplit_once('/')?.0, segments(pointer)?.last()?))
}
