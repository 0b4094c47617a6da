//! Records in words, for a terminal.

use std::borrow::Cow;

use extract_core::engine::Record;
use extract_core::engine::store::Key;

use crate::text::printable;

/// The start of a hash, which the commands take for the whole, with the pages of a part; any other id in full.
pub(super) fn short_id(key: &Key) -> Cow<'_, str> {
    let (file, pages) = key.id().split_at_checked(key.id().find('#').unwrap_or(usize::MAX)).unwrap_or((key.id(), ""));
    match file.get(..12).filter(|_| Key::new("", file).is_hash()) {
        Some(start) => format!("{start}{}", printable(pages)).into(),
        None => printable(key.id()),
    }
}

/// Which record it is, and where it stands.
pub(super) fn heading(record: &Record) -> String {
    let (id, status, revision) = (short_id(record.key()), record.status(), record.revision());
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
