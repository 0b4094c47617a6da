//! What a record of format 1 did not keep, worked out from its trail.

use super::edit::Edit;
use super::follow::Succession;
use crate::engine::key::Status;
use crate::engine::record::pointer::{is_within, parse};
use crate::engine::record::{Action, Amendment, Body, Entry, Record, VersionedValue};
use crate::json::Json;

/// Fills in which leaves are vouched for, whether a person has touched the record, and what it was submitted with.
///
/// The first release took an amended object or list as vouched for in whole. Here each amendment is replayed under
/// today's rule, so a leaf that was only written back is grounded again.
pub(crate) fn complete(record: &mut Record, trail: &[Entry]) {
    let mut replayed = Body { vouched: Some(Vec::new()), ..Body::default() };
    let mut value = Json::Null;
    for entry in trail {
        record.body.touched |= matches!(entry.action(), Action::Amend | Action::Waive | Action::Reopen);
        let Some(text) = entry.value() else { continue };
        let before = std::mem::replace(&mut value, parse(Some(text)));
        match entry.action() {
            Action::Amend => replay_amendment(&mut replayed, before, &value, entry),
            Action::Submit if record.status == Status::Extracted => {
                record.body.withdrawn = Some(VersionedValue { text: text.to_owned(), version: entry.version() });
                record.body.held_since = Some(entry.at());
            }
            _ => Succession::in_place(&before, &value).move_vouching(&mut replayed),
        }
    }
    let mut vouched = replayed.vouched.unwrap_or_default();
    vouched.retain(|leaf| record.amendments().iter().any(|amendment| is_within(&leaf.path, &amendment.path)));
    record.body.vouched = Some(vouched);
}

fn replay_amendment(replayed: &mut Body, before: Json, after: &Json, entry: &Entry) {
    let Some((path, written)) = entry.path().and_then(|path| Some((path, after.pointer(path)?))) else { return };
    let place = match path.rsplit_once('/') {
        Some((list, _)) if entry.previous().is_none() && matches!(before.pointer(list), Some(Json::Array(_))) => {
            format!("{list}/-")
        }
        _ => path.to_owned(),
    };
    let mut edit = Edit::new(before);
    edit.set(&place, written.clone());
    let (actor, at, revision) = (entry.actor().to_owned(), entry.at(), Some(entry.revision()));
    edit.apply(replayed, &Amendment { path: String::new(), actor, at, disputed: None, revision });
}
