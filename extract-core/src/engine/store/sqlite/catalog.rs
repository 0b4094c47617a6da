//! The catalog: the column `flagged` of the table `records`, the running totals, and the full-text index `words`.

use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension as _, params};

use super::fault::Fault;
use super::rows::{self, after_number, count, execute, numbered_page, page};
use crate::engine::key::{Key, Status};
use crate::engine::store::{CatalogRow, Counts, Page, Query, StoreErrorKind};

/// Up to this many records are worth listing before a search among them.
const FEW: u64 = 2000;

pub(super) fn select(connection: &Connection, query: &Query, cursor: Option<&str>) -> Result<Page, Fault> {
    if query.words().is_empty() {
        return rows::list(connection, query, cursor, if query.is_flagged() { "AND flagged" } else { "" });
    }
    // A word has only letters and digits, so it cannot end its quotes.
    let words = Vec::from_iter(query.words().iter().map(|word| format!("\"{word}\""))).join(" ");
    let before = after_number(cursor).map_or(i64::MAX, |(number, ..)| number);
    let candidates = candidates(connection, query)?;
    // The index gives its rows in this order, so the search ends with the page, however many records match.
    let sql = format!("SELECT id, document, entries, status, body, words.rowid FROM words CROSS JOIN records ON words_row = words.rowid
               WHERE words MATCH ?1 AND words.rowid < ?2 {candidates} AND +id >= ?3 AND +id < ?3 || CAST(x'ff' AS TEXT)
                 AND (?4 IS NULL OR document = ?4) AND (?5 IS NULL OR status = ?5) AND (NOT ?6 OR flagged)
               ORDER BY words.rowid DESC");
    let (prefix, status) = (query.id_prefix().unwrap_or_default(), query.status().map(Status::name));
    numbered_page(connection, &sql, params![words, before, prefix, query.document(), status, query.is_flagged()])
}

/// SQL that keeps a search among the records that meet its other conditions, if those are few. Without it, a common word
/// in a short queue would have every record of a large archive read.
fn candidates(connection: &Connection, query: &Query) -> Result<String, Fault> {
    let conditions = match (query.status(), query.document()) {
        _ if query.is_flagged() => "status = ?5 AND flagged AND (?4 IS NULL OR document = ?4)",
        (Some(_), _) => "status = ?5 AND (?4 IS NULL OR document = ?4)",
        (None, Some(_)) => "document = ?4",
        (None, None) => return Ok(String::new()),
    };
    let sql = "SELECT coalesce(sum(iif(?3, flagged, records)), 0) FROM counts
               WHERE (?1 IS NULL OR document = ?1) AND (?2 IS NULL OR status = ?2)";
    let values = params![query.document(), query.status().map(Status::name), query.is_flagged()];
    if connection.prepare_cached(sql)?.query_row(values, |row| count(row, 0))? > FEW {
        return Ok(String::new());
    }
    Ok(format!(
        "AND words.rowid >= (SELECT coalesce(min(+words_row), ?2) FROM records WHERE {conditions})
         AND +words.rowid IN (SELECT +words_row FROM records WHERE {conditions})"
    ))
}

pub(super) fn counts(connection: &Connection, document: Option<&str>) -> Result<Counts, Fault> {
    let mut counts = Counts::new();
    let sql = "SELECT status, records, flagged, pending,
                 (SELECT pending_since FROM records INDEXED BY records_by_pending_since
                  WHERE pending_since IS NOT NULL AND (?1 IS NULL OR document = ?1) ORDER BY pending_since LIMIT 1)
               FROM counts WHERE ?1 IS NULL OR document = ?1";
    let mut select = connection.prepare_cached(sql)?;
    let mut totals = select.query([document])?;
    while let Some(row) = totals.next()? {
        let status = Status::from_name(&row.get::<_, String>(0)?).ok_or(StoreErrorKind::NewerFormat)?;
        let since = row.get::<_, Option<i64>>(4)?.map(Timestamp::from_microsecond).transpose();
        counts = counts
            .with_records(status, count(row, 1)?)
            .with_flagged(if status == Status::Extracted { count(row, 2)? } else { 0 })
            .with_pending_events(count(row, 3)?, since.map_err(|_| StoreErrorKind::Damaged)?);
    }
    Ok(counts)
}

pub(super) fn uncataloged(connection: &Connection, document: Option<&str>) -> Result<Page, Fault> {
    let sql = "SELECT id, document, entries, status, body FROM records INDEXED BY records_by_words_row
               WHERE words_row IS NULL AND (?1 IS NULL OR document = ?1)";
    page(connection, sql, [document])
}

pub(super) fn update(connection: &Connection, row: &CatalogRow) -> Result<(), Fault> {
    let (id, document) = (row.key().id(), row.key().document());
    let sql = "SELECT words_row, flagged FROM records WHERE id = ? AND document = ? AND entries = ?";
    let values = params![id, document, row.entries().cast_signed()];
    let stored = connection.prepare_cached(sql)?.query_row(values, |row| Ok((row.get(0)?, row.get(1)?))).optional()?;
    let Some(stored): Option<(Option<i64>, bool)> = stored else { return Ok(()) };
    let mut words_row = stored.0;
    if let Some(words) = row.words() {
        execute(
            connection,
            "INSERT OR REPLACE INTO words (rowid, text) VALUES (?, ?)",
            params![words_row, words.join(" ")],
        )?;
        words_row = words_row.or(Some(connection.last_insert_rowid()));
    }
    if (words_row, row.is_flagged()) != stored {
        let sql = "UPDATE records SET words_row = ?, flagged = ? WHERE id = ? AND document = ?";
        execute(connection, sql, params![words_row, row.is_flagged(), id, document])?;
    }
    Ok(())
}

/// Drops a record's words, after which it is uncataloged.
pub(super) fn forget(connection: &Connection, key: &Key) -> Result<(), Fault> {
    for sql in [
        "DELETE FROM words WHERE rowid = (SELECT words_row FROM records WHERE id = ? AND document = ?)",
        "UPDATE records SET words_row = NULL WHERE id = ? AND document = ? AND words_row IS NOT NULL",
    ] {
        execute(connection, sql, [key.id(), key.document()])?;
    }
    Ok(())
}
