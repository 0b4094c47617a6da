//! Removing the bytes of erased records from the file and its log.

use std::time::{Duration, Instant};

use rusqlite::Connection;

use super::PATIENCE;
use super::connections::Connections;
use super::fault::Fault;
use super::open::Durability;
use crate::engine::store::StoreError;

/// How long one attempt to empty the log holds up the writes, while it waits for readers.
const WAIT_FOR_READERS: Duration = Duration::from_millis(250);

/// Rewrites the file and empties the log, if an erasure since the last whole scrub calls for it. Reads go on throughout,
/// and the writes that wait have their turn between the steps.
pub(super) async fn run(connections: &Connections) -> Result<(), StoreError> {
    let _alone = connections.scrubbing.lock().await;
    let last_erasure = |connection: &Connection| {
        Ok(connection.query_row("SELECT max(number) FROM unscrubbed", [], |row| row.get::<_, Option<i64>>(0))?)
    };
    let Some(last) = step(connections, last_erasure).await? else { return Ok(()) };
    // A deleted word stays in the index until its segment is merged, and `secure_delete` misses the copies that a row
    // leaves in a page when it moves to another.
    for sql in ["INSERT INTO words (words) VALUES ('optimize')", "VACUUM"] {
        step(connections, move |connection| Ok(connection.execute_batch(sql)?)).await?;
    }
    let started = Instant::now();
    while !step(connections, empty_log).await? {
        if started.elapsed() > PATIENCE {
            return Err(Fault::unavailable("another process is still reading the store").into());
        }
    }
    let forget =
        move |connection: &Connection| Ok(connection.execute("DELETE FROM unscrubbed WHERE number <= ?", [last])?);
    step(connections, forget).await.map(drop)
}

async fn step<T: Send + 'static>(
    connections: &Connections,
    work: impl FnOnce(&Connection) -> Result<T, Fault> + Send + 'static,
) -> Result<T, StoreError> {
    connections
        .with_writer(|opened| opened.prepare_write(Durability::PowerCut).and_then(|()| work(&opened.connection)))
        .await
}

/// Whether the log could be emptied.
fn empty_log(connection: &Connection) -> Result<bool, Fault> {
    connection.busy_timeout(WAIT_FOR_READERS)?;
    let is_busy = connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get::<_, bool>(0));
    connection.busy_timeout(PATIENCE)?;
    if is_busy? {
        // Another process's checkpoint makes this one give up at once.
        std::thread::sleep(Duration::from_millis(20));
        return Ok(false);
    }
    Ok(true)
}
