//! Reading and writing the rows of records, entries, sources and leases.

use std::time::Duration;

use rusqlite::{Connection, OptionalExtension as _, Row, params};

use super::fault::Fault;
use super::{catalog, files, keys};
use crate::engine::key::{Key, Status};
use crate::engine::store::{Commit, EntryRow, OutboxRow, Page, Query, RecordRow, StoreErrorKind};

pub(super) const PAGE_RECORDS: usize = 100;

pub(super) fn record(connection: &Connection, key: &Key) -> Result<Option<RecordRow>, Fault> {
    let sql = "SELECT id, document, entries, status, body FROM records WHERE id = ? AND document = ?";
    connection.prepare_cached(sql)?.query_and_then([key.id(), key.document()], record_row)?.next().transpose()
}

/// `further` is SQL that adds to the conditions.
pub(super) fn list(connection: &Connection, query: &Query, cursor: Option<&str>, further: &str) -> Result<Page, Fault> {
    let prefix = query.id_prefix().unwrap_or_default();
    // A type's name is never empty and has no colon.
    let (document, id) = cursor.and_then(|cursor| cursor.split_once(':')).unwrap_or(("", prefix));
    // SQLite chooses the index of statuses, or that of types, only for a plain comparison.
    let conditions = match (query.status(), query.document()) {
        (Some(_), _) => "status = ?5 AND (?4 IS NULL OR document = ?4)",
        (None, Some(_)) => "?5 IS NULL AND document = ?4 AND id >= ?1",
        (None, None) => "?5 IS NULL",
    };
    // No UTF-8 text has the byte FF, so the ids with the prefix are those from it up to it and FF.
    let sql = format!(
        "SELECT id, document, entries, status, body FROM records
         WHERE (id, document) > (?1, ?2) AND id < ?3 || CAST(x'ff' AS TEXT)
           AND {conditions} {further}
         ORDER BY id, document"
    );
    page(connection, &sql, params![id, document, prefix, query.document(), query.status().map(Status::name)])
}

/// As [`page`], for records that are ordered by a number, which `sql` selects last and the cursor begins with.
pub(super) fn numbered_page(connection: &Connection, sql: &str, values: impl rusqlite::Params) -> Result<Page, Fault> {
    let mut select = connection.prepare_cached(sql)?;
    let numbered = |row: &Row<'_>| Ok::<_, Fault>((record_row(row)?, row.get::<_, i64>(5)?));
    let rows = select.query_and_then(values, numbered)?.take(PAGE_RECORDS).collect::<Result<Vec<_>, _>>()?;
    let last = rows.get(PAGE_RECORDS - 1);
    let next = last.map(|(row, number)| format!("{number}:{}:{}", row.key().document(), row.key().id()));
    Ok(Page::new(rows.into_iter().map(|(row, _)| row).collect(), next))
}

/// The number, the type and the id in the cursor of a [`numbered_page`].
pub(super) fn after_number(cursor: Option<&str>) -> Option<(i64, &str, &str)> {
    let (number, key) = cursor?.split_once(':')?;
    let (document, id) = key.split_once(':')?;
    Some((number.parse().ok()?, document, id))
}

/// The first page of the records that `sql` selects.
pub(super) fn page(connection: &Connection, sql: &str, values: impl rusqlite::Params) -> Result<Page, Fault> {
    let mut select = connection.prepare_cached(sql)?;
    let records = select.query_and_then(values, record_row)?.take(PAGE_RECORDS).collect::<Result<Vec<_>, _>>()?;
    let last = records.get(PAGE_RECORDS - 1).map(RecordRow::key);
    let next = last.map(|key| format!("{}:{}", key.document(), key.id()));
    Ok(Page::new(records, next))
}

pub(super) fn trail(connection: &Connection, key: &Key) -> Result<Vec<EntryRow>, Fault> {
    let sql = "SELECT number, summary, data FROM entries WHERE id = ? AND document = ? ORDER BY number";
    let entry = |row: &Row<'_>| Ok(EntryRow::new(count(row, 0)?, row.get::<_, String>(1)?, row.get(2)?));
    connection.prepare_cached(sql)?.query_and_then([key.id(), key.document()], entry)?.collect()
}

pub(super) fn source(connection: &Connection, key: &Key) -> Result<Option<String>, Fault> {
    let mut select = connection.prepare_cached("SELECT source FROM sources WHERE id = ? AND document = ?")?;
    Ok(select.query_row([key.id(), key.document()], |row| row.get(0)).optional()?)
}

/// Applies a commit within the caller's transaction.
pub(super) fn apply(connection: &Connection, commit: &Commit) -> Result<(), Fault> {
    let record = commit.record();
    let (id, document) = (record.key().id(), record.key().document());
    if let Some(holder) = commit.holder()
        && !end_lease(connection, record.key(), holder)?
    {
        return Err(StoreErrorKind::LeaseLost.into());
    }
    let mut select = connection.prepare_cached("SELECT entries FROM records WHERE id = ? AND document = ?")?;
    let stored = select.query_row([id, document], |row| count(row, 0)).optional()?;
    if stored.unwrap_or(0) != commit.expected() || keys::is_claimed_key_taken(connection, commit)? {
        return Err(StoreErrorKind::Conflict.into());
    }
    if commit.erases() {
        erase(connection, [id, document])?;
    }
    let sql = "INSERT INTO records (id, document, entries, status, body, stream, pending, pending_since)
               VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)
               ON CONFLICT DO UPDATE SET entries = ?3, status = ?4, body = ?5, key_definition = '',
                 stream = ?6, pending = ?7, pending_since = ?8";
    let (entries, status, outbox) = (record.entries().cast_signed(), record.status().name(), commit.outbox());
    let (stream, pending) = (outbox.map(OutboxRow::stream), outbox.map_or(0, OutboxRow::pending).cast_signed());
    let since = outbox.and_then(OutboxRow::since).map(|since| since.as_microsecond());
    execute(connection, sql, params![id, document, entries, status, record.body(), stream, pending, since])?;
    match commit.catalog() {
        Some(row) => catalog::update(connection, row)?,
        None => catalog::forget(connection, record.key())?,
    }
    for entry in commit.entries() {
        let values = params![id, document, entry.number().cast_signed(), entry.summary(), entry.data()];
        execute(connection, "INSERT INTO entries VALUES (?, ?, ?, ?, ?)", values)?;
    }
    if let Some(source) = commit.source() {
        execute(connection, "INSERT OR REPLACE INTO sources VALUES (?, ?, ?)", [id, document, source])?;
    }
    for file in commit.files() {
        files::add(connection, record.key(), file)?;
    }
    commit.index().map_or(Ok(()), |row| keys::index(connection, row))
}

fn erase(connection: &Connection, id_and_document: [&str; 2]) -> Result<(), Fault> {
    for sql in [
        "UPDATE entries SET data = NULL WHERE id = ?1 AND document = ?2",
        "UPDATE records SET current_key = NULL, held_key = NULL, held_since = NULL WHERE id = ?1 AND document = ?2",
        "DELETE FROM sources WHERE id = ?1 AND document = ?2",
        "DELETE FROM files WHERE hash IN (SELECT hash FROM record_files WHERE id = ?1 AND document = ?2)
           AND NOT EXISTS (SELECT 1 FROM record_files WHERE hash = files.hash AND (id, document) != (?1, ?2))",
        "DELETE FROM record_files WHERE id = ?1 AND document = ?2",
    ] {
        execute(connection, sql, id_and_document)?;
    }
    execute(connection, "INSERT INTO unscrubbed DEFAULT VALUES", [])?;
    Ok(())
}

/// Call it once the write lock is held, so that the wait for the lock does not use the lease up.
pub(super) fn claim(connection: &Connection, key: &Key, holder: &str, duration: Duration) -> Result<bool, Fault> {
    let now = jiff::Timestamp::now().as_millisecond();
    let expires = now.saturating_add(duration.as_millis().try_into().unwrap_or(i64::MAX));
    let sql = "INSERT INTO leases VALUES (?1, ?2, ?3, ?4)
               ON CONFLICT DO UPDATE SET holder = ?3, expires = ?4 WHERE holder = ?3 OR expires <= ?5";
    Ok(execute(connection, sql, params![key.id(), key.document(), holder, expires, now])? == 1)
}

pub(super) fn end_lease(connection: &Connection, key: &Key, holder: &str) -> Result<bool, Fault> {
    let sql = "DELETE FROM leases WHERE id = ? AND document = ? AND holder = ?";
    Ok(execute(connection, sql, [key.id(), key.document(), holder])? == 1)
}

pub(super) fn execute(connection: &Connection, sql: &str, values: impl rusqlite::Params) -> rusqlite::Result<usize> {
    connection.prepare_cached(sql)?.execute(values)
}

pub(super) fn count(row: &Row<'_>, column: usize) -> rusqlite::Result<u64> {
    row.get(column).map(i64::cast_unsigned)
}

fn record_row(row: &Row<'_>) -> Result<RecordRow, Fault> {
    let key = Key::new(row.get::<_, String>(1)?, row.get::<_, String>(0)?);
    let status = Status::from_name(&row.get::<_, String>(3)?).ok_or(StoreErrorKind::NewerFormat)?;
    Ok(RecordRow::new(key, count(row, 2)?, status, row.get::<_, String>(4)?))
}
