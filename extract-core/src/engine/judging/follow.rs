//! Moving what points into a value when that value changes, and letting lapse what was given for values that are gone.

use super::compare::same;
use super::missed;
use crate::engine::record::{Body, RecordedFinding};
use crate::json::Json;

/// Where each part of a value has gone in the value that replaces it.
pub(super) struct Succession<'a> {
    successor: Box<Successor<'a>>,
    is_same: Box<Sameness<'a>>,
}

type Successor<'a> = dyn Fn(&str) -> Option<String> + 'a;
/// Whether the part at the first pointer lives on unchanged at the second.
type Sameness<'a> = dyn Fn(&str, &str) -> bool + 'a;

impl<'a> Succession<'a> {
    pub(super) fn new(
        before: &'a Json,
        after: &'a Json,
        successor: impl Fn(&str) -> Option<String> + 'a,
    ) -> Succession<'a> {
        let is_same = Box::new(|old: &str, new: &str| same(before.pointer(old), after.pointer(new)));
        Succession { successor: Box::new(successor), is_same }
    }

    /// Judges by `is_same` whether a part is unchanged, as a migration must, which renames keys within it.
    pub(super) fn with_sameness(self, is_same: impl Fn(&str, &str) -> bool + 'a) -> Succession<'a> {
        Succession { is_same: Box::new(is_same), ..self }
    }

    /// A succession in which every part stays where it is.
    pub(super) fn in_place(before: &'a Json, after: &'a Json) -> Succession<'a> {
        Succession::new(before, after, |pointer| Some(pointer.to_owned()))
    }

    /// Where the part at `pointer` has gone, if it still has the value that it had.
    fn unchanged(&self, pointer: &str) -> Option<String> {
        (self.successor)(pointer).filter(|now| (self.is_same)(pointer, now))
    }

    /// Where a finding's path and the values that it rests on have gone, if those are all unchanged.
    fn verdict(&self, path: &str, scope: &[String]) -> Option<(String, Vec<String>)> {
        Some(((self.successor)(path)?, scope.iter().map(|read| self.unchanged(read)).collect::<Option<_>>()?))
    }

    /// Moves the amendments, and gives the pointers of those that have no place left.
    pub(super) fn move_amendments(&self, body: &mut Body) -> Vec<String> {
        let mut homeless = Vec::new();
        body.amendments.retain_mut(|amendment| {
            amendment.disputed = amendment.disputed.as_deref().and_then(&self.successor);
            let Some(path) = (self.successor)(&amendment.path) else {
                homeless.push(amendment.path.clone());
                return false;
            };
            amendment.path = path;
            true
        });
        homeless
    }

    /// Moves the vouching for each leaf, unless the leaf's value has changed.
    pub(super) fn move_vouching(&self, body: &mut Body) {
        let Some(vouched) = &mut body.vouched else { return };
        vouched.retain_mut(|leaf| self.unchanged(&leaf.path).map(|path| leaf.path = path).is_some());
        vouched.sort_by(|a, b| a.path.cmp(&b.path));
    }

    /// Moves the waivers. One lapses for good if a value that it was given for has changed.
    pub(super) fn move_waivers(&self, body: &mut Body) {
        body.waivers.retain_mut(|waiver| {
            let Some((path, scope)) = self.verdict(&waiver.path, &waiver.scope) else {
                return missed::is_of_row(waiver);
            };
            waiver.path = path;
            waiver.scope = scope;
            true
        });
    }

    /// Moves the findings of checks through a migration, which settles none of them.
    pub(super) fn repoint_check_findings(&self, body: &mut Body) {
        for finding in body.findings.iter_mut().filter(|finding| finding.from_check) {
            for pointer in finding.scope.iter_mut().chain([&mut finding.path]) {
                *pointer = (self.successor)(pointer).unwrap_or_default();
            }
        }
    }

    /// Moves the findings of checks through a person's edit. One goes if the person changed a value that it rests on, or
    /// confirmed the leaf that it points at. The check gives it again, if it is at hand and still has cause.
    pub(super) fn move_check_findings(&self, body: &mut Body, is_confirmed: impl Fn(&str) -> bool) {
        let is_verdict = |finding: &RecordedFinding| finding.from_check && !finding.is_failed_check();
        body.findings.retain_mut(|finding| {
            if !is_verdict(finding) {
                return true;
            }
            let Some((path, scope)) = self.verdict(&finding.path, &finding.scope) else { return false };
            finding.path = path;
            finding.scope = scope;
            !is_confirmed(&finding.path)
        });
    }
}
