//! What a model was sent, and what came back, as the audit trail keeps it. `Debug` shows no document data.

use std::fmt;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde::{Deserialize, Serialize};

use super::FileReference;
use crate::engine::message::Message;
use crate::engine::stored_file::StoredFile;

/// The conversation of one extraction.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Call {
    pub(crate) schema: String,
    pub(crate) instructions: String,
    pub(crate) messages: Vec<SentMessage>,
    pub(crate) answers: Vec<Answer>,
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

    /// The messages of the last ask. The first ask had the first of them, or one for each picture of a page. Each later
    /// ask had two more.
    pub fn messages(&self) -> &[SentMessage] {
        &self.messages
    }

    /// What came back for each ask.
    pub fn answers(&self) -> &[Answer] {
        &self.answers
    }

    /// Puts the bytes of each of `files` into the messages that name it.
    pub(crate) fn embed(&mut self, files: &[StoredFile]) {
        for message in &mut self.messages {
            let Some(reference) = message.stored_file.take() else { continue };
            let file = files.iter().find(|file| file.hash == reference.hash);
            message.file = file.map(|file| (reference.media_type, BASE64_STANDARD.encode(file.bytes())));
        }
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
    /// Stands in for `file` in a store that keeps files, until the trail is read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) stored_file: Option<FileReference>,
}

impl SentMessage {
    /// `file` is the message's own file.
    pub(crate) fn new(message: &Message, file: Option<&StoredFile>) -> SentMessage {
        let (role, text) = (message.role().name().to_owned(), message.text().to_owned());
        SentMessage { role, text, file: None, stored_file: file.map(FileReference::from) }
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
    pub(crate) reply: Option<String>,
    pub(crate) response: Option<String>,
    pub(crate) error: Option<String>,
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
