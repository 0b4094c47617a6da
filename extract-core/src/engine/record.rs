//! A record: a document's value, what the gates found in it, and what reviewers did to it.

use std::fmt;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::store::{Key, RecordRow, StoreError, StoreErrorKind};
use super::{RecordedFinding, encoding};
use crate::ground::Location;

/// Where a record stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// It has a value that passed gate 2, and is open to review.
    Extracted,
    /// It passed the rules, and is frozen.
    Submitted,
    /// A tombstone: the trail says who did what and when, and the data is gone.
    Erased,
    /// No extraction has given it a value. It is only a place for the trail of the attempts.
    Failed,
}

impl Status {
    /// Its name in stores and JSON output, such as `extracted`.
    pub const fn name(self) -> &'static str {
        match self {
            Status::Extracted => "extracted",
            Status::Submitted => "submitted",
            Status::Erased => "erased",
            Status::Failed => "failed",
        }
    }

    /// The status with this [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Status> {
        let all = [Status::Extracted, Status::Submitted, Status::Erased, Status::Failed];
        all.into_iter().find(|status| status.name() == name)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// One document of one type, as it stood when it was read. `Debug` shows no document data.
#[derive(Clone)]
pub struct Record {
    pub(super) key: Key,
    pub(super) entries: u64,
    pub(super) status: Status,
    pub(super) body: Body,
}

/// The stored part of a [`Record`].
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Body {
    pub(super) revision: u64,
    pub(super) updated_at: Timestamp,
    pub(super) extracted_at: Option<Timestamp>,
    /// The fingerprint of the type when the model was asked.
    pub(super) extracted_with: String,
    pub(super) extracted_revision: u64,
    pub(super) name: Option<String>,
    pub(super) failure: Option<String>,
    pub(super) version: u32,
    pub(super) fingerprint: String,
    pub(super) context_version: Option<String>,
    pub(super) value: Option<String>,
    pub(super) findings: Vec<RecordedFinding>,
    pub(super) skipped: Vec<(String, String)>,
    pub(super) amendments: Vec<Amendment>,
    /// The pointers of amendments that the last extraction had no place for.
    pub(super) dropped: Vec<String>,
    pub(super) waivers: Vec<Waiver>,
    pub(super) locations: Option<String>,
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

    /// Why the last attempt at a [`Status::Failed`] record failed, such as `cut_off`.
    pub fn failure(&self) -> Option<&str> {
        self.body.failure.as_deref()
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

    /// The values that a reviewer set, oldest first.
    pub fn amendments(&self) -> &[Amendment] {
        &self.body.amendments
    }

    /// The latest amendment that set the value at `pointer`, or a value around it. Without one, the model set it.
    pub fn amendment_at(&self, pointer: &str) -> Option<&Amendment> {
        self.amendments().iter().rev().find(|amendment| is_within(pointer, &amendment.path))
    }

    /// The waivers that have not lapsed.
    pub fn waivers(&self) -> &[Waiver] {
        &self.body.waivers
    }

    /// Where each value is printed in the [source](super::Records::source).
    pub fn locations(&self) -> Vec<Location> {
        self.body.locations.as_deref().and_then(crate::ground::__private::restore_locations).unwrap_or_default()
    }

    /// What stands for a record that has yet to be written.
    pub(super) fn blank(key: Key) -> Record {
        Record { key, entries: 0, status: Status::Failed, body: Body::default() }
    }

    pub(super) fn from_row(row: &RecordRow) -> Result<Record, StoreError> {
        let body: Body = encoding::decode(row.body())?;
        if body.value.is_some() != matches!(row.status(), Status::Extracted | Status::Submitted) {
            return Err(StoreErrorKind::Damaged.into());
        }
        Ok(Record { key: row.key().clone(), entries: row.entries(), status: row.status(), body })
    }

    pub(super) fn to_row(&self) -> Result<RecordRow, StoreError> {
        Ok(RecordRow::new(self.key.clone(), self.entries, self.status, encoding::encode(&self.body)?))
    }
}

/// An attempt that lengthens the trail and changes nothing leaves the record equal to what it was.
impl PartialEq for Record {
    fn eq(&self, other: &Record) -> bool {
        (&self.key, self.status, &self.body) == (&other.key, other.status, &other.body)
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

/// Whether `pointer` is `outer`, or leads into it.
pub fn is_within(pointer: &str, outer: &str) -> bool {
    pointer.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// A place in the value that a reviewer set.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Amendment {
    pub(super) path: String,
    pub(super) actor: String,
    pub(super) at: Timestamp,
    /// Where a later extraction answered otherwise: at `path`, or at a value around it that was kept whole.
    pub(super) disputed: Option<String>,
}

impl Amendment {
    /// Its JSON Pointer.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Who set it.
    pub fn actor(&self) -> &str {
        &self.actor
    }

    /// When.
    pub fn at(&self) -> Timestamp {
        self.at
    }

    /// The value that was kept against a later extraction's.
    #[doc(hidden)]
    pub fn __kept(&self) -> Option<&str> {
        self.disputed.as_deref()
    }
}

/// A reviewer's decision that a finding does not block. It lapses when the values under its rule change.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Waiver {
    pub(super) path: String,
    pub(super) code: String,
    pub(super) rule: Option<String>,
    pub(super) reason: String,
    pub(super) actor: String,
    pub(super) at: Timestamp,
    /// The pointers of the values that the reviewer saw.
    pub(super) scope: Vec<String>,
}

impl Waiver {
    /// The finding's path.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The finding's code.
    pub fn code(&self) -> &str {
        &self.code
    }

    /// Why, in the reviewer's words.
    pub fn reason(&self) -> &str {
        &self.reason
    }

    /// Who waived it.
    pub fn actor(&self) -> &str {
        &self.actor
    }

    /// When.
    pub fn at(&self) -> Timestamp {
        self.at
    }

    /// Whether this is the finding that was waived.
    pub fn covers(&self, finding: &RecordedFinding) -> bool {
        finding.gate == 3
            && (&self.path, &self.code, &self.rule, &self.scope)
                == (&finding.path, &finding.code, &finding.rule, &finding.scope)
    }
}

impl fmt::Debug for Waiver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Waiver").field("path", &self.path).field("code", &self.code).finish_non_exhaustive()
    }
}
