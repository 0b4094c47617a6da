//! A finding as a record keeps it.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Finding, Severity};

/// A [`Finding`] that is stored with a record, and may have been waived. It holds no document data.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RecordedFinding {
    pub(super) gate: u8,
    pub(super) path: String,
    pub(super) code: String,
    pub(super) error: bool,
    pub(super) message: String,
    pub(super) rule: Option<String>,
    pub(super) waived: bool,
    /// The pointers of the values that the verdict rests on.
    pub(super) scope: Vec<String>,
}

impl RecordedFinding {
    /// The gate that found it: 1 for syntax, 2 for shape, 3 for rules.
    pub fn gate(&self) -> u8 {
        self.gate
    }

    /// Where it is: a JSON Pointer in wire names.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The kind of fault. Beside the gates' codes there are the warnings `model_disagrees` and `amendment_dropped`.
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

    /// The rule that it came from.
    pub fn rule(&self) -> Option<&str> {
        self.rule.as_deref()
    }

    /// Whether a reviewer has waived it.
    pub fn is_waived(&self) -> bool {
        self.waived
    }

    /// Whether it is an error that is not waived.
    pub fn blocks(&self) -> bool {
        self.error && !self.waived
    }

    /// The pointers of the values that the verdict rests on.
    #[doc(hidden)]
    pub fn __scope(&self) -> &[String] {
        &self.scope
    }
}

impl From<&Finding> for RecordedFinding {
    fn from(finding: &Finding) -> RecordedFinding {
        RecordedFinding {
            gate: finding.gate(),
            path: finding.path().to_owned(),
            code: finding.code().to_owned(),
            error: finding.severity() == Severity::Error,
            message: finding.message().to_owned(),
            rule: finding.rule().map(str::to_owned),
            waived: false,
            scope: finding.__scope().to_vec(),
        }
    }
}

impl fmt::Display for RecordedFinding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (at, waived) = (if self.path.is_empty() { "" } else { " at " }, if self.waived { "waived " } else { "" });
        write!(f, "{waived}{}[{}]{at}{}: {}", self.severity(), self.code, self.path, self.message)
    }
}
