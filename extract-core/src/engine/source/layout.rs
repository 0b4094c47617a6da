//! The Document Intelligence result that may lie beside a document.

use std::path::{Path, PathBuf};

use super::file::read_bounded;
use crate::Source;

/// `.ocr.json` is what Document Intelligence Studio writes.
const SUFFIXES: [&str; 2] = [".layout.json", ".ocr.json"];

/// Whether `path` is named as the layout of another file, and so is no document of its own in a batch.
pub fn is_layout(path: impl AsRef<Path>) -> bool {
    let name = path.as_ref().file_name().unwrap_or_default().to_string_lossy();
    SUFFIXES.iter().any(|suffix| name.ends_with(suffix))
}

/// For `scan.pdf`, the first there is of `scan.pdf.layout.json`, `scan.pdf.ocr.json`, `scan.layout.json` and
/// `scan.ocr.json`.
pub(super) fn beside(document: &Path) -> Option<PathBuf> {
    let stems = [document.to_owned(), document.with_extension("")];
    let mut names = stems.iter().flat_map(|stem| {
        SUFFIXES.map(|suffix| {
            let mut name = stem.clone().into_os_string();
            name.push(suffix);
            PathBuf::from(name)
        })
    });
    names.find(|name| name.symlink_metadata().is_ok())
}

/// The layout's text and boxes, or the reason to do without them.
pub(super) fn read(path: &Path) -> Result<Source, String> {
    let bytes = read_bounded(path).map_err(|error| error.to_string())?;
    let layout = Source::from_layout(bytes).map_err(|error| error.to_string())?;
    if layout.text().trim().is_empty() { Err(String::from("it has no text")) } else { Ok(layout) }
}
