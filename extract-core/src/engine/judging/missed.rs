//! `row_missed` in a record. Its path moves whenever the list does, so it is known by where the row is printed.

use crate::Finding;
use crate::engine::record::{RecordedFinding, Waiver};
use crate::rules::ROW_MISSED;

/// Names the row in the place of a rule, so that a waiver can choose among the rows that are missed at one index. The
/// verdict rests on the source, and on no value.
pub(super) fn recorded(finding: &Finding) -> RecordedFinding {
    match &finding.row {
        Some(row) => RecordedFinding {
            rule: Some(row.name.clone()),
            place: serde_json::to_string(&row.place).ok(),
            scope: Vec::new(),
            ..finding.into()
        },
        None => finding.into(),
    }
}

pub(super) fn is_of_row(waiver: &Waiver) -> bool {
    waiver.code == ROW_MISSED && waiver.scope.is_empty()
}

/// Points the waiver of each row at the index where that row is missed now.
pub(super) fn repoint(waivers: &mut [Waiver], findings: &[RecordedFinding]) {
    let list = |path: &str| path.replace(|c: char| c.is_ascii_digit(), "");
    for waiver in waivers.iter_mut().filter(|waiver| is_of_row(waiver)) {
        let is_its_row = |it: &&RecordedFinding| it.rule == waiver.rule && list(&it.path) == list(&waiver.path);
        if let Some(finding) = findings.iter().find(is_its_row) {
            waiver.path.clone_from(&finding.path);
        }
    }
}
