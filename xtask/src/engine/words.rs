//! Records in words, for a terminal.

use std::borrow::Cow;

use extract_core::engine::Record;

/// Text that cannot move a terminal's cursor, break its line or turn its direction.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(is_unsafe) {
        return Cow::Borrowed(text);
    }
    text.chars().map(|c| if is_unsafe(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() }).collect()
}

pub(crate) fn is_hash(id: &str) -> bool {
    id.len() == 64 && id.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// The start of a hash, which the commands take for the whole; any other id in full.
pub(crate) fn short_id(id: &str) -> Cow<'_, str> {
    printable(id.get(..12).filter(|_| is_hash(id)).unwrap_or(id))
}

/// `1 record`, `2 records`.
pub(crate) fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A line that says where a record stands, and one for each finding.
pub(super) fn standing(record: &Record) -> String {
    const LISTED: usize = 20;
    let (id, status, revision) = (short_id(record.id()), record.status(), record.revision());
    let name = record.name().map(|name| format!(" ({})", printable(name))).unwrap_or_default();
    let mut text = format!("{id} {}{name}: {status}, revision {revision}", printable(record.document()));
    for finding in record.findings().iter().take(LISTED) {
        text += &format!("\n  {finding}");
    }
    if record.findings().len() > LISTED {
        text += &format!("\n  and {} more, which `show` lists", record.findings().len() - LISTED);
    }
    text
}
