//! The index of duplicate keys, which is four columns of the records.
//!
//! `document || ''` keeps the planner from choosing the index of all of a type's records.

use deadpool_postgres::Transaction;
use extract_core::engine::store::{Commit, IndexRow, KeyIndex, Page, StoreError, StoreErrorKind, StoreFuture};
use tokio_postgres::Row;

use crate::Postgres;
use crate::fault::{Fault, retrying};
use crate::pool::{Pool, WRITE_PATIENCE, lock};
use crate::read::{self, PAGE_RECORDS, RECORD};
use crate::sql::{column, count, run};

impl KeyIndex for Postgres {
    fn unindexed<'a>(&'a self, document: &'a str, definition: &'a str) -> StoreFuture<'a, Page> {
        // An index can be searched for two ranges, and would be scanned for `<>`.
        let range = |operator| {
            format!(
                "(SELECT {RECORD} FROM extract_records WHERE document = $1 AND key_definition {operator} $2
                  ORDER BY key_definition LIMIT {PAGE_RECORDS})"
            )
        };
        let sql = format!("{} UNION ALL {}", range('<'), range('>'));
        Box::pin(async move { read::page(&self.0.read(&sql, &[&document.as_bytes(), &definition]).await?) })
    }

    fn index(&self, mut rows: Vec<IndexRow>) -> StoreFuture<'_, ()> {
        // Two processes that index at once must lock the records in the same order.
        rows.sort_by(|a, b| a.key().cmp(b.key()));
        Box::pin(async move { retrying(WRITE_PATIENCE, || index(&self.0, &rows)).await })
    }

    fn twins<'a>(&'a self, document: &'a str, hash: &'a str) -> StoreFuture<'a, Vec<IndexRow>> {
        let sql = "SELECT id, document, entries, key_definition, current_key, held_key, held_since FROM extract_records
                   WHERE document || '' = $1 AND (current_key = $2 OR held_key = $2)";
        Box::pin(async move { self.0.read(sql, &[&document.as_bytes(), &hash]).await?.iter().map(index_row).collect() })
    }
}

async fn index(pool: &Pool, rows: &[IndexRow]) -> Result<(), Fault> {
    let sql = "UPDATE extract_records SET key_definition = $4, current_key = $5, held_key = $6, held_since = $7
               WHERE id = $1 AND document = $2 AND entries = $3";
    let mut writer = pool.writer().await?;
    let transaction = writer.begin().await?;
    for row in rows {
        let (id, document) = (row.key().id().as_bytes(), row.key().document().as_bytes());
        let (held, since) = row.held().map(|(hash, since)| (hash, since.to_string())).unzip();
        let entries = row.entries().cast_signed();
        run(&transaction, sql, &[&id, &document, &entries, &row.definition(), &row.current(), &held, &since]).await?;
    }
    Ok(transaction.commit().await?)
}

fn index_row(row: &Row) -> Result<IndexRow, StoreError> {
    let since = column::<Option<&str>>(row, "held_since")?.map(str::parse).transpose();
    let held = column::<Option<String>>(row, "held_key")?.zip(since.map_err(|_| StoreErrorKind::Damaged)?);
    let definition: String = column(row, "key_definition")?;
    Ok(IndexRow::new(read::key(row)?, count(row, "entries")?, definition, column(row, "current_key")?, held))
}

/// Waits for any other commit that claims the same key, and keeps later ones waiting until the transaction ends.
pub(crate) async fn is_claimed_key_taken(transaction: &Transaction<'_>, commit: &Commit) -> Result<bool, Fault> {
    let (Some(hash), key) = (commit.claimed_key(), commit.record().key()) else { return Ok(false) };
    run(transaction, "SELECT pg_advisory_xact_lock($1, hashtext($2))", &[&lock::KEY, &hash]).await?;
    let sql = "SELECT FROM extract_records WHERE held_key = $1 AND document || '' = $2 AND id <> $3";
    Ok(!run(transaction, sql, &[&hash, &key.document().as_bytes(), &key.id().as_bytes()]).await?.is_empty())
}
