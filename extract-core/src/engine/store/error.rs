//! Why a store did not do what it was asked.

use std::error::Error;
use std::fmt;

use crate::engine::cause::Cause;

/// The ways in which a store fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StoreErrorKind {
    /// Another write came first.
    Conflict,
    /// The writer's lease has gone to another worker.
    LeaseLost,
    /// A later release wrote the store, or the record.
    NewerFormat,
    /// What is stored cannot be read.
    Damaged,
    /// The store cannot be opened, reached or written.
    Unavailable,
}

/// A store's failure.
#[derive(Clone, Debug)]
pub struct StoreError {
    kind: StoreErrorKind,
    message: String,
    cause: Option<Cause>,
}

impl StoreError {
    /// A failure of this kind. `message` says what happened and what to do. It is logged, so it must hold no document
    /// data and no key.
    pub fn new(kind: StoreErrorKind, message: impl fmt::Display) -> StoreError {
        StoreError { kind, message: message.to_string(), cause: None }
    }

    /// Adds the failure that led to this one, for [`source`](Error::source). It may be logged too.
    #[must_use]
    pub fn with_source(self, source: impl Error + Send + Sync + 'static) -> StoreError {
        StoreError { cause: Some(Cause::new(source)), ..self }
    }

    /// The system gave no random bytes for the name of a lease or a commit.
    pub(crate) fn no_randomness(cause: getrandom::Error) -> StoreError {
        StoreError::new(StoreErrorKind::Unavailable, format!("the system gives no random bytes: {cause}"))
    }

    /// What went wrong.
    pub fn kind(&self) -> StoreErrorKind {
        self.kind
    }
}

impl fmt::Display for StoreError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl Error for StoreError {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        self.cause.as_ref().map(Cause::as_error)
    }
}

impl From<StoreErrorKind> for StoreError {
    fn from(kind: StoreErrorKind) -> StoreError {
        let message = match kind {
            StoreErrorKind::Conflict => "conflict: the record has changed since it was read; read it again",
            StoreErrorKind::LeaseLost => "the lease expired, and another worker took the document",
            StoreErrorKind::NewerFormat => {
                "the store holds something that was written by a newer release, and is left untouched; upgrade extract-core to read it"
            }
            StoreErrorKind::Damaged => "the store is damaged; restore it from a backup",
            StoreErrorKind::Unavailable => "the store is not available",
        };
        StoreError::new(kind, message)
    }
}
