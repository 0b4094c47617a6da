//! Why the engine did not do what it was asked.

use std::fmt;

use serde::ser::SerializeMap as _;
use serde::{Serialize, Serializer};

use super::model::{ModelError, Usage};
use super::record::RecordedFinding;
use super::record::printed::PrintedFinding;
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
    /// There is no such record, or no such event.
    NotFound,
    /// The record's status does not allow it: a submitted record is frozen, and an erased one has no value.
    WrongStatus,
    /// The gates stopped a `submit` or an amendment. [`Error::findings`] says why.
    Rejected,
    /// An argument names nothing, or the engine lacks its model, its context or a capability of its store.
    Usage,
    /// The store failed.
    Store,
    /// The service that documents are fetched from failed.
    Service,
    /// The actor's role does not allow it.
    Forbidden,
    /// The document has had as many attempts as the engine allows.
    Limit,
}

/// A failure of the engine. Its text says what happened and what to do, and holds no document data and no key.
///
/// Its [`source`](std::error::Error::source) is the [`ModelError`], [`SourceError`] or [`StoreError`] behind it, if there
/// is one. It serializes as `{"findings": [...], "error": {"code", "message"}}`.
#[derive(Clone, Debug)]
pub struct Error(Box<Inner>);

#[derive(Clone, Debug)]
struct Inner {
    kind: ErrorKind,
    code: &'static str,
    message: String,
    findings: Vec<RecordedFinding>,
    cause: Option<Origin>,
    /// A [`ErrorKind::Usage`] that lies in how the engine was built, and not in the arguments of one call.
    is_set_up: bool,
    usage: Usage,
}

/// The part of the engine that failed.
#[derive(Clone, Debug)]
enum Origin {
    Model(ModelError),
    Source(SourceError),
    Store(StoreError),
}

/// An error's text lists this many findings at the most.
const LISTED: usize = 10;
const STOPPED: &str = "stopped";

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl fmt::Display) -> Error {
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
            ErrorKind::Forbidden => "forbidden",
            ErrorKind::Limit => "max_attempts",
        };
        Error(Box::new(Inner { kind, code, message, findings, cause: None, is_set_up: false, usage: Usage::default() }))
    }

    /// A wrong argument.
    pub(crate) fn usage_error(message: impl fmt::Display) -> Error {
        Error::new(ErrorKind::Usage, message)
    }

    /// Something that the engine, or the build, lacks.
    pub(crate) fn set_up(message: impl fmt::Display) -> Error {
        let mut error = Error::new(ErrorKind::Usage, message);
        error.0.is_set_up = true;
        error
    }

    /// The end of a batch's budget, or of its caller's patience. It never leaves the batch.
    pub(crate) fn stopped() -> Error {
        let mut error = Error::set_up("the extraction was stopped");
        error.0.code = STOPPED;
        error
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.code() == STOPPED
    }

    /// Says, before the text, what the failure means for the act that met it.
    pub(crate) fn with_context(mut self, context: impl fmt::Display) -> Error {
        self.0.message = format!("{context}: {}", self.0.message);
        self
    }

    fn caused_by(mut self, code: &'static str, cause: Origin) -> Error {
        self.0.code = code;
        self.0.cause = Some(cause);
        self
    }

    /// A document that a [`Job`](super::Job) could not load. `message` is logged, so it must hold no document data.
    pub fn input(message: impl fmt::Display) -> Error {
        Error::new(ErrorKind::Input, message)
    }

    pub(crate) fn with_findings(mut self, findings: Vec<RecordedFinding>) -> Error {
        self.0.findings = findings;
        self
    }

    pub(crate) fn with_usage(mut self, usage: Usage) -> Error {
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
        if let Some(Origin::Model(cause)) = &self.0.cause { Some(cause) } else { None }
    }

    /// Whether another worker took the document while this one was at it.
    pub(crate) fn is_lost_lease(&self) -> bool {
        matches!(&self.0.cause, Some(Origin::Store(cause)) if cause.kind() == StoreErrorKind::LeaseLost)
    }

    /// What the gates found in a reply of the wrong shape, an amendment that was refused, or a blocked record.
    pub fn findings(&self) -> &[RecordedFinding] {
        &self.0.findings
    }

    /// The tokens that a failed extraction used.
    pub fn usage(&self) -> Usage {
        self.0.usage
    }

    /// Whether the fault lies with what the caller asked for, as a 4xx status says in HTTP. Otherwise it lies with the
    /// model, the store or the way in which the engine was set up.
    pub fn is_callers_fault(&self) -> bool {
        !self.0.is_set_up && !matches!(self.kind(), ErrorKind::Model | ErrorKind::Store | ErrorKind::Service)
    }

    /// Whether every other document would fail in the same way, so that a run over many should stop.
    pub fn is_fatal(&self) -> bool {
        matches!(self.kind(), ErrorKind::Store | ErrorKind::Service | ErrorKind::Usage)
            || self.model().is_some_and(|error| error.kind().is_fatal() || error.retry_after().is_some())
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(match self.0.cause.as_ref()? {
            Origin::Model(cause) => cause,
            Origin::Source(cause) => cause,
            Origin::Store(cause) => cause,
        })
    }
}

impl Serialize for Error {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Words {
            code: &'static str,
            message: String,
        }
        let mut map = serializer.serialize_map(Some(2))?;
        map.serialize_entry("findings", &Vec::from_iter(self.findings().iter().map(PrintedFinding::without_data)))?;
        map.serialize_entry("error", &Words { code: self.code(), message: self.to_string() })?;
        map.end()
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
        Error::new(ErrorKind::Model, &cause).caused_by(cause.kind().name(), Origin::Model(cause))
    }
}

impl From<SourceError> for Error {
    fn from(cause: SourceError) -> Error {
        Error::input(&cause).caused_by(cause.code(), Origin::Source(cause))
    }
}

impl From<StoreError> for Error {
    fn from(cause: StoreError) -> Error {
        let is_conflict = matches!(cause.kind(), StoreErrorKind::Conflict | StoreErrorKind::LeaseLost);
        let mut error = Error::new(if is_conflict { ErrorKind::Conflict } else { ErrorKind::Store }, &cause);
        error.0.cause = Some(Origin::Store(cause));
        error
    }
}
