//! Bringing a record of an earlier version of its type up to today's, with all that points into its value.

use super::Judge;
use super::compare::leaves;
use super::follow::Succession;
use crate::engine::error::{Error, ErrorKind};
use crate::engine::record::pointer::parse;
use crate::engine::record::{Record, RecordedFinding};
use crate::json::Json;
use crate::migrate::{self, Upgraded};

impl Judge {
    /// Applies the type's renames and steps to the record, in memory, and gives its value. Gate 2 has not seen that yet.
    ///
    /// If a step fails, the record is as it was.
    pub(crate) fn upgrade(&self, record: &mut Record) -> Result<Json, Error> {
        let (root, before) = (self.root(), parse(record.value()));
        let Some(text) = record.value().filter(|_| record.version() < root.version) else { return Ok(before) };
        let upgraded = migrate::upgrade(root, text, record.version()).map_err(|report| {
            let (from, to) = (record.version(), root.version);
            let message = format!("the record cannot be brought from version {from} to {to}, and is left as it is");
            let findings = report.findings().iter().map(RecordedFinding::from).collect();
            Error::new(ErrorKind::Rejected, message).with_findings(findings)
        })?;
        let after = parse(Some(&upgraded.text));
        let body = &mut record.body;
        let succession = Succession::new(&before, &after, |old| place_of(old, &upgraded, &after))
            .with_sameness(|old, new| is_only_renamed(&before, old, &after, new, &upgraded));
        let homeless = succession.move_amendments(body);
        body.dropped.extend(homeless);
        succession.move_vouching(body);
        succession.move_waivers(body);
        succession.repoint_check_findings(body);
        drop(succession);
        body.value = Some(upgraded.text);
        body.version = root.version;
        body.locations = None;
        body.confidence.clear();
        Ok(after)
    }
}

/// Where the value at `old` now is, even if a step has given it another value there.
fn place_of(old: &str, upgraded: &Upgraded, after: &Json) -> Option<String> {
    upgraded.pointer(old).or_else(|| {
        let (parent, key) = old.rsplit_once('/')?;
        let parent =
            upgraded.pointer(parent).filter(|parent| matches!(after.pointer(parent), Some(Json::Object(_))))?;
        Some(format!("{parent}/{key}")).filter(|place| after.pointer(place).is_some())
    })
}

/// Whether the part at `new` holds the leaves of the part at `old`, under whichever names, and beside them only nulls.
fn is_only_renamed(before: &Json, old: &str, after: &Json, new: &str, upgraded: &Upgraded) -> bool {
    let filled = |value: &Json, pointer: &str| -> Vec<String> {
        let found = value.pointer(pointer).map(|part| leaves(part, pointer)).unwrap_or_default();
        found.into_iter().filter(|(_, leaf)| **leaf != Json::Null).map(|(pointer, _)| pointer).collect()
    };
    let Some(mut moved) = filled(before, old).iter().map(|leaf| upgraded.pointer(leaf)).collect::<Option<Vec<_>>>()
    else {
        return false;
    };
    let mut present = filled(after, new);
    moved.sort();
    present.sort();
    moved == present
}
