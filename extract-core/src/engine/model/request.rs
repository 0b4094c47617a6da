//! What a model is asked. `Debug` shows sizes, never text.

use std::fmt;
use std::sync::Arc;

use super::Message;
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

    /// The same request with `messages` in place of the conversation.
    pub(in crate::engine) fn with_only(&self, messages: Vec<Message>) -> Request {
        Request { messages, ..self.clone() }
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
