//! What the page is told of a record: its values, one to a row, and its findings.

use extract_core::engine::{Record, RecordedFinding, Waivable};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::engine::json::{Level, pointer_to};
use crate::engine::words::short_id;

pub(super) fn describe(record: &Record, standing: &str) -> Value {
    let id = if record.key().is_hash() { short_id(record.key()) } else { record.id().into() };
    let mut rows = Vec::new();
    if let Some(value) = record.value().and_then(|text| serde_json::from_str(text).ok()) {
        add_rows(record, String::new(), value, &mut rows);
    }
    // A key that a new version of the type asks for needs a row to be typed into.
    let missing = record.findings().iter().filter(|finding| finding.gate() == 2 && finding.code() == "missing_key");
    rows.extend(missing.map(|finding| json!({"path": finding.path(), "json": ""})));
    json!({
        "id": id,
        "document": record.document(),
        "name": record.name(),
        "standing": standing,
        "revision": record.revision(),
        "failure": record.failure(),
        "values": rows,
        "findings": Vec::from_iter(record.findings().iter().map(|found| finding(record, found))),
        "skipped": Vec::from_iter(record.skipped().map(|(path, code)| json!({"path": path, "code": code}))),
    })
}

/// A value travels as its JSON text, as a browser would round a number's digits.
fn add_rows(record: &Record, path: String, value: &RawValue, rows: &mut Vec<Value>) {
    match Level::of(value) {
        Level::List(items) if !items.is_empty() => {
            for (index, item) in items.into_iter().enumerate() {
                add_rows(record, format!("{path}/{index}"), item, rows);
            }
        }
        Level::Object(members) if !members.is_empty() => {
            for (key, member) in members {
                add_rows(record, pointer_to(&path, &key), member, rows);
            }
        }
        _ => rows.push(match record.amendment_at(&path) {
            Some(amendment) => json!({"path": path, "json": value.get(), "amendedBy": amendment.actor()}),
            None => json!({"path": path, "json": value.get()}),
        }),
    }
}

fn finding(record: &Record, finding: &RecordedFinding) -> Value {
    let waiver = record.waivers().iter().find(|waiver| waiver.covers(finding));
    json!({
        "path": finding.path(),
        "code": finding.code(),
        "kind": if finding.is_waived() { "waived".to_owned() } else { finding.severity().to_string() },
        "message": finding.message(),
        "reads": finding.reads(),
        "waivable": finding.waivable() != Waivable::Never,
        "waiver": waiver.map(|waiver| format!("Waived by {}: {}", waiver.actor(), waiver.reason())),
    })
}
