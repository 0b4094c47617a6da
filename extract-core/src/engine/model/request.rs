//! What a model is asked. `Debug` shows sizes, never text.

use std::fmt;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine as _};

use crate::Schema;

/// One question to a model: instructions, messages, and the schema that the answer is locked to.
#[derive(Clone)]
pub struct Request {
    name: String,
    schema: Schema,
    instructions: String,
    messages: Vec<Message>,
    on_throttle: Option<Arc<dyn Fn() + Send + Sync>>,
}

impl Request {
    /// A request for the document type `name`, whose first message holds the document.
    pub fn new(name: impl Into<String>, schema: Schema, instructions: impl Into<String>, message: Message) -> Request {
        let (name, instructions) = (name.into(), instructions.into());
        Request { name, schema, instructions, messages: vec![message], on_throttle: None }
    }

    /// Adds a later turn of the conversation.
    #[must_use]
    pub fn with_message(mut self, message: Message) -> Request {
        self.messages.push(message);
        self
    }

    /// Calls `listener` each time that the provider asks for fewer requests, even if a retry then succeeds.
    #[must_use]
    pub fn on_throttle(mut self, listener: impl Fn() + Send + Sync + 'static) -> Request {
        self.on_throttle = Some(Arc::new(listener));
        self
    }

    /// The same request with `message` in place of the conversation.
    pub(super) fn with_only(&self, message: Message) -> Request {
        Request { messages: vec![message], ..self.clone() }
    }

    /// The document type's name, which providers take as the schema's.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The schema, in the model's dialect.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The system prompt.
    pub fn instructions(&self) -> &str {
        &self.instructions
    }

    /// The conversation, oldest first.
    pub fn messages(&self) -> &[Message] {
        &self.messages
    }

    /// A [`Model`](super::Model) calls this at each HTTP 429, so that a batch lowers its concurrency.
    pub fn report_throttle(&self) {
        if let Some(listener) = &self.on_throttle {
            listener();
        }
    }
}

impl fmt::Debug for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A narrowed schema lists the document's dates, so it is left out too.
        f.debug_struct("Request").field("name", &self.name).field("messages", &self.messages).finish_non_exhaustive()
    }
}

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
}

impl Attachment {
    pub(crate) const PDF: &'static str = "application/pdf";

    pub(crate) fn new(media_type: &'static str, bytes: Arc<[u8]>) -> Attachment {
        Attachment { media_type, bytes }
    }

    /// `application/pdf`, `image/png`, `image/jpeg`, `image/gif` or `image/webp`.
    pub fn media_type(&self) -> &str {
        self.media_type
    }

    /// The file.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(super) fn base64(&self) -> String {
        BASE64_STANDARD.encode(&self.bytes)
    }

    pub(super) fn data_url(&self) -> String {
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
