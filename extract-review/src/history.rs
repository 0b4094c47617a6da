//! A record's trail, without its prompts and replies. The app words it, as it has the labels.

use std::ops::RangeInclusive;

use extract_core::Timestamp;
use extract_core::engine::{Action, Entry};
use serde::Serialize;

use crate::verdict::written_paths;

/// One entry of a trail.
#[derive(Serialize)]
pub struct Step<'a> {
    action: &'static str,
    actor: &'a str,
    at: Timestamp,
    revision: u64,
    automatic: bool,
    model: Option<&'a str>,
    path: Option<&'a str>,
    code: Option<&'a str>,
    reason: Option<&'a str>,
    reference: Option<&'a str>,
    pages: Option<(u32, u32)>,
    failure: Option<&'a str>,
    named: Vec<String>,
    /// The whole value afterwards, if it differs from the one before.
    value: Option<&'a str>,
}

impl<'a> Step<'a> {
    /// A step for each entry.
    pub fn all(trail: &'a [Entry]) -> Vec<Step<'a>> {
        let mut before = None;
        let step = |entry: &'a Entry| Step {
            action: entry.action().name(),
            actor: entry.actor(),
            at: entry.at(),
            revision: entry.revision(),
            automatic: entry.is_automatic() == Some(true),
            model: entry.model(),
            path: entry.path(),
            code: entry.code(),
            reason: entry.reason(),
            reference: entry.reference(),
            pages: entry.pages().map(RangeInclusive::into_inner),
            failure: entry.failure(),
            named: match entry.action() {
                Action::Amend => Vec::from_iter(entry.path().map(str::to_owned)),
                _ => entry.patch().map(written_paths).unwrap_or_default(),
            },
            value: entry
                .value()
                .filter(|value| entry.action() != Action::Sort && before.replace(*value) != Some(*value)),
        };
        trail.iter().map(step).collect()
    }
}
