//! Records, trails, sources and files from their rows, and records a page at a time.

use extract_core::engine::Status;
use extract_core::engine::store::{EntryRow, Key, Page, Query, RecordRow, StoreError, StoreErrorKind};
use tokio_postgres::Row;

use crate::pool::Pool;
use crate::sql::{column, count, optional_text, text};

pub(crate) const PAGE_RECORDS: usize = 100;
/// What [`record_row`] reads.
pub(crate) const RECORD: &str = "id, document, entries, status, body";

pub(crate) async fn record(pool: &Pool, key: &Key) -> Result<Option<RecordRow>, StoreError> {
    let sql = format!("SELECT {RECORD} FROM extract_records WHERE id = $1 AND document = $2");
    of_record(pool, &sql, key).await?.first().map(record_row).transpose()
}

pub(crate) async fn trail(pool: &Pool, key: &Key) -> Result<Vec<EntryRow>, StoreError> {
    let sql = "SELECT number, summary, data FROM extract_entries
               WHERE record = (SELECT record FROM extract_records WHERE id = $1 AND document = $2) ORDER BY number";
    let entry = |row| Ok(EntryRow::new(count(row, "number")?, text(row, "summary")?, optional_text(row, "data")?));
    let rows = of_record(pool, sql, key).await?;
    rows.iter().map(entry).collect()
}

pub(crate) async fn source(pool: &Pool, key: &Key) -> Result<Option<String>, StoreError> {
    let sql = "SELECT source FROM extract_sources
               WHERE record = (SELECT record FROM extract_records WHERE id = $1 AND document = $2)";
    of_record(pool, sql, key).await?.first().map(|row| text(row, "source")).transpose()
}

pub(crate) async fn file(pool: &Pool, key: &Key, hash: &str) -> Result<Option<Vec<u8>>, StoreError> {
    let sql = "SELECT bytes FROM extract_record_files JOIN extract_files USING (hash)
               WHERE record = (SELECT record FROM extract_records WHERE id = $1 AND document = $2) AND hash = $3";
    let rows = pool.read(sql, &[&key.id().as_bytes(), &key.document().as_bytes(), &hash]).await?;
    rows.first().map(|row| column(row, "bytes")).transpose()
}

async fn of_record(pool: &Pool, sql: &str, key: &Key) -> Result<Vec<Row>, StoreError> {
    pool.read(sql, &[&key.id().as_bytes(), &key.document().as_bytes()]).await
}

/// `further` is SQL that adds to the conditions.
pub(crate) async fn list(pool: &Pool, query: &Query, cursor: Option<&str>, further: &str) -> Result<Page, StoreError> {
    let prefix = query.id_prefix().unwrap_or_default();
    let (document, id) = cursor.and_then(split_key).unwrap_or(("", prefix));
    // No UTF-8 text has the byte FF, so the ids with the prefix are those from it up to it and FF.
    let sql = format!(
        r"SELECT {RECORD} FROM extract_records
          WHERE (id, document) > ($1, $2) AND ($3::bytea = '' OR id >= $3 AND id < $3 || '\xff'::bytea)
            AND ($4::bytea IS NULL OR document = $4) AND ($5::text IS NULL OR status = $5) {further}
          ORDER BY id, document LIMIT {PAGE_RECORDS}"
    );
    let (of_type, status) = (query.document().map(str::as_bytes), query.status().map(Status::name));
    page(
        &pool
            .read_planned(&sql, &[&id.as_bytes(), &document.as_bytes(), &prefix.as_bytes(), &of_type, &status])
            .await?,
    )
}

/// The page of these rows. Its cursor is the last one's key.
pub(crate) fn page(rows: &[Row]) -> Result<Page, StoreError> {
    page_with_cursor(rows, joined_key)
}

pub(crate) fn page_with_cursor(
    rows: &[Row],
    cursor: impl FnOnce(&Row) -> Result<String, StoreError>,
) -> Result<Page, StoreError> {
    let next = rows.last().filter(|_| rows.len() >= PAGE_RECORDS).map(cursor).transpose()?;
    Ok(Page::new(rows.iter().map(record_row).collect::<Result<_, _>>()?, next))
}

/// A row's type and id, for a cursor.
pub(crate) fn joined_key(row: &Row) -> Result<String, StoreError> {
    Ok(format!("{}:{}", text(row, "document")?, text(row, "id")?))
}

/// The type and the id in a [`joined_key`]. A type's name is never empty and has no colon.
pub(crate) fn split_key(joined: &str) -> Option<(&str, &str)> {
    joined.split_once(':')
}

pub(crate) fn key(row: &Row) -> Result<Key, StoreError> {
    Ok(Key::new(text(row, "document")?, text(row, "id")?))
}

pub(crate) fn status(row: &Row) -> Result<Status, StoreError> {
    Ok(Status::from_name(column(row, "status")?).ok_or(StoreErrorKind::NewerFormat)?)
}

fn record_row(row: &Row) -> Result<RecordRow, StoreError> {
    Ok(RecordRow::new(key(row)?, count(row, "entries")?, status(row)?, text(row, "body")?))
}
