//! A clean record that was drawn at random for a person to check, and what that person changed.

use std::collections::BTreeMap;
use std::fmt;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{RecordedFinding, VersionedValue};
use crate::Severity;

const CODE: &str = "audit";

/// Says that a record was [drawn](crate::engine::Engine::with_audit) for a person to check, although it had no finding.
///
/// It outlives an erasure, and shows no document data.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Audit {
    pub(crate) drawn_at: Timestamp,
    pub(crate) model: Option<String>,
    /// The version of each check that has one, by its name.
    pub(crate) checks: BTreeMap<String, String>,
    /// The value that would have been submitted. An erasure removes it.
    pub(crate) value: Option<VersionedValue>,
    pub(crate) corrected: Option<Vec<String>>,
}

impl Audit {
    /// When it was drawn.
    pub fn drawn_at(&self) -> Timestamp {
        self.drawn_at
    }

    /// The model that gave the value.
    pub fn model(&self) -> Option<&str> {
        self.model.as_deref()
    }

    /// The [version](crate::engine::Check::version) of the check of this name that passed the value.
    pub fn check_version(&self, check: &str) -> Option<&str> {
        self.checks.get(check).map(String::as_str)
    }

    /// The fields in which the submitted value differs from the drawn one, such as `/lines/*/amount`. It is `None` while
    /// the audit is open.
    ///
    /// A record that is rejected, or erased unchecked, counts as wrong as a whole, which is the field `""`.
    pub fn corrected(&self) -> Option<&[String]> {
        self.corrected.as_deref()
    }

    /// Ends it as wrong, because nobody will say that it is right.
    pub(crate) fn give_up(&mut self) {
        self.corrected = Some(vec![String::new()]);
    }

    /// What is left of it after an erasure.
    pub(crate) fn erased(mut self) -> Audit {
        if self.corrected.is_none() {
            self.give_up();
        }
        Audit { value: None, ..self }
    }

    /// The warning that keeps the record from an automatic submit while the audit is open.
    pub(crate) fn warning(&self) -> Option<RecordedFinding> {
        let words = "This document was picked at random, to measure how often clean ones are wrong. Compare each value \
                     with the document before you submit it.";
        let warning = RecordedFinding::new(Severity::Warning, CODE, "", "drawn at random for a person to check");
        self.corrected.is_none().then(|| warning.with_explanation(words))
    }
}

impl RecordedFinding {
    /// Whether it only says that the record was drawn.
    pub(crate) fn is_audit(&self) -> bool {
        self.code == CODE && self.rule.is_none()
    }
}

impl fmt::Debug for Audit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Audit");
        fields.field("drawn_at", &self.drawn_at).field("corrected", &self.corrected).finish_non_exhaustive()
    }
}
