//! What the page is told of a record: its values, one to a row, and its findings.

use extract_core::__private::{Json, escape_segment};
use extract_core::engine::{Record, RecordedFinding};

use crate::engine::line::{number, optional, parsed, skipped};
use crate::engine::words::{is_hash, short_id};

pub(super) fn describe(record: &Record, standing: &str) -> Json {
    let id = if is_hash(record.id()) { short_id(record.id()) } else { record.id().into() };
    let mut rows = Vec::new();
    if record.value().is_some() {
        add_rows(record, String::new(), &parsed(record.value()), &mut rows);
    }
    // A key that a new version of the type asks for needs a row to be typed into.
    let missing = record.findings().iter().filter(|finding| finding.gate() == 2 && finding.code() == "missing_key");
    rows.extend(missing.map(|finding| Json::object([("path", finding.path().into()), ("json", "".into())])));
    Json::object([
        ("id", id.as_ref().into()),
        ("document", record.document().into()),
        ("name", optional(record.name())),
        ("standing", standing.into()),
        ("revision", number(record.revision())),
        ("failure", optional(record.failure())),
        ("values", Json::Array(rows)),
        ("findings", Json::Array(record.findings().iter().map(|found| finding(record, found)).collect())),
        ("skipped", skipped(record)),
    ])
}

/// A value travels as its JSON text, as a browser would round a number's digits.
fn add_rows(record: &Record, path: String, value: &Json, rows: &mut Vec<Json>) {
    match value {
        Json::Array(items) if !items.is_empty() => {
            for (index, item) in items.iter().enumerate() {
                add_rows(record, format!("{path}/{index}"), item, rows);
            }
        }
        Json::Object(members) if !members.is_empty() => {
            for (key, member) in members {
                add_rows(record, format!("{path}/{}", escape_segment(key)), member, rows);
            }
        }
        _ => {
            let amender = record.amendment_at(&path).map(|amendment| ("amendedBy", amendment.actor().into()));
            let members = [("path", Json::String(path)), ("json", Json::String(value.to_string()))];
            rows.push(Json::object(members.into_iter().chain(amender)));
        }
    }
}

fn finding(record: &Record, finding: &RecordedFinding) -> Json {
    let waiver = record.waivers().iter().find(|waiver| waiver.covers(finding));
    let waiver = waiver.map(|waiver| format!("Waived by {}: {}", waiver.actor(), waiver.reason()));
    let kind = if finding.is_waived() { "waived".to_owned() } else { finding.severity().to_string() };
    Json::object([
        ("path", finding.path().into()),
        ("code", finding.code().into()),
        ("kind", Json::String(kind)),
        ("message", finding.message().into()),
        ("reads", Json::Array(finding.__scope().iter().map(|path| path.as_str().into()).collect())),
        ("waivable", Json::Bool(finding.gate() == 3)),
        ("waiver", optional(waiver.as_deref())),
    ])
}
