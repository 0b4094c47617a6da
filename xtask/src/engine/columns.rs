//! Records as CSV. A column of the value is named by its JSON Pointer, so no field can collide with `id` or `status`.

use std::collections::HashMap;
use std::io::Write;

use anyhow::Context as _;
use extract_core::engine::Record;
use serde_json::value::RawValue;

use super::filter::Filtered;
use super::json::{Level, pointer_to};
use super::versions::OlderRecords;

const FIXED: [&str; 6] = ["id", "document", "status", "revision", "name", "findings"];

/// The columns of the values, in the order in which they were met.
pub(super) struct Columns {
    pointers: Vec<String>,
}

impl Columns {
    pub(super) async fn of(mut listing: Filtered, older: &mut OlderRecords<'_>) -> anyhow::Result<Columns> {
        let (mut pointers, mut filled) = (Vec::new(), HashMap::<String, bool>::new());
        while let Some(record) = listing.next().await? {
            older.meet(&record);
            for (pointer, value) in cells(&record) {
                let met = filled.entry(pointer).or_insert_with_key(|pointer| {
                    pointers.push(pointer.clone());
                    false
                });
                *met |= value != "null";
            }
        }
        // An optional object is null in some records, and has columns of its own from the others.
        let has_parts = |pointer: &str| filled.keys().any(|other| other.starts_with(&format!("{pointer}/")));
        pointers.retain(|pointer| filled.get(pointer) == Some(&true) || !has_parts(pointer));
        Ok(Columns { pointers })
    }

    pub(super) async fn write(&self, mut listing: Filtered, out: &mut impl Write) -> anyhow::Result<()> {
        let places: HashMap<&str, usize> = self.pointers.iter().map(String::as_str).zip(FIXED.len()..).collect();
        write_row(out, &Vec::from_iter(FIXED.into_iter().chain(self.pointers.iter().map(String::as_str)).map(quoted)))?;
        while let Some(record) = listing.next().await? {
            let open = record.findings().iter().filter(|finding| !finding.is_waived());
            let findings: Vec<String> = open.map(|finding| format!("{} {}", finding.code(), finding.path())).collect();
            let (revision, findings) = (record.revision().to_string(), findings.join("; "));
            let name = record.name().unwrap_or_default();
            let mut row = [record.id(), record.document(), record.status().name()].map(as_text).to_vec();
            row.extend([revision, as_text(name), as_text(&findings)]);
            row.resize(FIXED.len() + places.len(), String::new());
            for (pointer, value) in cells(&record).into_iter().filter(|(_, value)| *value != "null") {
                let cell = places.get(&*pointer).and_then(|place| row.get_mut(*place));
                *cell.context("a record gained a field during the export; export again")? =
                    match serde_json::from_str::<String>(value) {
                        Ok(text) => as_text(&text),
                        Err(_) if value.starts_with('[') => quoted(value),
                        Err(_) => value.to_owned(),
                    };
            }
            write_row(out, &row)?;
        }
        Ok(())
    }
}

fn write_row(out: &mut impl Write, cells: &[String]) -> std::io::Result<()> {
    writeln!(out, "{}", cells.join(","))
}

/// Quotes mark text, `"0048213"` too, which the `csv` crate would leave bare for a reader to take as a number.
fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

/// Each value that is not an object, with its pointer. A list stays one cell of JSON.
fn cells(record: &Record) -> Vec<(String, &str)> {
    let whole = record.value().and_then(|text| serde_json::from_str::<&RawValue>(text).ok());
    let (mut pending, mut cells) = (Vec::from_iter(whole.map(|value| (String::new(), value))), Vec::new());
    while let Some((pointer, value)) = pending.pop() {
        match Level::of(value) {
            Level::Object(members) => {
                pending.extend(members.into_iter().rev().map(|(key, value)| (pointer_to(&pointer, &key), value)));
            }
            _ => cells.push((pointer, value.get())),
        }
    }
    cells
}

/// Text that a spreadsheet would run as a formula gets an apostrophe before it. So does text that begins with an
/// apostrophe, so that a program can take one off again.
fn as_text(text: &str) -> String {
    let runs = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
        || text.starts_with(['\t', '\r', '\n', '\'']);
    if runs { quoted(&format!("'{text}")) } else { quoted(text) }
}
