//! A record as a line of the queue: what it is, how it stands, and why it waits.

use extract_core::Timestamp;
use extract_core::engine::{Inbox, Record, Status};
use indexmap::IndexMap;
use serde::Serialize;
use serde_json::value::RawValue;

use crate::verdict::words;

const LONGEST_VALUE: usize = 60;

/// A line of the queue.
#[derive(Serialize)]
pub struct Summary<'a> {
    document: &'a str,
    id: &'a str,
    name: Option<&'a str>,
    status: &'static str,
    standing: &'static str,
    reason: Option<String>,
    open_findings: usize,
    values: Vec<String>,
    updated_at: Timestamp,
    viewers: Vec<String>,
}

impl<'a> Summary<'a> {
    /// The line of `record`, which these `viewers` have open.
    pub fn new(record: &'a Record, viewers: Vec<String>) -> Summary<'a> {
        let is_open = record.status() == Status::Extracted;
        let open = || record.findings().iter().filter(|finding| is_open && !finding.is_waived());
        Summary {
            document: record.document(),
            id: record.id(),
            name: record.name(),
            status: record.status().name(),
            standing: match record.status() {
                Status::Extracted if record.is_blocked() => "blocked",
                Status::Extracted if record.is_flagged() => "warned",
                Status::Extracted => "clean",
                other => other.name(),
            },
            reason: open().next().map(words).or_else(|| reason(record)),
            open_findings: open().count(),
            values: record.value().map(telling_values).unwrap_or_default(),
            updated_at: record.updated_at(),
            viewers,
        }
    }
}

/// Why a record has no value.
fn reason(record: &Record) -> Option<String> {
    let code = record.failure().unwrap_or_default();
    Some(match record.status() {
        Status::Queued if code.is_empty() => String::from("It waits to be read."),
        Status::Queued => format!("It waits for another try, as the model could not be asked ({code})."),
        Status::Unpacked => String::from("The files in it are documents of their own."),
        Status::Sorted => String::from("Its pages are sorted into documents of their own."),
        Status::Other => String::from("These pages are of none of the types."),
        Status::Failed => match code {
            "wrong_shape" if record.document() == Inbox::DOCUMENT => {
                String::from("The model could not sort its pages.")
            }
            "wrong_shape" => String::from("The model's reply does not fit the form."),
            "cut_off" => String::from("The model's reply broke off."),
            "refused" | "filtered" => String::from("The model refused to read it."),
            "unreadable" | "unsupported" | "no_text" | "input" => String::from("The file cannot be read."),
            _ => format!("It could not be read ({}).", code.replace('_', " ")),
        },
        _ => return None,
    })
}

/// The first two values and the last, outside lists. Most types begin with who and which, and end with how much.
fn telling_values(json: &str) -> Vec<String> {
    let mut values = Vec::from_iter(members(json).into_values().filter_map(first_scalar));
    if values.len() > 3 {
        values.drain(2..values.len() - 1);
    }
    values
}

fn members(json: &str) -> IndexMap<String, &RawValue> {
    serde_json::from_str(json).unwrap_or_default()
}

fn first_scalar(value: &RawValue) -> Option<String> {
    let text = match value.get().as_bytes().first()? {
        b'{' => return members(value.get()).into_values().find_map(first_scalar),
        b'"' => serde_json::from_str(value.get()).ok()?,
        b'-' | b'0'..=b'9' => value.get().to_owned(),
        _ => return None,
    };
    match text.char_indices().nth(LONGEST_VALUE) {
        Some((end, _)) => Some(format!("{}…", text.get(..end)?)),
        None => Some(text).filter(|text| !text.trim().is_empty()),
    }
}
