//! Looking into the bytes of a SQLite store and editing them, as someone who has its files could.

use std::io::Read as _;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine as _};

/// Whether the store at `path` or its logs hold `marker`, plainly or in as much of a deflated text or file as one page
/// has.
pub fn store_holds(path: &Path, marker: &str) -> bool {
    let files = ["", "-wal", "-shm", "-journal"].map(|suffix| std::fs::read(format!("{}{suffix}", path.display())));
    files.into_iter().flatten().any(|bytes| {
        let is_zlib_header = |at: &usize| matches!(bytes[*at..], [0x78, 0x01 | 0x5e | 0x9c | 0xda, ..]);
        text_holds(&String::from_utf8_lossy(&bytes), marker)
            || (0..bytes.len()).filter(is_zlib_header).any(|at| inflates_to(&bytes[at..], marker))
    })
}

/// Whether `text` holds `marker`, plainly or in a deflated text. That may stand within a JSON string.
pub fn text_holds(text: &str, marker: &str) -> bool {
    let is_digit = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/=".contains(byte);
    // Any short marker turns up by chance in enough Base64.
    let is_in_base64 = |at: usize| {
        let (before, after) = text.as_bytes().split_at(at);
        before.iter().copied().rev().take_while(is_digit).count() + after.iter().copied().take_while(is_digit).count()
            > 100
    };
    let decoded = |rest: &str| {
        let rest = rest.trim_start_matches(['\\', '"', ':']);
        let digits = rest.bytes().take_while(is_digit).count();
        BASE64_STANDARD.decode(&rest[..digits / 4 * 4]).unwrap_or_default()
    };
    text.match_indices(marker).any(|(at, _)| !is_in_base64(at))
        || text.split("deflated").skip(1).any(|rest| inflates_to(&decoded(rest), marker))
}

fn inflates_to(deflated: &[u8], marker: &str) -> bool {
    String::from_utf8_lossy(&inflated(deflated)).contains(marker)
}

/// The JSON of a stored body, entry or source.
pub fn unpacked(stored: &str) -> String {
    match serde_json::from_str::<serde_json::Value>(stored).unwrap()["deflated"].as_str() {
        Some(packed) => String::from_utf8(inflated(&BASE64_STANDARD.decode(packed).unwrap())).unwrap(),
        None => stored.to_owned(),
    }
}

/// Sets a member of the JSON in a column, in every row. `value` is SQL.
pub fn set_member(path: &Path, table: &str, column: &str, json_path: &str, value: &str) {
    let connection = rusqlite::Connection::open(path).unwrap();
    let mut select = connection.prepare(&format!("SELECT rowid, {column} FROM {table}")).unwrap();
    let rows: Vec<_> = select.query_map([], |row| <(i64, String)>::try_from(row)).unwrap().collect();
    for (row, stored) in rows.into_iter().map(Result::unwrap) {
        let sql = format!("UPDATE {table} SET {column} = json_set(?, '{json_path}', {value}) WHERE rowid = ?");
        connection.execute(&sql, (unpacked(&stored), row)).unwrap();
    }
}

fn inflated(deflated: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    // A text that goes on in another page ends in an error, after its first part.
    drop(flate2::bufread::ZlibDecoder::new(deflated).read_to_end(&mut bytes));
    bytes
}
