//! Why a document cannot be given to a model.

use std::fmt;

/// A document that cannot be read or sent. Its text says what to do, and quotes nothing from the document.
#[derive(Clone, Debug)]
pub struct SourceError {
    code: &'static str,
    message: String,
}

impl SourceError {
    /// Its name in JSON output and logs: `unreadable`, `unsupported`, `too_large`, `no_text`, `needs_files` or `pages`.
    pub fn code(&self) -> &'static str {
        self.code
    }

    pub(super) fn unreadable(message: impl fmt::Display) -> SourceError {
        SourceError { code: "unreadable", message: message.to_string() }
    }

    pub(super) fn unsupported(message: impl fmt::Display) -> SourceError {
        SourceError { code: "unsupported", message: message.to_string() }
    }

    pub(super) fn too_large(message: impl fmt::Display) -> SourceError {
        SourceError { code: "too_large", message: message.to_string() }
    }

    pub(super) fn no_text() -> SourceError {
        SourceError { code: "no_text", message: String::from("the document is empty: it has no text and no image") }
    }

    pub(super) fn needs_files(what: impl fmt::Display) -> SourceError {
        let message = format!(
            "{what}, and this model takes no files: use a provider that does (openai, azure, anthropic, gemini), or \
             run OCR first and give its text or layout file"
        );
        SourceError { code: "needs_files", message }
    }

    pub(super) fn pages(message: impl fmt::Display) -> SourceError {
        SourceError { code: "pages", message: message.to_string() }
    }
}

impl fmt::Display for SourceError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for SourceError {}
