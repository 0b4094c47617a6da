//! The index of duplicate keys, which is four columns of the table `records`.

use rusqlite::{Connection, Row, params};

use super::fault::Fault;
use super::rows::{count, execute, page};
use crate::engine::key::Key;
use crate::engine::store::{Commit, IndexRow, Page, StoreErrorKind};

pub(super) fn unindexed(connection: &Connection, document: &str, definition: &str) -> Result<Page, Fault> {
    // SQLite can search its index for two ranges, and would scan it for `!=`.
    let sql = "SELECT id, document, entries, status, body FROM records WHERE document = ?1 AND key_definition < ?2
               UNION ALL
               SELECT id, document, entries, status, body FROM records WHERE document = ?1 AND key_definition > ?2";
    page(connection, sql, [document, definition])
}

pub(super) fn index(connection: &Connection, row: &IndexRow) -> Result<(), Fault> {
    let sql = "UPDATE records SET key_definition = ?, current_key = ?, held_key = ?, held_since = ?
               WHERE id = ? AND document = ? AND entries = ?";
    let (held, since) = row.held().map(|(hash, since)| (hash, since.to_string())).unzip();
    let (key, entries) = (row.key(), row.entries().cast_signed());
    execute(connection, sql, params![row.definition(), row.current(), held, since, key.id(), key.document(), entries])?;
    Ok(())
}

pub(super) fn twins(connection: &Connection, document: &str, hash: &str) -> Result<Vec<IndexRow>, Fault> {
    // The `+` keeps SQLite from choosing the index of all of the type's records.
    let sql = "SELECT id, entries, key_definition, current_key, held_key, held_since FROM records
               WHERE +document = ?1 AND (current_key = ?2 OR held_key = ?2)";
    let twin = |row: &Row<'_>| {
        let since = row.get::<_, Option<String>>(5)?.map(|since| since.parse()).transpose();
        let held = row.get::<_, Option<String>>(4)?.zip(since.map_err(|_| StoreErrorKind::Damaged)?);
        let key = Key::new(document, row.get::<_, String>(0)?);
        Ok(IndexRow::new(key, count(row, 1)?, row.get::<_, String>(2)?, row.get(3)?, held))
    };
    connection.prepare_cached(sql)?.query_and_then([document, hash], twin)?.collect()
}

pub(super) fn is_claimed_key_taken(connection: &Connection, commit: &Commit) -> Result<bool, Fault> {
    let (Some(hash), key) = (commit.claimed_key(), commit.record().key()) else { return Ok(false) };
    let sql = "SELECT 1 FROM records WHERE held_key = ? AND +document = ? AND id != ?";
    Ok(connection.prepare_cached(sql)?.exists([hash, key.document(), key.id()])?)
}
