//! A record as its screen needs it.

use std::collections::BTreeMap;

use extract_core::engine::{Entry, Part, Record};
use serde::Serialize;

use crate::summary::Summary;
use crate::verdict::Verdict;

/// All of a record but its document and its history, which the app asks for apart.
#[derive(Serialize)]
pub struct RecordView<'a> {
    #[serde(flatten)]
    summary: Summary<'a>,
    #[serde(flatten)]
    verdict: Verdict<'a>,
    revision: u64,
    /// JSON as text, since a browser would round a number's digits.
    value: Option<&'a str>,
    reply: Option<&'a str>,
    amended_by: BTreeMap<&'a str, &'a str>,
    confidence: BTreeMap<&'a str, f64>,
    parts: Vec<Key<'a>>,
    sorting: &'a [Part],
    /// The id of the sorted file that it came of.
    part_of: Option<String>,
}

#[derive(Serialize)]
struct Key<'a> {
    document: &'a str,
    id: &'a str,
}

impl<'a> RecordView<'a> {
    /// The view of `record`. Its `trail` is needed only if it has no value, for the model's last reply.
    pub fn new(record: &'a Record, trail: &'a [Entry]) -> RecordView<'a> {
        let amended = record.amendments().iter().map(|amendment| (amendment.path(), amendment.actor()));
        RecordView {
            summary: Summary::new(record, Vec::new()),
            verdict: Verdict::new(record),
            revision: record.revision(),
            value: record.value(),
            reply: trail.iter().rev().find_map(Entry::reply).filter(|_| record.value().is_none()),
            amended_by: amended.collect(),
            confidence: record.confidences().collect(),
            parts: record.parts().iter().map(|id| Key { document: record.document(), id }).collect(),
            sorting: record.sorting(),
            part_of: record.part_of().map(|file| file.id().to_owned()),
        }
    }
}
