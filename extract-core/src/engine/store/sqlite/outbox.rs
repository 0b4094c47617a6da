//! The index of pending events, which is three columns of the table `records`.

use rusqlite::{Connection, OptionalExtension as _, params};

use super::fault::Fault;
use super::rows::{after_number, numbered_page};
use crate::engine::key::Key;
use crate::engine::store::Page;

pub(super) fn pending(connection: &Connection, cursor: Option<&str>) -> Result<Page, Fault> {
    let (since, document, id) = after_number(cursor).unwrap_or((i64::MIN, "", ""));
    let sql =
        "SELECT id, document, entries, status, body, pending_since FROM records INDEXED BY records_by_pending_since
               WHERE pending_since IS NOT NULL AND (pending_since, id, document) > (?, ?, ?)
               ORDER BY pending_since, id, document";
    numbered_page(connection, sql, params![since, id, document])
}

pub(super) fn owner(connection: &Connection, stream: &str) -> Result<Option<Key>, Fault> {
    let mut select = connection.prepare_cached("SELECT document, id FROM records WHERE stream = ?")?;
    Ok(select.query_row([stream], |row| Ok(Key::new(row.get::<_, String>(0)?, row.get::<_, String>(1)?))).optional()?)
}
