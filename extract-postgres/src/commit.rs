//! One write, in one transaction.
//!
//! Every commit takes its locks in one order, so that no two wait for each other: the lease, the claimed key, the
//! record, its files, and the totals.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use deadpool_postgres::Transaction;
use extract_core::engine::StoredFile;
use extract_core::engine::store::{CatalogRow, Commit, EntryRow, IndexRow, OutboxRow, StoreError, StoreErrorKind};

use crate::fault::{Fault, retrying, unavailable};
use crate::pool::{Pool, WRITE_PATIENCE, lock, roll_back};
use crate::sql::{Values, column, run};
use crate::{keys, lease, search};

pub(crate) async fn apply(pool: &Pool, commit: &Commit) -> Result<(), StoreError> {
    let was_sent = AtomicBool::new(false);
    let attempt = || async {
        let mut writer = pool.writer().await?;
        let transaction = writer.begin().await?;
        let record = match admit(&transaction, commit).await? {
            Ok(record) => record,
            Err(refusal) => {
                // A commit whose answer was lost is sent again, and then meets its own first sending.
                let is_own = was_sent.load(Relaxed) && is_applied(&transaction, commit).await?;
                roll_back(transaction).await;
                return if is_own { Ok(()) } else { Err(refusal.into()) };
            }
        };
        write_parts(&transaction, record, commit).await?;
        was_sent.store(true, Relaxed);
        Ok(transaction.commit().await?)
    };
    retrying(WRITE_PATIENCE, attempt).await.map_err(|error| match error.kind() {
        StoreErrorKind::Unavailable if was_sent.load(Relaxed) => {
            unavailable(format!("{error}. The write was applied whole or not at all: read the record to see which"))
        }
        _ => error,
    })
}

/// Writes the record's own row and gives its number, or else says why the commit is refused.
async fn admit(transaction: &Transaction<'_>, commit: &Commit) -> Result<Result<i64, StoreErrorKind>, Fault> {
    if let Some(holder) = commit.holder()
        && !lease::end(transaction, commit.record().key(), holder).await?
    {
        return Ok(Err(StoreErrorKind::LeaseLost));
    }
    if keys::is_claimed_key_taken(transaction, commit).await? {
        return Ok(Err(StoreErrorKind::Conflict));
    }
    Ok(write_record(transaction, commit).await?.ok_or(StoreErrorKind::Conflict))
}

/// Gives the record's number, unless the commit is stale.
async fn write_record(transaction: &Transaction<'_>, commit: &Commit) -> Result<Option<i64>, Fault> {
    const INSERT: &str = "
        INSERT INTO extract_records (id, document, entries, status, body, key_definition, current_key, held_key,
            held_since, stream, pending, pending_since, flagged, cataloged)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, coalesce($13, false), coalesce($14, false))
        ON CONFLICT DO NOTHING RETURNING record";
    const UPDATE: &str = "
        UPDATE extract_records SET entries = $3, status = $4, body = $5, key_definition = $6,
            current_key = CASE WHEN $16 THEN current_key ELSE $7 END,
            held_key = CASE WHEN $16 THEN held_key ELSE $8 END,
            held_since = CASE WHEN $16 THEN held_since ELSE $9 END,
            stream = $10, pending = $11, pending_since = $12,
            flagged = coalesce($13, flagged), cataloged = coalesce($14, cataloged)
        WHERE id = $1 AND document = $2 AND entries = $15 RETURNING record";

    let (record, index, outbox) = (commit.record(), commit.index(), commit.outbox());
    let (held, held_since) = index.and_then(IndexRow::held).map(|(hash, since)| (hash, since.to_string())).unzip();
    // A row without words leaves the record as cataloged as it was.
    let is_cataloged = commit.catalog().map_or(Some(false), |row| row.words().map(|_| true));
    let values: Values<'_> = &[
        &record.key().id().as_bytes(),
        &record.key().document().as_bytes(),
        &record.entries().cast_signed(),
        &record.status().name(),
        &record.body().as_bytes(),
        &index.map_or("", IndexRow::definition),
        &index.and_then(IndexRow::current),
        &held,
        &held_since,
        &outbox.map(OutboxRow::stream),
        &outbox.map_or(0, OutboxRow::pending).cast_signed(),
        &outbox.and_then(OutboxRow::since).map(|since| since.as_microsecond()),
        &commit.catalog().map(CatalogRow::is_flagged),
        &is_cataloged,
    ];
    let (expected, keeps_keys) = (commit.expected().cast_signed(), index.is_none() && !commit.erases());
    let rows = match expected {
        0 => run(transaction, INSERT, values).await?,
        _ => run(transaction, UPDATE, &[values, &[&expected, &keeps_keys]].concat()).await?,
    };
    Ok(rows.first().map(|row| column(row, "record")).transpose()?)
}

/// Whether the trail has the commit's last entry. A summary says who acted and when, so it tells one commit from another.
async fn is_applied(transaction: &Transaction<'_>, commit: &Commit) -> Result<bool, Fault> {
    let (Some(entry), key) = (commit.entries().last(), commit.record().key()) else { return Ok(false) };
    let sql = "SELECT FROM extract_entries JOIN extract_records USING (record)
               WHERE id = $1 AND document = $2 AND number = $3 AND summary = $4";
    let (id, document) = (key.id().as_bytes(), key.document().as_bytes());
    let found =
        run(transaction, sql, &[&id, &document, &entry.number().cast_signed(), &entry.summary().as_bytes()]).await?;
    Ok(!found.is_empty())
}

/// Writes what a record has in other tables.
async fn write_parts(transaction: &Transaction<'_>, record: i64, commit: &Commit) -> Result<(), Fault> {
    if commit.erases() {
        run(transaction, "UPDATE extract_entries SET data = NULL WHERE record = $1 AND data IS NOT NULL", &[&record])
            .await?;
        run(transaction, "DELETE FROM extract_sources WHERE record = $1", &[&record]).await?;
    }
    let entries = commit.entries().iter();
    let numbers = Vec::from_iter(entries.clone().map(|entry| entry.number().cast_signed()));
    let summaries = Vec::from_iter(entries.clone().map(EntryRow::summary).map(str::as_bytes));
    let data = Vec::from_iter(entries.map(|entry| entry.data().map(str::as_bytes)));
    let sql = "INSERT INTO extract_entries SELECT $1, * FROM unnest($2::bigint[], $3::bytea[], $4::bytea[])";
    run(transaction, sql, &[&record, &numbers, &summaries, &data]).await?;
    if let Some(source) = commit.source() {
        let sql = "INSERT INTO extract_sources VALUES ($1, $2) ON CONFLICT (record) DO UPDATE SET source = $2";
        run(transaction, sql, &[&record, &source.as_bytes()]).await?;
    }
    match commit.catalog().map(CatalogRow::words) {
        Some(Some(words)) => search::index(transaction, record, words).await?,
        Some(None) => {}
        None => search::forget(transaction, record).await?,
    }
    write_files(transaction, record, commit).await
}

async fn write_files(transaction: &Transaction<'_>, record: i64, commit: &Commit) -> Result<(), Fault> {
    if commit.files().is_empty() && !commit.erases() {
        return Ok(());
    }
    let mut dropped = Vec::<String>::new();
    if commit.erases() {
        for row in
            run(transaction, "DELETE FROM extract_record_files WHERE record = $1 RETURNING hash", &[&record]).await?
        {
            dropped.push(column(&row, "hash")?);
        }
    }
    let gained = Vec::from_iter(commit.files().iter().map(StoredFile::hash));
    // Without the locks, an erasure could remove a file that another record is just being given. Files share 64 of them,
    // because the server has room for only so many.
    let sql = "SELECT pg_advisory_xact_lock($1, number)
               FROM (SELECT DISTINCT hashtext(unnest($2::text[] || $3::text[])) & 63 AS number ORDER BY 1) AS locks";
    run(transaction, sql, &[&lock::FILE, &dropped, &gained]).await?;
    for file in commit.files() {
        if run(transaction, "SELECT FROM extract_files WHERE hash = $1", &[&file.hash()]).await?.is_empty() {
            run(transaction, "INSERT INTO extract_files VALUES ($1, $2)", &[&file.hash(), &file.bytes()]).await?;
        }
    }
    let sql = "INSERT INTO extract_record_files SELECT $1, unnest($2::text[]) ON CONFLICT DO NOTHING";
    run(transaction, sql, &[&record, &gained]).await?;
    for hash in &dropped {
        let sql = "DELETE FROM extract_files WHERE hash = $1 AND NOT EXISTS (SELECT FROM extract_record_files WHERE hash = $1)";
        run(transaction, sql, &[hash]).await?;
    }
    Ok(())
}
