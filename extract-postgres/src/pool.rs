//! The connections of one store. Writes never take them all, so no read waits for a lock.

use std::time::Duration;

use deadpool_postgres::{Client, Manager, Runtime, Transaction};
use extract_core::engine::store::StoreError;
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio_postgres::{IsolationLevel, Row};

use crate::address::Address;
use crate::fault::{Fault, retrying, unavailable};
use crate::sql::{self, Values};
use crate::{format, tls};

const CONNECTIONS: usize = 10;
const WRITERS: usize = 6;

pub(crate) const READ_PATIENCE: Duration = Duration::from_secs(15);
/// It is longer, because a reply that is paid for is lost if its commit gives up.
pub(crate) const WRITE_PATIENCE: Duration = Duration::from_secs(60);

pub(crate) struct Pool {
    connections: deadpool_postgres::Pool,
    writers: Semaphore,
}

/// A connection, and the turn to write on it.
pub(crate) struct Writer<'a> {
    client: Client,
    _turn: SemaphorePermit<'a>,
}

impl Pool {
    pub(crate) fn new(address: Address) -> Result<Pool, StoreError> {
        let tls = tls::connector(&address)?;
        // The driver's limit is for one host, and ends before the handshake.
        let hosts = u32::try_from(address.config.get_hosts().len().max(1)).unwrap_or(u32::MAX);
        let limit = address.config.get_connect_timeout().map(|limit| limit.saturating_mul(hosts));
        let builder = deadpool_postgres::Pool::builder(Manager::new(address.config, tls));
        let connections = builder.max_size(CONNECTIONS).runtime(Runtime::Tokio1).create_timeout(limit).build();
        Ok(Pool { connections: connections.map_err(unavailable)?, writers: Semaphore::new(WRITERS) })
    }

    pub(crate) async fn client(&self) -> Result<Client, Fault> {
        Ok(self.connections.get().await?)
    }

    pub(crate) async fn writer(&self) -> Result<Writer<'_>, Fault> {
        let turn = self.writers.acquire().await.map_err(unavailable)?;
        Ok(Writer { client: self.client().await?, _turn: turn })
    }

    pub(crate) async fn read(&self, sql: &str, values: Values<'_>) -> Result<Vec<Row>, StoreError> {
        retrying(READ_PATIENCE, || async { sql::run(&self.client().await?, sql, values).await }).await
    }

    /// As [`read`](Self::read), by [`sql::run_planned`].
    pub(crate) async fn read_planned(&self, sql: &str, values: Values<'_>) -> Result<Vec<Row>, StoreError> {
        retrying(READ_PATIENCE, || async { sql::run_planned(&self.client().await?, sql, values).await }).await
    }

    /// Runs one statement that writes. It must be harmless to run it twice, because its answer can be lost.
    pub(crate) async fn write(&self, sql: &str, values: Values<'_>) -> Result<Vec<Row>, StoreError> {
        let attempt = || async {
            let mut writer = self.writer().await?;
            let transaction = writer.begin().await?;
            let rows = sql::run(&transaction, sql, values).await?;
            transaction.commit().await?;
            Ok(rows)
        };
        retrying(WRITE_PATIENCE, attempt).await
    }
}

impl Writer<'_> {
    /// Begins a write, unless a newer release has migrated the store since it was opened.
    pub(crate) async fn begin(&mut self) -> Result<Transaction<'_>, Fault> {
        let transaction = self.begin_in_any_format().await?;
        if let Err(fault) = format::stored(&transaction).await {
            roll_back(transaction).await;
            return Err(fault);
        }
        Ok(transaction)
    }

    pub(crate) async fn begin_in_any_format(&mut self) -> Result<Transaction<'_>, Fault> {
        // A statement that follows a lock must see what the lock's last holder wrote, whatever the server's default is.
        let builder = self.client.build_transaction().isolation_level(IsolationLevel::ReadCommitted);
        let transaction = builder.start().await?;
        // A process that is frozen or cut off loses its locks before those who wait for them give up.
        let limits = "SET LOCAL idle_in_transaction_session_timeout = '60s'; SET LOCAL lock_timeout = '90s'";
        transaction.batch_execute(limits).await?;
        Ok(transaction)
    }
}

/// Frees a refused write's locks now. Dropping it would free them only when the caller next yields to the runtime.
pub(crate) async fn roll_back(transaction: Transaction<'_>) {
    // If this fails, the connection is gone, and so is the transaction.
    drop(transaction.rollback().await);
}

/// The classes of advisory locks. They begin with "XTR", to keep apart from those of other programs in the database.
pub(crate) mod lock {
    pub(crate) const FORMAT: i32 = 0x5854_5200;
    pub(crate) const KEY: i32 = 0x5854_5201;
    pub(crate) const FILE: i32 = 0x5854_5202;
}
