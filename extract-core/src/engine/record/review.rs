//! What reviewers leave on a record: amendments and waivers.

use std::fmt;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Action, Entry, RecordedFinding, Waivable};

/// A place in the value that a reviewer set.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Amendment {
    pub(crate) path: String,
    pub(crate) actor: String,
    pub(crate) at: Timestamp,
    /// Where a later extraction answered otherwise: at `path`, or at a value around it that was kept whole.
    pub(crate) disputed: Option<String>,
    /// The revision that the act gave the record. Format 1 did not keep it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) revision: Option<u64>,
}

impl Amendment {
    /// Its JSON Pointer.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Who set it.
    pub fn actor(&self) -> &str {
        &self.actor
    }

    /// When.
    pub fn at(&self) -> Timestamp {
        self.at
    }

    /// Whether `entry` is that of the act which made it.
    pub(super) fn was_made_by(&self, entry: &Entry) -> bool {
        match self.revision {
            Some(revision) => {
                entry.revision() == revision && matches!(entry.action(), Action::Amend | Action::Patch | Action::Add)
            }
            None => entry.action() == Action::Amend && entry.path() == Some(&self.path),
        }
    }
}

/// A reviewer's decision that a finding does not block. It lapses when the values under its rule change.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Waiver {
    pub(crate) path: String,
    pub(crate) code: String,
    pub(crate) rule: Option<String>,
    pub(crate) reason: String,
    pub(crate) actor: String,
    pub(crate) at: Timestamp,
    /// The pointers of the values that the reviewer saw.
    pub(crate) scope: Vec<String>,
    /// The submitted record that a waived `duplicate` named.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    duplicate_of: Option<String>,
}

impl Waiver {
    pub(crate) fn new(finding: &RecordedFinding, actor: &str, reason: &str) -> Waiver {
        Waiver {
            path: finding.path.clone(),
            code: finding.code.clone(),
            rule: finding.rule.clone(),
            reason: reason.to_owned(),
            actor: actor.to_owned(),
            at: Timestamp::now(),
            scope: finding.scope.clone(),
            duplicate_of: submitted_twin(finding).map(str::to_owned),
        }
    }

    /// The finding's path.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The finding's code.
    pub fn code(&self) -> &str {
        &self.code
    }

    /// Why, in the reviewer's words.
    pub fn reason(&self) -> &str {
        &self.reason
    }

    /// Who waived it.
    pub fn actor(&self) -> &str {
        &self.actor
    }

    /// When.
    pub fn at(&self) -> Timestamp {
        self.at
    }

    /// Whether this is the finding that was waived.
    pub fn covers(&self, finding: &RecordedFinding) -> bool {
        finding.waivable() != Waivable::Never
            && self.duplicate_of.as_deref() == submitted_twin(finding)
            && (&self.path, &self.code, &self.rule, &self.scope)
                == (&finding.path, &finding.code, &finding.rule, &finding.scope)
    }
}

/// Waiving the warning of an open twin does not waive the error that follows when that twin is submitted.
fn submitted_twin(finding: &RecordedFinding) -> Option<&str> {
    finding.duplicate_of().filter(|_| finding.error)
}

impl fmt::Debug for Waiver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Waiver").field("path", &self.path).field("code", &self.code).finish_non_exhaustive()
    }
}
