//! The entries of a record's trail: who did what, on which evidence. `Debug` shows no document data.

use std::fmt;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD as BASE64;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::model::{Message, Usage};
use super::store::{EntryRow, StoreError};
use super::{RecordedFinding, encoding};

/// What an [`Entry`] records.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Action {
    /// A model's reply became the value.
    Extract,
    /// A model was asked, and gave no value.
    ExtractFailed,
    /// A reviewer set a value.
    Amend,
    /// A reviewer waived a finding.
    Waive,
    /// The record passed the rules, and was frozen.
    Submit,
    /// The rules stopped a `submit`.
    SubmitBlocked,
    /// A submitted record was opened again.
    Reopen,
    /// Today's gates found something else than those before.
    Recheck,
    /// The data was removed.
    Erase,
}

impl Action {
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
        }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// One step of a record's history. After an erasure it keeps who, what, when, the versions and the token counts.
#[derive(Clone, PartialEq, Eq)]
pub struct Entry {
    pub(super) number: u64,
    pub(super) summary: Summary,
    pub(super) data: Data,
}

/// What outlives an erasure.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Summary {
    pub(super) action: Action,
    pub(super) actor: String,
    pub(super) at: Timestamp,
    pub(super) revision: u64,
    pub(super) version: u32,
    pub(super) fingerprint: String,
    pub(super) context_version: Option<String>,
    pub(super) model: Option<String>,
    pub(super) failure: Option<String>,
    pub(super) input_tokens: u64,
    pub(super) output_tokens: u64,
}

/// What an erasure removes.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Data {
    pub(super) path: Option<String>,
    pub(super) code: Option<String>,
    pub(super) reason: Option<String>,
    pub(super) previous: Option<String>,
    pub(super) value: Option<String>,
    pub(super) findings: Vec<RecordedFinding>,
    pub(super) call: Option<Call>,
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
        Usage::new(self.summary.input_tokens, self.summary.output_tokens)
    }

    /// The JSON Pointer that was amended, or whose finding was waived.
    pub fn path(&self) -> Option<&str> {
        self.data.path.as_deref()
    }

    /// The code that was waived.
    pub fn code(&self) -> Option<&str> {
        self.data.code.as_deref()
    }

    /// The reviewer's reason for a waiver.
    pub fn reason(&self) -> Option<&str> {
        self.data.reason.as_deref()
    }

    /// The JSON that an amendment replaced.
    pub fn previous(&self) -> Option<&str> {
        self.data.previous.as_deref()
    }

    /// The record's whole value afterwards, as wire text. A failed extraction has none.
    pub fn value(&self) -> Option<&str> {
        self.data.value.as_deref()
    }

    /// The record's findings afterwards; for a failed extraction, those of the last reply.
    pub fn findings(&self) -> &[RecordedFinding] {
        &self.data.findings
    }

    /// What the model was sent, and what came back.
    pub fn call(&self) -> Option<&Call> {
        self.data.call.as_ref()
    }

    pub(super) fn from_row(row: &EntryRow) -> Result<Entry, StoreError> {
        let data = row.data().map(encoding::decode).transpose()?.unwrap_or_default();
        Ok(Entry { number: row.number(), summary: encoding::decode(row.summary())?, data })
    }

    pub(super) fn to_row(&self) -> Result<EntryRow, StoreError> {
        let data = (self.action() != Action::Erase).then(|| encoding::encode(&self.data)).transpose()?;
        Ok(EntryRow::new(self.number, encoding::encode(&self.summary)?, data))
    }
}

impl fmt::Debug for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Entry").field("number", &self.number).field("summary", &self.summary).finish_non_exhaustive()
    }
}

/// The conversation of one extraction.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Call {
    pub(super) schema: String,
    pub(super) instructions: String,
    pub(super) messages: Vec<SentMessage>,
    pub(super) answers: Vec<Answer>,
}

impl Call {
    /// The schema as it was sent: in the model's dialect, and narrowed if that was asked for.
    pub fn schema(&self) -> &str {
        &self.schema
    }

    /// The system prompt.
    pub fn instructions(&self) -> &str {
        &self.instructions
    }

    /// The messages of the last ask. The first ask had the first of them, and each later one had two more.
    pub fn messages(&self) -> &[SentMessage] {
        &self.messages
    }

    /// What came back for each ask.
    pub fn answers(&self) -> &[Answer] {
        &self.answers
    }
}

impl fmt::Debug for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Call").field("asks", &self.answers.len()).finish_non_exhaustive()
    }
}

/// A message of a [`Call`].
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SentMessage {
    role: String,
    text: String,
    /// The media type, and the bytes in Base64.
    file: Option<(String, String)>,
}

impl SentMessage {
    pub(super) fn new(message: &Message) -> SentMessage {
        let file = message.file().map(|file| (file.media_type().to_owned(), BASE64.encode(file.bytes())));
        SentMessage { role: message.role().name().to_owned(), text: message.text().to_owned(), file }
    }

    /// `user` or `assistant`.
    pub fn role(&self) -> &str {
        &self.role
    }

    /// What was said.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The media type of the image or scan that went with it, and its bytes in Base64.
    pub fn file(&self) -> Option<(&str, &str)> {
        self.file.as_ref().map(|(media_type, bytes)| (media_type.as_str(), bytes.as_str()))
    }
}

impl fmt::Debug for SentMessage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SentMessage").field("role", &self.role).finish_non_exhaustive()
    }
}

/// What came back for one ask of a [`Call`].
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Answer {
    pub(super) reply: Option<String>,
    pub(super) response: Option<String>,
    pub(super) error: Option<String>,
}

impl Answer {
    /// The document as the model wrote it, if the answer was complete.
    pub fn reply(&self) -> Option<&str> {
        self.reply.as_deref()
    }

    /// The provider's whole response, without the caller's identity.
    pub fn response(&self) -> Option<&str> {
        self.response.as_deref()
    }

    /// Why it gave no value, in words.
    pub fn error(&self) -> Option<&str> {
        self.error.as_deref()
    }
}

impl fmt::Debug for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Answer").field("error", &self.error).finish_non_exhaustive()
    }
}
