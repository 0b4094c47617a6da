//! The files of one document: their names, their contents, and what counts as a difference.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use extract_core::__private::Root;
use extract_core::__private::schema::{DIALECTS, schema};
use extract_core::Dialect;
use extract_syntax::lock::{self, file_hash};

/// By file name.
pub(super) type Files = BTreeMap<String, String>;

pub(super) fn lock_name(document: &str) -> String {
    format!("{document}.lock")
}

pub(super) fn schema_name(document: &str, dialect: Dialect) -> String {
    format!("{document}.{}.json", if dialect == Dialect::Full { "schema" } else { dialect.name() })
}

/// What `export` writes for a document.
pub(super) fn of(root: &'static Root) -> Result<Files> {
    let mut files = Files::new();
    for &dialect in [Dialect::Full].iter().chain(root.providers) {
        let schema = schema(root, dialect).with_context(|| format!("cannot export {}", root.name))?;
        files.insert(schema_name(root.name, dialect), format!("{schema:#}\n"));
    }
    files.insert(lock_name(root.name), super::lock::write(root, &files));
    Ok(files)
}

/// Those of a document's files that `read` finds: the `wanted` ones, and the others that its lock lists.
pub(super) fn found(
    document: &str,
    wanted: &Files,
    mut read: impl FnMut(&str) -> Result<Option<Vec<u8>>>,
) -> Result<Files> {
    let mut text = |name: String| -> Result<_> {
        let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned();
        Ok(read(&name)?.map(|bytes| (name, text(bytes))))
    };
    let mut files = Files::from_iter(text(lock_name(document))?);
    let listed = files.values().next().map(|lock| lock::listed_files(lock)).unwrap_or_default();
    // A name is never taken from a lock, which might then lead to any file.
    for name in DIALECTS.iter().map(|dialect| schema_name(document, *dialect)) {
        if wanted.contains_key(&name) || listed.iter().any(|(_, file)| *file == name) {
            files.extend(text(name)?);
        }
    }
    Ok(files)
}

/// Whether two texts of this file say the same.
pub(super) fn same(name: &str, left: &str, right: &str) -> bool {
    if name.ends_with(".lock") { lock::same(left, right) } else { file_hash(left) == file_hash(right) }
}
