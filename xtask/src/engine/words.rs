//! Records in words, for a terminal.

use std::borrow::Cow;

use extract_core::engine::Record;

use crate::text::printable;

pub(super) fn is_hash(id: &str) -> bool {
    id.len() == 64 && id.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// The start of a hash, which the commands take for the whole; any other id in full.
pub(super) fn short_id(id: &str) -> Cow<'_, str> {
    printable(id.get(..12).filter(|_| is_hash(id)).unwrap_or(id))
}

/// Which record it is, and where it stands.
pub(super) fn heading(record: &Record) -> String {
    let (id, status, revision) = (short_id(record.id()), record.status(), record.revision());
    let name = record.name().map(|name| format!(" ({})", printable(name))).unwrap_or_default();
    format!("{id} {}{name}: {status}, revision {revision}", printable(record.document()))
}

/// The [`heading`], and a line for each finding.
pub(super) fn standing(record: &Record) -> String {
    const LISTED: usize = 20;
    let mut text = heading(record);
    for finding in record.findings().iter().take(LISTED) {
        text += &format!("\n  {finding}");
    }
    if record.findings().len() > LISTED {
        text += &format!("\n  and {} more, which `show` lists", record.findings().len() - LISTED);
    }
    text
}
