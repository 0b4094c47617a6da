//! The turns of a conversation with a model, and the files that go with them. `Debug` shows sizes, never text.

mod limits;

use std::fmt;
use std::pin::Pin;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine as _};

pub(crate) use limits::{FileLimits, Misfit};

/// What the asynchronous methods of the engine's traits return: write `Box::pin(async move { ... })`.
pub type BoxFuture<'a, T> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;

/// Who speaks in a [`Message`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// The caller.
    User,
    /// The model, in an earlier turn.
    Assistant,
}

impl Role {
    /// `user` or `assistant`.
    pub const fn name(self) -> &'static str {
        match self {
            Role::User => "user",
            Role::Assistant => "assistant",
        }
    }
}

/// One turn of a conversation.
#[derive(Clone)]
pub struct Message {
    role: Role,
    text: String,
    file: Option<Attachment>,
}

impl Message {
    /// What the caller says.
    pub fn user(text: impl Into<String>) -> Message {
        Message { role: Role::User, text: text.into(), file: None }
    }

    /// What the model answered before.
    pub fn assistant(text: impl Into<String>) -> Message {
        Message { role: Role::Assistant, text: text.into(), file: None }
    }

    pub(crate) fn with_file(self, file: Attachment) -> Message {
        Message { file: Some(file), ..self }
    }

    /// Who speaks.
    pub fn role(&self) -> Role {
        self.role
    }

    /// What is said.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The image or scanned PDF that goes with the text.
    pub fn file(&self) -> Option<&Attachment> {
        self.file.as_ref()
    }
}

impl fmt::Debug for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Message");
        fields.field("role", &self.role).field("text_bytes", &self.text.len()).field("file", &self.file).finish()
    }
}

/// An image or a PDF for the model to look at. Clones share the bytes.
#[derive(Clone)]
pub struct Attachment {
    media_type: &'static str,
    bytes: Arc<[u8]>,
    /// How many pages a PDF has, if that is known.
    pages: Option<usize>,
}

impl Attachment {
    pub(crate) const PDF: &'static str = "application/pdf";

    pub(crate) fn new(media_type: &'static str, bytes: Arc<[u8]>) -> Attachment {
        Attachment { media_type, bytes, pages: None }
    }

    pub(crate) fn with_pages(self, pages: usize) -> Attachment {
        Attachment { pages: Some(pages), ..self }
    }

    /// `application/pdf`, `image/png`, `image/jpeg`, `image/gif` or `image/webp`.
    pub fn media_type(&self) -> &str {
        self.media_type
    }

    /// The file.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The file, for a holder that keeps it without a copy.
    pub(crate) fn shared_bytes(&self) -> &Arc<[u8]> {
        &self.bytes
    }

    pub(crate) fn base64(&self) -> String {
        BASE64_STANDARD.encode(self.shared_bytes())
    }

    pub(crate) fn data_url(&self) -> String {
        format!("data:{};base64,{}", self.media_type, self.base64())
    }

    pub(crate) fn is_pdf(&self) -> bool {
        self.media_type == Attachment::PDF
    }
}

impl fmt::Debug for Attachment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Attachment").field("media_type", &self.media_type).field("bytes", &self.bytes.len()).finish()
    }
}
