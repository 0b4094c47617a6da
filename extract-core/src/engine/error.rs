//! Why the engine did not do what it was asked.

use std::fmt;

use super::RecordedFinding;
use super::model::{ModelError, Usage};
use super::source::SourceError;
use super::store::{StoreError, StoreErrorKind};

/// The ways in which the engine fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The model gave no value. [`Error::model`] says why.
    Model,
    /// The document cannot be read, or not by this model.
    Input,
    /// The record has changed since the revision that the write named, or the writer's lease went to another.
    Conflict,
    /// Another worker is extracting the document.
    Busy,
    /// There is no such record.
    NotFound,
    /// The record's status does not allow it: a submitted record is frozen, and an erased one has no value.
    WrongStatus,
    /// The gates stopped a `submit` or an amendment. [`Error::findings`] says why.
    Rejected,
    /// An argument names nothing, or the engine lacks its model or its context.
    Usage,
    /// The store failed.
    Store,
    /// The service that documents are fetched from failed.
    Service,
}

/// A failure of the engine. Its text says what happened and what to do, and holds no document data and no key.
#[derive(Clone, Debug, thiserror::Error)]
pub struct Error(Box<Inner>);

#[derive(Clone, Debug)]
struct Inner {
    kind: ErrorKind,
    code: &'static str,
    message: String,
    findings: Vec<RecordedFinding>,
    model: Option<ModelError>,
    usage: Usage,
}

/// An error's text lists this many findings at the most.
const LISTED: usize = 10;

impl Error {
    pub(super) fn new(kind: ErrorKind, message: impl fmt::Display) -> Error {
        let (message, findings) = (message.to_string(), Vec::new());
        let code = match kind {
            ErrorKind::Model => "model",
            ErrorKind::Input => "input",
            ErrorKind::Conflict => "conflict",
            ErrorKind::Busy => "busy",
            ErrorKind::NotFound => "not_found",
            ErrorKind::WrongStatus => "wrong_status",
            ErrorKind::Rejected => "rejected",
            ErrorKind::Usage => "usage",
            ErrorKind::Store => "store",
            ErrorKind::Service => "service",
        };
        Error(Box::new(Inner { kind, code, message, findings, model: None, usage: Usage::default() }))
    }

    /// A document that a [`Job`](super::Job) could not load. `message` is logged, so it must hold no document data.
    pub fn input(message: impl fmt::Display) -> Error {
        Error::new(ErrorKind::Input, message)
    }

    pub(super) fn with_findings(mut self, findings: Vec<RecordedFinding>) -> Error {
        self.0.findings = findings;
        self
    }

    pub(super) fn with_usage(mut self, usage: Usage) -> Error {
        self.0.usage = usage;
        self
    }

    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Its name in JSON output and logs, such as `conflict`. A model's or a source's failure has its own.
    pub fn code(&self) -> &'static str {
        self.0.code
    }

    /// The model's failure.
    pub fn model(&self) -> Option<&ModelError> {
        self.0.model.as_ref()
    }

    /// What the gates found in a reply of the wrong shape, an amendment that was refused, or a blocked record.
    pub fn findings(&self) -> &[RecordedFinding] {
        &self.0.findings
    }

    /// The tokens that a failed extraction used.
    pub fn usage(&self) -> Usage {
        self.0.usage
    }

    /// Whether every other document would fail in the same way.
    #[doc(hidden)]
    pub fn __is_fatal(&self) -> bool {
        matches!(self.kind(), ErrorKind::Store | ErrorKind::Service | ErrorKind::Usage)
            || self.model().is_some_and(|error| error.kind().is_fatal())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)?;
        let mut blocking = self.findings().iter().filter(|finding| finding.blocks());
        blocking.by_ref().take(LISTED).try_for_each(|finding| write!(f, "\n  {finding}"))?;
        match blocking.count() {
            0 => Ok(()),
            more => write!(f, "\n  and {more} more"),
        }
    }
}

impl From<ModelError> for Error {
    fn from(cause: ModelError) -> Error {
        let mut error = Error::new(ErrorKind::Model, &cause);
        (error.0.code, error.0.model) = (cause.kind().name(), Some(cause));
        error
    }
}

impl From<SourceError> for Error {
    fn from(cause: SourceError) -> Error {
        let mut error = Error::input(&cause);
        error.0.code = cause.code();
        error
    }
}

impl From<StoreError> for Error {
    fn from(cause: StoreError) -> Error {
        match cause.kind() {
            StoreErrorKind::Conflict | StoreErrorKind::LeaseLost => Error::new(ErrorKind::Conflict, cause),
            _ => Error::new(ErrorKind::Store, cause),
        }
    }
}
