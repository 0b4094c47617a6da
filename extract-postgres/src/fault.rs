//! PostgreSQL's failures: which of them pass, and words that say what to do.

use std::error::Error as _;
use std::time::{Duration, Instant};
use std::{fmt, io};

use deadpool_postgres::PoolError;
use extract_core::engine::store::{StoreError, StoreErrorKind};
use tokio_postgres::error::{DbError, SqlState};

pub(crate) enum Fault {
    /// The same work may succeed soon, as after a restart of the server.
    Passing(StoreError),
    Final(StoreError),
}

/// Repeats `attempt` while its faults are passing, until `patience` has run out since the first of them.
pub(crate) async fn retrying<T, F>(patience: Duration, mut attempt: impl FnMut() -> F) -> Result<T, StoreError>
where
    F: Future<Output = Result<T, Fault>>,
{
    let (mut first_fault, mut pause) = (None, Duration::from_millis(10));
    loop {
        match attempt().await {
            Err(Fault::Passing(error)) if first_fault.get_or_insert_with(Instant::now).elapsed() < patience => {
                tracing::debug!(%error, "trying again");
            }
            outcome => return Ok(outcome?),
        }
        tokio::time::sleep(pause).await;
        pause = (pause * 2).min(Duration::from_millis(500));
    }
}

pub(crate) fn unavailable(message: impl fmt::Display) -> StoreError {
    StoreError::new(StoreErrorKind::Unavailable, message)
}

impl From<tokio_postgres::Error> for Fault {
    fn from(error: tokio_postgres::Error) -> Fault {
        if let Some(refusal) = error.as_db_error() {
            return refusal.into();
        }
        let cause = error.source().map(|cause| format!(": {cause}")).unwrap_or_default();
        let message = format!("PostgreSQL: {error}{cause}");
        let io = error.source().and_then(|cause| cause.downcast_ref::<io::Error>());
        let is_broken = error.is_closed() || io.is_some_and(|io| io.kind() != io::ErrorKind::InvalidData);
        // The driver tells the other kinds of its errors only in words.
        let advice = match () {
            () if is_broken => "; check that the server runs, and the URL's host and port",
            () if message.contains("TLS") => {
                "; name the server's authority with sslrootcert=FILE, or do without TLS with sslmode=disable"
            }
            () if message.contains("password missing") => "; give it in the URL, or in PGPASSWORD",
            () => "",
        };
        let error = unavailable(format!("{message}{advice}")).with_source(error);
        if is_broken { Fault::Passing(error) } else { Fault::Final(error) }
    }
}

impl From<&DbError> for Fault {
    /// The error is not kept as a source, because its detail may quote a row.
    fn from(refusal: &DbError) -> Fault {
        let code = refusal.code();
        let advice = match *code {
            SqlState::INVALID_CATALOG_NAME => "; create the database first",
            SqlState::INSUFFICIENT_PRIVILEGE => "; make the user the owner of the database, or grant it the right",
            SqlState::UNDEFINED_SCHEMA => "; create the schema that search_path names",
            SqlState::DISK_FULL => "; make room on the server's disk",
            SqlState::DATA_CORRUPTED | SqlState::INDEX_CORRUPTED => return StoreErrorKind::Damaged.into(),
            _ => "",
        };
        let error = unavailable(format!("PostgreSQL: {} ({}){advice}", refusal.message(), code.code()));
        // These are a lost connection, a deadlock, a server that stops or starts, a stalled session and a full server.
        let is_passing = ["08", "40", "57P", "25P03", "53300"].iter().any(|class| code.code().starts_with(class));
        if is_passing { Fault::Passing(error) } else { Fault::Final(error) }
    }
}

impl From<PoolError> for Fault {
    fn from(error: PoolError) -> Fault {
        match error {
            PoolError::Backend(error) => error.into(),
            _ => Fault::Passing(unavailable("PostgreSQL: the server does not answer; check the URL's host and port")),
        }
    }
}

impl From<StoreError> for Fault {
    fn from(error: StoreError) -> Fault {
        Fault::Final(error)
    }
}

impl From<StoreErrorKind> for Fault {
    fn from(kind: StoreErrorKind) -> Fault {
        Fault::Final(kind.into())
    }
}

impl From<Fault> for StoreError {
    fn from(fault: Fault) -> StoreError {
        let (Fault::Passing(error) | Fault::Final(error)) = fault;
        error
    }
}
