//! The files of records. Each is kept once, however many records have it.

use rusqlite::{Connection, OptionalExtension as _, params};

use super::fault::Fault;
use super::rows::execute;
use crate::engine::deflate::{deflate, inflate};
use crate::engine::key::Key;
use crate::engine::store::StoreErrorKind;
use crate::engine::stored_file::StoredFile;

pub(super) fn get(connection: &Connection, key: &Key, hash: &str) -> Result<Option<Vec<u8>>, Fault> {
    let sql = "SELECT deflated, bytes FROM record_files JOIN files USING (hash)
               WHERE id = ? AND document = ? AND hash = ?";
    let mut select = connection.prepare_cached(sql)?;
    let stored = select.query_row([key.id(), key.document(), hash], |row| <(bool, Vec<u8>)>::try_from(row));
    Ok(match stored.optional()? {
        Some((true, deflated)) => Some(inflate(&deflated).map_err(|_| StoreErrorKind::Damaged)?),
        stored => stored.map(|(_, bytes)| bytes),
    })
}

pub(super) fn add(connection: &Connection, key: &Key, file: &StoredFile) -> Result<(), Fault> {
    if !connection.prepare_cached("SELECT 1 FROM files WHERE hash = ?")?.exists([file.hash()])? {
        // Only text is worth the time: PDFs, pictures and office files are compressed already.
        let deflated = std::str::from_utf8(file.bytes()).ok().and_then(|text| deflate(text.as_bytes()));
        let values = params![file.hash(), deflated.is_some(), deflated.as_deref().unwrap_or(file.bytes())];
        execute(connection, "INSERT INTO files VALUES (?, ?, ?)", values)?;
    }
    execute(
        connection,
        "INSERT OR IGNORE INTO record_files VALUES (?, ?, ?)",
        [key.id(), key.document(), file.hash()],
    )?;
    Ok(())
}
