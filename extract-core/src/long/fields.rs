//! Merges what the parts say outside the list.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::{Disagreement, is_silent, plain};
use crate::json::{Json, escape_segment, segments};
use crate::shape::{Root, Shape, keyed};
use crate::words::label_at;

/// The most values that the words of a disagreement list.
const LISTED: usize = 4;

/// What a part gave, and its pages.
type Given<'a> = (&'a RangeInclusive<u32>, &'a Json);

/// Whether `pointer` leads to a field through structs alone, where parts are merged key by key.
pub(super) fn is_key(root: &'static Shape, pointer: &str) -> bool {
    let step = |shape: &'static Shape, key: String| {
        keyed(shape.resolved().fields()?).into_iter().find(|field| field.name == key).map(|field| field.shape)
    };
    !pointer.is_empty() && segments(pointer).and_then(|mut keys| keys.try_fold(root, step)).is_some()
}

pub(super) fn merge(root: &'static Root, replies: &[Given<'_>]) -> (Json, Vec<Disagreement>) {
    let mut merger = Merger { root, disagreements: Vec::new() };
    (merger.value(root.shape, "", replies), merger.disagreements)
}

struct Merger {
    root: &'static Root,
    disagreements: Vec<Disagreement>,
}

impl Merger {
    fn value(&mut self, shape: &'static Shape, pointer: &str, given: &[Given<'_>]) -> Json {
        let is_nullable = matches!(shape.unwrapped(), Shape::Nullable(_));
        let stated = Vec::from_iter(given.iter().copied().filter(|(_, value)| !is_silent(value)));
        match shape.resolved().fields() {
            Some(fields) if !stated.is_empty() || !is_nullable && matches!(shape.unwrapped(), Shape::Named(_)) => {
                let members = Vec::from_iter(keyed(fields).into_iter().map(|field| {
                    let inner = stated.iter().filter_map(|(pages, value)| Some((*pages, value.get(field.name)?)));
                    let pointer = format!("{pointer}/{}", escape_segment(field.name));
                    (field.name, self.value(field.shape, &pointer, &Vec::from_iter(inner)))
                }));
                // A part may write an object of nulls where a whole reply would have had one null.
                let is_hollow = is_nullable && members.iter().all(|(_, member)| is_silent(member));
                if is_hollow { Json::Null } else { Json::object(members) }
            }
            _ if !stated.is_empty() => self.choose(pointer, &stated),
            _ if !is_nullable && matches!(shape.resolved(), Shape::List(_)) => Json::Array(Vec::new()),
            _ => {
                given.iter().map(|(_, value)| *value).find(|value| **value != Json::Null).cloned().unwrap_or(Json::Null)
            }
        }
    }

    fn choose(&mut self, pointer: &str, stated: &[Given<'_>]) -> Json {
        let (mut order, mut values) = (HashMap::new(), Vec::<(Given<'_>, usize)>::new());
        for given in stated {
            let index = *order.entry(plain(given.1)).or_insert(values.len());
            match values.get_mut(index) {
                Some((_, count)) => *count += 1,
                None => values.push((*given, 1)),
            }
        }
        values.sort_by_key(|(_, count)| Reverse(*count));
        if values.len() > 1 {
            let listed = Vec::from_iter(values.iter().take(LISTED).map(|(given, _)| in_words(*given))).join("; ");
            let more = if values.len() > LISTED { "; and more" } else { "" };
            let label = label_at(self.root, pointer);
            let words =
                format!("The document was read in parts, which differ on {label}: {listed}{more}. The first is taken.");
            self.disagreements.push(Disagreement { path: pointer.to_owned(), words });
        }
        values.first().map_or(Json::Null, |((_, value), _)| (*value).clone())
    }
}

fn in_words((pages, value): Given<'_>) -> String {
    let value = crate::words::quoted(value, None).unwrap_or_else(|| "another value".to_owned());
    match (pages.start(), pages.end()) {
        (first, last) if first == last => format!("{value} on page {first}"),
        (first, last) => format!("{value} on pages {first} to {last}"),
    }
}
