//! Why a store did not do what it was asked.

use std::fmt;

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
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct StoreError {
    kind: StoreErrorKind,
    message: String,
}

impl StoreError {
    /// A failure of this kind. `message` says what happened and what to do. It is logged, so it must hold no document
    /// data and no key.
    pub fn new(kind: StoreErrorKind, message: impl fmt::Display) -> StoreError {
        StoreError { kind, message: message.to_string() }
    }

    /// What went wrong.
    pub fn kind(&self) -> StoreErrorKind {
        self.kind
    }
}

impl From<StoreErrorKind> for StoreError {
    fn from(kind: StoreErrorKind) -> StoreError {
        let message = match kind {
            StoreErrorKind::Conflict => "conflict: the record has changed since it was read; read it again",
            StoreErrorKind::LeaseLost => "the lease expired, and another worker took the document",
            StoreErrorKind::NewerFormat => "a later release wrote this store; upgrade extract-core to read it",
            StoreErrorKind::Damaged => "the store is damaged; restore it from a backup",
            StoreErrorKind::Unavailable => "the store is not available",
        };
        StoreError::new(kind, message)
    }
}
