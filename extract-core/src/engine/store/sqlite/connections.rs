//! The connections of one store: one that writes, and a few that read, so that no read waits for a write.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use rusqlite::Connection;
use tokio::sync::Semaphore;

use super::fault::Fault;
use super::open::{self, Opened};
use crate::engine::store::{StoreError, StoreErrorKind};

/// How many reads run at once.
const READERS: usize = 4;

pub(super) struct Connections {
    /// There are none for a store that is in memory or read-only. They close before the writer, which removes the log.
    readers: Option<Arc<Readers>>,
    /// Writes wait here as tasks, so that a long one leaves the threads for blocking work to the reads.
    writer: Arc<tokio::sync::Mutex<Opened>>,
    /// Erasures that arrive during a scrub wait here, and then share the next one.
    pub(super) scrubbing: tokio::sync::Mutex<()>,
    pub(super) is_read_only: bool,
    pub(super) is_current: bool,
}

struct Readers {
    path: PathBuf,
    idle: Mutex<Vec<Connection>>,
    turns: Arc<Semaphore>,
}

impl Connections {
    pub(super) fn new(opened: Opened) -> Connections {
        let readers =
            |path| Arc::new(Readers { path, idle: Mutex::default(), turns: Arc::new(Semaphore::new(READERS)) });
        Connections {
            readers: opened.shared_path.clone().map(readers),
            is_read_only: opened.is_read_only,
            is_current: opened.is_current,
            writer: Arc::new(tokio::sync::Mutex::new(opened)),
            scrubbing: tokio::sync::Mutex::default(),
        }
    }

    /// Runs `work` on the connection that writes, when its turn has come.
    pub(super) async fn with_writer<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Opened) -> Result<T, Fault> + Send + 'static,
    ) -> Result<T, StoreError> {
        let mut opened = Arc::clone(&self.writer).lock_owned().await;
        blocking(move || work(&mut opened)).await
    }

    pub(super) async fn with_reader<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection) -> Result<T, Fault> + Send + 'static,
    ) -> Result<T, StoreError> {
        let Some(readers) = self.readers.clone() else {
            return self.with_writer(|opened| work(&opened.connection)).await;
        };
        let turn = Arc::clone(&readers.turns).acquire_owned().await.map_err(|_| StoreErrorKind::Unavailable)?;
        blocking(move || {
            let idle = || readers.idle.lock().unwrap_or_else(PoisonError::into_inner);
            let unused = idle().pop();
            let connection = unused.map_or_else(|| open::reader(&readers.path), Ok)?;
            let outcome = work(&connection);
            idle().push(connection);
            drop(turn);
            outcome
        })
        .await
    }
}

async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Fault> + Send + 'static,
) -> Result<T, StoreError> {
    Ok(tokio::task::spawn_blocking(work).await.map_err(|_| StoreErrorKind::Unavailable)??)
}
