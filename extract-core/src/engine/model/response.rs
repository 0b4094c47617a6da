//! What a model answered.

use std::fmt;

use serde::de::IgnoredAny;

use super::{ErrorKind, ModelError, Usage};

/// A complete answer, which has yet to pass the gates. `Debug` shows sizes, never text.
#[derive(Clone)]
pub struct Response {
    text: String,
    body: Option<String>,
    usage: Usage,
}

impl Response {
    /// An answer with this text.
    pub fn new(text: impl Into<String>) -> Response {
        Response { text: text.into(), body: None, usage: Usage::default() }
    }

    /// Adds the provider's whole response for the audit trail, which stores it as given: take keys and the caller's
    /// identity out first.
    #[must_use]
    pub fn with_body(self, body: impl Into<String>) -> Response {
        Response { body: Some(body.into()), ..self }
    }

    /// Adds the tokens that were used.
    #[must_use]
    pub fn with_usage(self, usage: Usage) -> Response {
        Response { usage, ..self }
    }

    /// The reply: the document, as the model wrote it.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The provider's whole response, without the caller's identity.
    pub fn body(&self) -> Option<&str> {
        self.body.as_deref()
    }

    /// The tokens that were used.
    pub fn usage(&self) -> Usage {
        self.usage
    }

    /// Fails if the text is blank or stops in the middle of its JSON: some servers report both as success.
    pub(crate) fn complete(self) -> Result<Response, ModelError> {
        let text = self.text.trim();
        let error = if text.is_empty() {
            ModelError::new(ErrorKind::Empty)
        } else if text.starts_with(['{', '[']) && serde_json::from_str::<IgnoredAny>(text).is_err_and(|e| e.is_eof()) {
            ModelError::new(ErrorKind::CutOff).with_detail("its JSON does not end")
        } else {
            return Ok(self);
        };
        Err(error.with_usage(self.usage).with_body(self.body.unwrap_or(self.text)))
    }
}

impl fmt::Debug for Response {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Response");
        fields.field("text_bytes", &self.text.len()).field("usage", &self.usage).finish_non_exhaustive()
    }
}
