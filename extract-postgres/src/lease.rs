//! Leases. They go by the server's clock, so the workers' clocks need not agree.

use std::time::Duration;

use deadpool_postgres::Transaction;
use extract_core::engine::store::{Key, StoreError};

use crate::fault::Fault;
use crate::pool::Pool;
use crate::sql::run;

/// A hundred years. PostgreSQL's times end, and a `Duration` can reach past that.
const LONGEST: Duration = Duration::from_secs(100 * 365 * 24 * 3600);

const END: &str = "DELETE FROM extract_leases WHERE id = $1 AND document = $2 AND holder = $3 RETURNING 1";

pub(crate) async fn claim(pool: &Pool, key: &Key, holder: &str, duration: Duration) -> Result<bool, StoreError> {
    let sql = "INSERT INTO extract_leases AS lease VALUES ($1, $2, $3, clock_timestamp() + make_interval(secs => $4))
               ON CONFLICT (id, document) DO UPDATE SET holder = $3, expires = clock_timestamp() + make_interval(secs => $4)
               WHERE lease.holder = $3 OR lease.expires <= clock_timestamp() RETURNING 1";
    let (id, document, seconds) = (key.id().as_bytes(), key.document().as_bytes(), duration.min(LONGEST).as_secs_f64());
    Ok(!pool.write(sql, &[&id, &document, &holder.as_bytes(), &seconds]).await?.is_empty())
}

pub(crate) async fn release(pool: &Pool, key: &Key, holder: &str) -> Result<(), StoreError> {
    pool.write(END, &[&key.id().as_bytes(), &key.document().as_bytes(), &holder.as_bytes()]).await.map(drop)
}

/// Ends the lease within a commit, and says whether it was `holder`'s.
pub(crate) async fn end(transaction: &Transaction<'_>, key: &Key, holder: &str) -> Result<bool, Fault> {
    let ended = run(transaction, END, &[&key.id().as_bytes(), &key.document().as_bytes(), &holder.as_bytes()]).await?;
    Ok(!ended.is_empty())
}
