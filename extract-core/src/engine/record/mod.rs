//! A record: a document's value, what the gates found in it, and what reviewers did to it.

mod audit;
mod body;
mod call;
mod difference;
pub(crate) mod encoding;
mod entry;
mod event;
mod finding;
pub(crate) mod pointer;
pub(crate) mod printed;
mod provenance;
mod review;
mod sorting;

use std::fmt;

use jiff::Timestamp;

pub use audit::Audit;
pub(crate) use body::{Body, FileReference, Unfinished, VersionedValue};
pub use call::{Answer, Call, SentMessage};
pub(crate) use difference::Difference;
pub use entry::{Action, Entry};
pub(crate) use entry::{EntryData, EntrySummary};
pub(crate) use event::Stream;
pub use event::{Event, EventKind};
use finding::Shown;
pub(crate) use finding::Suggestion;
pub use finding::{RecordedFinding, Waivable};
use pointer::is_within;
pub use provenance::Provenance;
pub use review::{Amendment, Waiver};
pub use sorting::Part;
pub(crate) use sorting::{FILES, OTHER, PartOf, Sorting};

use super::key::{Key, Status};
use super::store::{RecordRow, StoreError, StoreErrorKind};
use crate::ground::Location;

/// A confidence is rounded down to ten thousandths, which print briefly and are stored exactly.
const CONFIDENCE_STEPS: f64 = 10_000.0;

/// One document of one type, as it stood when it was read.
///
/// It serializes as the line that `records --json` prints, which holds document data. `Debug` shows none.
#[derive(Clone)]
pub struct Record {
    pub(crate) key: Key,
    pub(crate) entries: u64,
    pub(crate) status: Status,
    pub(crate) body: Body,
}

impl Record {
    /// Its type and id.
    pub fn key(&self) -> &Key {
        &self.key
    }

    /// The document's id.
    pub fn id(&self) -> &str {
        self.key.id()
    }

    /// The name of its type.
    pub fn document(&self) -> &str {
        self.key.document()
    }

    /// Where it stands.
    pub fn status(&self) -> Status {
        self.status
    }

    /// What a write must name. It rises with each change, and not with an attempt that changed nothing.
    pub fn revision(&self) -> u64 {
        self.body.revision
    }

    /// When the revision was written.
    pub fn updated_at(&self) -> Timestamp {
        self.body.updated_at
    }

    /// What the caller called the document, such as its file's name.
    pub fn name(&self) -> Option<&str> {
        self.body.name.as_deref()
    }

    /// The value as wire text, amendments included. An erased or a failed record has none.
    pub fn value(&self) -> Option<&str> {
        self.body.value.as_deref()
    }

    /// The wire text of the part of the value at a JSON Pointer.
    pub fn value_at(&self, pointer: &str) -> Option<String> {
        pointer::text_at(self.value(), pointer)
    }

    /// Why the last attempt at a [`Status::Failed`] or a [`Status::Queued`] record failed, such as `cut_off`.
    pub fn failure(&self) -> Option<&str> {
        self.body.failure.as_deref()
    }

    /// The ids of the records that the files in a [`Status::Unpacked`] container became.
    pub fn parts(&self) -> &[String] {
        &self.body.parts
    }

    /// The model that last gave it a value. For a record of the first release, only the trail says so.
    pub fn model(&self) -> Option<&str> {
        self.body.model.as_deref()
    }

    /// The version of the type that the value is written in.
    pub fn version(&self) -> u32 {
        self.body.version
    }

    /// The fingerprint of the type that the value was last checked against, in hexadecimal.
    pub fn fingerprint(&self) -> &str {
        &self.body.fingerprint
    }

    /// The version of the context that the rules last ran on.
    pub fn context_version(&self) -> Option<&str> {
        self.body.context_version.as_deref()
    }

    /// What the gates last found, waived findings included. The list has no cap.
    pub fn findings(&self) -> &[RecordedFinding] {
        &self.body.findings
    }

    /// The path and the code of each check that had nothing to go on, and is allowed to.
    pub fn skipped(&self) -> impl Iterator<Item = (&str, &str)> {
        self.body.skipped.iter().map(|(path, code)| (path.as_str(), code.as_str()))
    }

    /// Whether a finding, error or warning, is not waived.
    pub fn is_flagged(&self) -> bool {
        self.findings().iter().any(|finding| !finding.is_waived())
    }

    /// Whether a finding stands in the way of `submit`.
    pub fn is_blocked(&self) -> bool {
        self.findings().iter().any(RecordedFinding::blocks)
    }

    /// Whether a finding keeps it from an automatic submit.
    pub(crate) fn needs_a_look(&self) -> bool {
        // Of twins that were clean when they were stored, the first goes through, and its key then stops the others.
        self.findings().iter().any(|finding| !finding.is_waived() && !finding.is_open_twin())
    }

    /// The pointer of each value that a [check](super::CheckFinding::confidence) has weighed, and how sure it is of that
    /// value, from 0 to 1.
    pub fn confidences(&self) -> impl Iterator<Item = (&str, f64)> {
        self.body.confidence.iter().map(|(path, steps)| (path.as_str(), f64::from(*steps) / CONFIDENCE_STEPS))
    }

    pub(crate) fn set_confidence(&mut self, path: String, confidence: f64) {
        self.body.confidence.insert(path, (confidence.clamp(0.0, 1.0) * CONFIDENCE_STEPS) as u16);
    }

    /// Its audit, if it was drawn for one.
    pub fn audit(&self) -> Option<&Audit> {
        self.body.audit.as_ref()
    }

    /// The places that a reviewer wrote, oldest first. A later extraction leaves them as they are.
    pub fn amendments(&self) -> &[Amendment] {
        &self.body.amendments
    }

    /// The latest amendment that set the value at `pointer`. Without one, the model set it.
    ///
    /// A leaf has one only if a person named it or changed it. Writing back an object or a list sets no other leaf in it.
    pub fn amendment_at(&self, pointer: &str) -> Option<&Amendment> {
        let around = self.amendments().iter().rev().find(|amendment| is_within(pointer, &amendment.path))?;
        let Some(vouched) = &self.body.vouched else { return Some(around) };
        if let Some(leaf) = self.vouch_at(pointer) {
            return Some(if leaf.revision == around.revision { around } else { leaf });
        }
        let inside = format!("{pointer}/");
        let next = vouched.get(vouched.partition_point(|leaf| leaf.path < inside));
        (around.path == pointer || next.is_some_and(|leaf| leaf.path.starts_with(&inside))).then_some(around)
    }

    /// Who vouches for the leaf at `pointer`, if anyone does.
    pub(crate) fn vouch_at(&self, pointer: &str) -> Option<&Amendment> {
        let vouched = self.body.vouched.as_deref()?;
        vouched.get(vouched.binary_search_by(|leaf| leaf.path.as_str().cmp(pointer)).ok()?)
    }

    /// The waivers that have not lapsed.
    pub fn waivers(&self) -> &[Waiver] {
        &self.body.waivers
    }

    /// Where each value is printed in the [source](super::Records::source).
    pub fn locations(&self) -> Vec<Location> {
        self.body.locations.as_deref().and_then(crate::ground::__private::restore_locations).unwrap_or_default()
    }

    /// When the last attempt to extract it failed, if none has succeeded since.
    pub(crate) fn failed_at(&self) -> Option<Timestamp> {
        // Format 1 does not keep the time, and a blank record has had no attempt.
        self.body.failed_at.or((self.status == Status::Failed && self.entries > 0).then_some(self.body.updated_at))
    }

    /// What stands for a record that has yet to be written.
    pub(crate) fn blank(key: Key) -> Record {
        Record { key, entries: 0, status: Status::Failed, body: Body { vouched: Some(Vec::new()), ..Body::default() } }
    }

    /// Puts errors before warnings, and marks each finding that a waiver covers.
    pub(crate) fn settle_findings(&mut self) {
        let Body { findings, waivers, .. } = &mut self.body;
        findings.sort_by_key(|finding| !finding.error);
        for finding in findings {
            finding.waived = waivers.iter().any(|waiver| waiver.covers(finding));
        }
    }

    pub(crate) fn from_row(row: &RecordRow) -> Result<Record, StoreError> {
        let mut body: Body = encoding::decode(row.body())?;
        let needs_value = matches!(row.status(), Status::Extracted | Status::Submitted);
        if row.status() != Status::Rejected && body.value.is_some() != needs_value {
            return Err(StoreErrorKind::Damaged.into());
        }
        for (finding, words) in body.findings.iter_mut().zip(std::mem::take(&mut body.explanations)) {
            finding.explanation = Shown(words);
        }
        for (index, suggestion) in std::mem::take(&mut body.suggestions) {
            body.findings.get_mut(index).ok_or(StoreErrorKind::Damaged)?.suggestion = Shown(Some(suggestion));
        }
        Ok(Record { key: row.key().clone(), entries: row.entries(), status: row.status(), body })
    }

    pub(crate) fn to_row(&self) -> Result<RecordRow, StoreError> {
        let explanations = self.findings().iter().map(|finding| finding.explanation.0.clone()).collect();
        let suggestions = self.findings().iter().enumerate();
        let suggestions =
            suggestions.filter_map(|(index, finding)| Some((index, finding.suggestion.0.clone()?))).collect();
        let body = encoding::encode(&Body { explanations, suggestions, ..self.body.clone() })?;
        Ok(RecordRow::new(self.key.clone(), self.entries, self.status, body))
    }
}

/// An acknowledgement, or an attempt that changes nothing, lengthens the trail and leaves the record equal to what it was.
impl PartialEq for Record {
    fn eq(&self, other: &Record) -> bool {
        let settled = |record: &Record| Body {
            failed_at: None,
            attempts: 0,
            escalated_to: None,
            unfinished: None,
            stream: None,
            wording: String::new(),
            last_in_trail: None,
            ..record.body.clone()
        };
        (&self.key, self.status) == (&other.key, other.status) && settled(self) == settled(other)
    }
}

impl Eq for Record {}

impl fmt::Debug for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Record");
        fields.field("key", &self.key).field("status", &self.status).field("revision", &self.revision());
        fields.field("findings", &self.findings()).finish_non_exhaustive()
    }
}
