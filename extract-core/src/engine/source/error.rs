//! Why a document cannot be given to a model.

use std::error::Error;
use std::fmt;

use crate::engine::cause::Cause;

/// A document that cannot be read or sent. Its text says what to do, and quotes nothing from the document.
#[derive(Clone, Debug)]
pub struct SourceError {
    code: &'static str,
    message: String,
    cause: Option<Cause>,
}

impl SourceError {
    /// Its name in JSON output and logs: `unreadable`, `unsupported`, `too_large`, `no_text`, `needs_files`, `pages` or
    /// `unavailable`.
    pub fn code(&self) -> &'static str {
        self.code
    }

    fn new(code: &'static str, message: impl fmt::Display) -> SourceError {
        SourceError { code, message: message.to_string(), cause: None }
    }

    pub(super) fn with_code(code: &str, message: String) -> Option<SourceError> {
        let codes = ["unreadable", "unsupported", "too_large", "no_text", "needs_files", "pages", "unavailable"];
        codes.into_iter().find(|known| *known == code).map(|code| SourceError::new(code, message))
    }

    /// Adds the failure that led to this one, for [`source`](Error::source). It must quote nothing from the document.
    #[must_use]
    pub fn with_source(self, source: impl Error + Send + Sync + 'static) -> SourceError {
        SourceError { cause: Some(Cause::new(source)), ..self }
    }

    /// A file that is damaged, locked or out of reach. `message` is logged, so it must hold no document data.
    pub fn unreadable(message: impl fmt::Display) -> SourceError {
        SourceError::new("unreadable", message)
    }

    /// A file of a kind that is not read. `message` is logged, so it must hold no document data.
    pub fn unsupported(message: impl fmt::Display) -> SourceError {
        SourceError::new("unsupported", message)
    }

    /// A file that is past a limit. `message` is logged, so it must hold no document data.
    pub fn too_large(message: impl fmt::Display) -> SourceError {
        SourceError::new("too_large", message)
    }

    /// A failure that says nothing of the file, as when a service for OCR is down. `message` is logged, so it must hold no
    /// document data.
    pub fn unavailable(message: impl fmt::Display) -> SourceError {
        SourceError::new("unavailable", message)
    }

    pub(crate) fn no_text() -> SourceError {
        SourceError::new("no_text", "the document is empty: it has no text and no image")
    }

    pub(super) fn needs_files(what: impl fmt::Display) -> SourceError {
        let message = format!(
            "{what}, and this model takes no files: use a provider that does (openai, azure, anthropic, gemini), or \
             run OCR first, with --ocr or by giving its text or layout file"
        );
        SourceError::new("needs_files", message)
    }

    pub(super) fn scan_is_sent_whole() -> SourceError {
        SourceError::pages("scanned pages cannot be selected, as a scan is sent whole: split the PDF first")
    }

    /// Pages that the document does not have, or that cannot be selected.
    pub fn pages(message: impl fmt::Display) -> SourceError {
        SourceError::new("pages", message)
    }
}

impl fmt::Display for SourceError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl Error for SourceError {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        self.cause.as_ref().map(Cause::as_error)
    }
}
