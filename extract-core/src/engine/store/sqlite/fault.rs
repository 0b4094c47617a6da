//! SQLite's failures, in words that say what to do.

use rusqlite::ErrorCode;

use crate::engine::store::{StoreError, StoreErrorKind};

/// Lets `?` convert the errors of `rusqlite` without making that crate part of our interface.
pub(super) struct Fault(pub(super) StoreError);

impl Fault {
    pub(super) fn not_a_store() -> Fault {
        Fault(StoreError::new(StoreErrorKind::Damaged, "the file is not a store of records; name another"))
    }

    pub(super) fn unavailable(message: impl std::fmt::Display) -> Fault {
        Fault(StoreError::new(StoreErrorKind::Unavailable, message))
    }
}

impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Fault {
        let advice = match error.sqlite_error_code() {
            Some(ErrorCode::NotADatabase) => return Fault::not_a_store(),
            Some(ErrorCode::DatabaseCorrupt) => {
                return Fault(StoreError::from(StoreErrorKind::Damaged).with_source(error));
            }
            Some(ErrorCode::DatabaseBusy) => "; another process has held the store for a minute",
            Some(ErrorCode::CannotOpen | ErrorCode::ReadOnly) => "; check that its folder exists and can be written",
            Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => "; check that the disk is not full",
            _ => "",
        };
        Fault(StoreError::new(StoreErrorKind::Unavailable, format!("SQLite: {error}{advice}")).with_source(error))
    }
}

impl From<StoreErrorKind> for Fault {
    fn from(kind: StoreErrorKind) -> Fault {
        Fault(kind.into())
    }
}

impl From<Fault> for StoreError {
    fn from(fault: Fault) -> StoreError {
        fault.0
    }
}
