//! The fields in which two values differ.

use std::collections::BTreeSet;

use super::Judge;
use super::compare::same;
use crate::engine::record::pointer::parse;
use crate::json::{Json, escape_segment};
use crate::migrate;

impl Judge {
    /// See [`DynEngine::changed_fields`](crate::engine::DynEngine::changed_fields).
    pub(crate) fn changed_fields(&self, before: (&str, u32), now: (&str, u32)) -> Vec<String> {
        if before == now {
            return Vec::new();
        }
        let today = |(text, version): (&str, u32)| match version < self.root().version {
            true => migrate::upgrade(self.root(), text, version).ok().map(|upgraded| parse(Some(&upgraded.text))),
            false => Some(parse(Some(text))),
        };
        let Some((before, now)) = today(before).zip(today(now)) else { return vec![String::new()] };
        let mut fields = BTreeSet::new();
        add_differences(&before, &now, "", &mut fields);
        fields.into_iter().collect()
    }
}

/// A list that has gained or lost an item differs as a whole.
fn add_differences(before: &Json, now: &Json, field: &str, fields: &mut BTreeSet<String>) {
    match (before, now) {
        (Json::Array(before), Json::Array(now)) if before.len() == now.len() => {
            let field = format!("{field}/*");
            before.iter().zip(now).for_each(|(before, now)| add_differences(before, now, &field, fields));
        }
        (Json::Object(earlier), Json::Object(later)) => {
            for key in BTreeSet::from_iter(earlier.iter().chain(later).map(|(key, _)| key)) {
                let [before, now] = [before, now].map(|object| object.get(key).unwrap_or(&Json::Null));
                add_differences(before, now, &format!("{field}/{}", escape_segment(key)), fields);
            }
        }
        _ if same(Some(before), Some(now)) => {}
        _ => drop(fields.insert(field.to_owned())),
    }
}
