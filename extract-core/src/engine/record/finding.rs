//! A finding as a record keeps it.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::pointer::{is_within, overlaps};
use crate::long::Disagreement;
use crate::shape::Waive;
use crate::{Finding, Severity};

/// A [`Finding`] that is stored with a record, and may have been waived.
///
/// It displays, debugs and serializes without document data. Only its [`explanation`](Self::explanation) has any.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RecordedFinding {
    pub(crate) gate: u8,
    pub(crate) path: String,
    pub(crate) code: String,
    pub(crate) error: bool,
    pub(crate) message: String,
    pub(crate) rule: Option<String>,
    pub(crate) waived: bool,
    /// The pointers of the values that the verdict rests on.
    pub(crate) scope: Vec<String>,
    /// The gates cannot find it again. It came from the [`Check`](crate::engine::Check) that `rule` names or, if there is
    /// none, from merging the parts of a long list.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) from_check: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) duplicate_of: Option<String>,
    #[serde(default, skip_serializing_if = "Waivable::is_default")]
    pub(crate) waivable: Waivable,
    /// The JSON of the place that prints a missed row.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) place: Option<String>,
    /// The record's body stores it apart, so that it is not serialized with the finding.
    #[serde(skip)]
    pub(crate) explanation: Shown<String>,
    #[serde(skip)]
    pub(crate) suggestion: Shown<Suggestion>,
}

/// Who may let a finding pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Waivable {
    /// Any reviewer.
    #[default]
    Reviewer,
    /// An approver alone. The commands have no roles, and the library enforces it for a
    /// [reviewer's request](crate::engine::WaiverRequest::as_reviewer).
    Approver,
    /// Nobody: the value must be amended.
    Never,
}

impl Waivable {
    fn is_default(&self) -> bool {
        *self == Waivable::default()
    }
}

/// Document data that goes with a finding. It follows from the finding and the value, so it takes no part in comparisons.
#[derive(Clone)]
pub(crate) struct Shown<T>(pub(crate) Option<T>);

impl<T> Default for Shown<T> {
    fn default() -> Shown<T> {
        Shown(None)
    }
}

impl<T> PartialEq for Shown<T> {
    fn eq(&self, _: &Shown<T>) -> bool {
        true
    }
}

impl<T> Eq for Shown<T> {}

impl<T> fmt::Debug for Shown<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

/// The value that a check would put at a finding's path.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Suggestion {
    pub(crate) value: String,
    /// The JSON of the place that prints it.
    pub(crate) place: Option<String>,
    /// The engine may take it. This is not stored, so only a check that is at hand corrects.
    #[serde(skip)]
    pub(crate) corrects: bool,
}

impl RecordedFinding {
    /// A finding of gate 3 that rests on the value at `path`, and comes from no rule.
    pub(crate) fn new(severity: Severity, code: &str, path: &str, message: impl Into<String>) -> RecordedFinding {
        RecordedFinding {
            gate: 3,
            path: path.to_owned(),
            code: code.to_owned(),
            error: severity == Severity::Error,
            message: message.into(),
            rule: None,
            waived: false,
            scope: vec![path.to_owned()],
            from_check: false,
            duplicate_of: None,
            waivable: Waivable::default(),
            place: None,
            explanation: Shown::default(),
            suggestion: Shown::default(),
        }
    }

    /// The finding for a place on which the parts of a long document differ.
    pub(crate) fn of_disagreement(place: &Disagreement) -> RecordedFinding {
        let finding = RecordedFinding::new(Severity::Error, Disagreement::CODE, &place.path, Disagreement::MESSAGE);
        RecordedFinding { from_check: true, ..finding.with_explanation(&place.words) }
    }

    pub(crate) fn with_explanation(self, words: impl Into<String>) -> RecordedFinding {
        RecordedFinding { explanation: Shown(Some(words.into())), ..self }
    }

    /// The gate that found it: 1 for syntax, 2 for shape, 3 for rules and for all that the engine adds.
    pub fn gate(&self) -> u8 {
        self.gate
    }

    /// Where it is: a JSON Pointer in wire names.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The kind of fault. Beside the codes of the gates and of checks, the engine gives `duplicate`, `parts_disagree`
    /// and the warnings `model_disagrees`, `amendment_dropped`, `source_warning`, `nothing_found`, `control_character` and `audit`.
    pub fn code(&self) -> &str {
        &self.code
    }

    /// Whether it is an error or a warning, waived or not.
    pub fn severity(&self) -> Severity {
        if self.error { Severity::Error } else { Severity::Warning }
    }

    /// What was expected, in words.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The finding in a clerk's words, with labels and values. It is document data, so keep it out of logs.
    ///
    /// A record's findings have one, unless the first release wrote them. Those of an audit entry have none.
    pub fn explanation(&self) -> Option<&str> {
        self.explanation.0.as_deref()
    }

    /// The JSON of the value that a check would put at its path. It is document data, and only a record's findings have it.
    pub fn suggestion(&self) -> Option<&str> {
        self.suggestion.0.as_ref().map(|suggestion| suggestion.value.as_str())
    }

    /// The suggestion, if the check has just given it as one that the engine may take.
    pub(crate) fn correction(&self) -> Option<&str> {
        self.suggestion().filter(|_| self.suggestion.0.as_ref().is_some_and(|suggestion| suggestion.corrects))
    }

    /// The rule or the [check](crate::engine::Check) that it came from.
    pub fn rule(&self) -> Option<&str> {
        self.rule.as_deref()
    }

    /// The pointers of the values that the verdict rests on. A waiver lapses when one of them changes.
    pub fn reads(&self) -> &[String] {
        &self.scope
    }

    /// Whether it points at the value at `pointer` or into it, or rests on that value.
    pub fn concerns(&self, pointer: &str) -> bool {
        is_within(&self.path, pointer) || self.scope.iter().any(|read| overlaps(read, pointer))
    }

    /// For the engine's `duplicate`, the id of the other record with the same key.
    pub fn duplicate_of(&self) -> Option<&str> {
        self.duplicate_of.as_deref()
    }

    /// Who may let it pass. A fault of syntax or shape can never be waived.
    pub fn waivable(&self) -> Waivable {
        if self.gate == 3 { self.waivable } else { Waivable::Never }
    }

    /// Whether a reviewer has waived it.
    pub fn is_waived(&self) -> bool {
        self.waived
    }

    /// Whether it is an error that is not waived.
    pub fn blocks(&self) -> bool {
        self.error && !self.waived
    }

    /// Whether it says that a check could not run.
    pub(crate) fn is_failed_check(&self) -> bool {
        self.from_check && self.code == "unchecked" && self.path.is_empty()
    }

    /// Whether it says that the parts of a long document gave different values.
    pub(crate) fn is_disagreement(&self) -> bool {
        self.from_check && self.rule.is_none()
    }

    /// Whether it only warns that another open record has the same key.
    pub(crate) fn is_open_twin(&self) -> bool {
        self.duplicate_of.is_some() && !self.error
    }
}

impl From<&Finding> for RecordedFinding {
    fn from(finding: &Finding) -> RecordedFinding {
        RecordedFinding {
            gate: finding.gate(),
            rule: finding.rule().map(str::to_owned),
            scope: finding.__scope().to_vec(),
            waivable: match finding.__waive() {
                Waive::Reviewer => Waivable::Reviewer,
                Waive::Approver => Waivable::Approver,
                Waive::Never => Waivable::Never,
            },
            ..RecordedFinding::new(finding.severity(), finding.code(), finding.path(), finding.message())
        }
    }
}

impl fmt::Display for RecordedFinding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (at, waived) = (if self.path.is_empty() { "" } else { " at " }, if self.waived { "waived " } else { "" });
        write!(f, "{waived}{}[{}]{at}{}: {}", self.severity(), self.code, self.path, self.message)
    }
}
