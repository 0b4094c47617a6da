//! The entries of a record's trail: who did what, on which evidence. `Debug` shows no document data.

use std::fmt;
use std::ops::RangeInclusive;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Call, Difference, FileReference, RecordedFinding, encoding, pointer};
use crate::engine::model::Usage;
use crate::engine::store::{EntryRow, StoreError, StoreErrorKind};
use crate::json::Json;

/// What an [`Entry`] records.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Action {
    /// A model's reply became the value.
    Extract,
    /// A model was asked and gave no value, or a queued file could not be read.
    ExtractFailed,
    /// A reviewer set a value.
    Amend,
    /// A reviewer waived a finding.
    Waive,
    /// The record passed the rules, and was frozen.
    Submit,
    /// The rules stopped a `submit`.
    SubmitBlocked,
    /// A submitted or a rejected record was opened again.
    Reopen,
    /// Today's gates found something else than those before.
    Recheck,
    /// The data was removed.
    Erase,
    /// A reviewer applied a JSON Patch.
    Patch,
    /// A person gave the whole value, and no model was asked.
    Add,
    /// A reviewer set the document aside.
    Reject,
    /// The document's file was put in the queue.
    Enqueue,
    /// The files in a queued container were queued in its place.
    Unpack,
    /// Another system has received an event.
    Acknowledge,
    /// A check's own choice replaced a value of the model's.
    Correct,
    /// The record was drawn at random for a person to check.
    Audit,
    /// A model was asked about some [pages](Entry::pages) alone, or about all of them and they were too many.
    ExtractPart,
    /// A model or a person said which documents a file holds.
    Sort,
    /// The parts of a sorted file were given their records.
    Split,
    /// A part of the file was erased, and so were the file's original, its text and the prompt that sorted it.
    ErasePart,
}

impl Action {
    /// Whether it removes the record's files, and the data of the entries up to its own.
    pub(crate) fn erases(self) -> bool {
        matches!(self, Action::Erase | Action::Unpack | Action::ErasePart)
    }

    /// Its name in JSON output, such as `submit_blocked`.
    pub const fn name(self) -> &'static str {
        match self {
            Action::Extract => "extract",
            Action::ExtractFailed => "extract_failed",
            Action::Amend => "amend",
            Action::Waive => "waive",
            Action::Submit => "submit",
            Action::SubmitBlocked => "submit_blocked",
            Action::Reopen => "reopen",
            Action::Recheck => "recheck",
            Action::Erase => "erase",
            Action::Patch => "patch",
            Action::Add => "add",
            Action::Reject => "reject",
            Action::Enqueue => "enqueue",
            Action::Unpack => "unpack",
            Action::Acknowledge => "acknowledge",
            Action::Correct => "correct",
            Action::Audit => "audit",
            Action::ExtractPart => "extract_part",
            Action::Sort => "sort",
            Action::Split => "split",
            Action::ErasePart => "erase_part",
        }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// One step of a record's history. After an erasure it keeps who, what, when, the versions and the token counts.
///
/// It serializes as `show --json` prints it, with its document data.
#[derive(Clone, PartialEq, Eq)]
pub struct Entry {
    pub(crate) number: u64,
    pub(crate) summary: EntrySummary,
    pub(crate) data: EntryData,
}

/// What outlives an erasure.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct EntrySummary {
    pub(crate) action: Action,
    pub(crate) actor: String,
    pub(crate) at: Timestamp,
    pub(crate) revision: u64,
    pub(crate) version: u32,
    pub(crate) fingerprint: String,
    pub(crate) context_version: Option<String>,
    pub(crate) model: Option<String>,
    pub(crate) failure: Option<String>,
    pub(crate) input_tokens: u64,
    pub(crate) output_tokens: u64,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(crate) cached_tokens: u64,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(crate) reasoning_tokens: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) automatic: Option<bool>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) event: Option<String>,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

impl EntrySummary {
    pub(crate) fn set_usage(&mut self, usage: Usage) {
        self.input_tokens = usage.input_tokens();
        self.output_tokens = usage.output_tokens();
        self.cached_tokens = usage.cached_tokens();
        self.reasoning_tokens = usage.reasoning_tokens();
    }
}

/// What an erasure removes.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct EntryData {
    pub(crate) path: Option<String>,
    pub(crate) code: Option<String>,
    pub(crate) reason: Option<String>,
    pub(crate) previous: Option<String>,
    pub(crate) value: Option<String>,
    /// Stands in for `value` until the trail is read. It is from the latest value before it in the trail.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) difference: Option<Difference>,
    pub(crate) findings: Vec<RecordedFinding>,
    pub(crate) call: Option<Call>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) rule: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) patch: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) reference: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) pages: Option<(u32, u32)>,
}

impl Entry {
    /// Its place in the trail, from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// What was done.
    pub fn action(&self) -> Action {
        self.summary.action
    }

    /// Who did it.
    pub fn actor(&self) -> &str {
        &self.summary.actor
    }

    /// When.
    pub fn at(&self) -> Timestamp {
        self.summary.at
    }

    /// The record's revision afterwards.
    pub fn revision(&self) -> u64 {
        self.summary.revision
    }

    /// The type's version.
    pub fn version(&self) -> u32 {
        self.summary.version
    }

    /// The fingerprint of the type's schema and rules, in hexadecimal.
    pub fn fingerprint(&self) -> &str {
        &self.summary.fingerprint
    }

    /// The version of the context that the rules ran on.
    pub fn context_version(&self) -> Option<&str> {
        self.summary.context_version.as_deref()
    }

    /// The model that was asked.
    pub fn model(&self) -> Option<&str> {
        self.summary.model.as_deref()
    }

    /// Why an extraction failed, such as `cut_off`.
    pub fn failure(&self) -> Option<&str> {
        self.summary.failure.as_deref()
    }

    /// The tokens of every ask in this entry.
    pub fn usage(&self) -> Usage {
        let EntrySummary { input_tokens, output_tokens, cached_tokens, reasoning_tokens, .. } = self.summary;
        Usage::new(input_tokens, output_tokens)
            .with_cached_tokens(cached_tokens)
            .with_reasoning_tokens(reasoning_tokens)
    }

    /// For a submit or a blocked one, whether a batch made it without a person. The first release did not keep this.
    /// A correction and a draw are always automatic.
    pub fn is_automatic(&self) -> Option<bool> {
        self.summary.automatic
    }

    /// The [event](super::Event::event) that the act wrote, or that was acknowledged.
    pub fn event(&self) -> Option<&str> {
        self.summary.event.as_deref()
    }

    /// What the other system called the event that it acknowledged.
    pub fn reference(&self) -> Option<&str> {
        self.data.reference.as_deref()
    }

    /// The pages that an [`Action::ExtractPart`] asked about.
    pub fn pages(&self) -> Option<RangeInclusive<u32>> {
        self.data.pages.map(|(first, last)| first..=last)
    }

    /// The JSON Pointer that was amended, or whose finding was waived.
    pub fn path(&self) -> Option<&str> {
        self.data.path.as_deref()
    }

    /// The code that was waived.
    pub fn code(&self) -> Option<&str> {
        self.data.code.as_deref()
    }

    /// The rule or the check whose finding was waived, or the check that corrected a value.
    pub fn rule(&self) -> Option<&str> {
        self.data.rule.as_deref()
    }

    /// The JSON Patch that was applied.
    pub fn patch(&self) -> Option<&str> {
        self.data.patch.as_deref()
    }

    /// The reviewer's reason for a waiver or a rejection, or why a queued file could not be read.
    pub fn reason(&self) -> Option<&str> {
        self.data.reason.as_deref()
    }

    /// The JSON that an amendment replaced.
    pub fn previous(&self) -> Option<&str> {
        self.data.previous.as_deref()
    }

    /// The record's whole value afterwards, as wire text, or a file's new sorting. A failed extraction has none.
    pub fn value(&self) -> Option<&str> {
        self.data.value.as_deref()
    }

    /// The wire text of the part of that value at a JSON Pointer.
    pub fn value_at(&self, pointer: &str) -> Option<String> {
        pointer::text_at(self.value(), pointer)
    }

    /// The record's findings afterwards; for a failed extraction, those of the last reply.
    pub fn findings(&self) -> &[RecordedFinding] {
        &self.data.findings
    }

    /// What the model was sent, and what came back.
    pub fn call(&self) -> Option<&Call> {
        self.data.call.as_ref()
    }

    /// The model's last complete reply in this entry, whether or not it had the right shape.
    pub fn reply(&self) -> Option<&str> {
        self.call()?.answers().iter().rev().find_map(|answer| answer.reply())
    }

    /// Whether it is a correction of the value at `pointer`.
    pub(crate) fn has_corrected(&self, pointer: &str) -> bool {
        let patch = pointer::parse(self.patch().filter(|_| self.action() == Action::Correct));
        patch.as_array().unwrap_or_default().iter().any(|step| step.get("path").and_then(Json::as_str) == Some(pointer))
    }

    /// The files of the store that its messages name.
    pub(crate) fn files(&self) -> impl Iterator<Item = &FileReference> {
        self.call().into_iter().flat_map(Call::messages).filter_map(|message| message.stored_file.as_ref())
    }

    /// A whole trail, in which each entry has its whole value.
    pub(crate) fn from_rows(rows: &[EntryRow]) -> Result<Vec<Entry>, StoreError> {
        let mut trail = Vec::<Entry>::new();
        for row in rows {
            let mut entry = Entry::from_row(row)?;
            if let Some(difference) = entry.data.difference.take() {
                let value = trail.iter().rev().find_map(Entry::value).and_then(|before| difference.apply(before));
                entry.data.value = Some(value.ok_or(StoreErrorKind::Damaged)?);
            }
            trail.push(entry);
        }
        Ok(trail)
    }

    pub(crate) fn from_row(row: &EntryRow) -> Result<Entry, StoreError> {
        let data = row.data().map(encoding::decode).transpose()?.unwrap_or_default();
        Ok(Entry { number: row.number(), summary: encoding::decode(row.summary())?, data })
    }

    pub(crate) fn to_row(&self) -> Result<EntryRow, StoreError> {
        let data = (!self.action().erases()).then(|| encoding::encode(&self.data)).transpose()?;
        Ok(EntryRow::new(self.number, encoding::encode(&self.summary)?, data))
    }
}

impl fmt::Debug for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Entry").field("number", &self.number).field("summary", &self.summary).finish_non_exhaustive()
    }
}
