//! When a document is worth another attempt, by the same model or by a stronger one.

use std::error::Error as _;
use std::sync::Arc;

use crate::engine::dynamic::DynEngine;
use crate::engine::error::{Error, ErrorKind};
use crate::engine::key::Status;
use crate::engine::model::{self, Model};
use crate::engine::record::{Record, RecordedFinding};

/// Which of the engine's models is asked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tier {
    /// No other model follows it.
    Only,
    /// The stronger model may follow it.
    First,
    Stronger,
}

impl DynEngine {
    /// See [`Engine::with_escalation`](crate::engine::Engine::with_escalation).
    #[must_use]
    pub fn with_escalation(self, model: impl Model + 'static) -> DynEngine {
        DynEngine { escalation: Some(Arc::new(model)), ..self }
    }

    /// See [`Engine::with_max_attempts`](crate::engine::Engine::with_max_attempts).
    #[must_use]
    pub fn with_max_attempts(self, attempts: u32) -> DynEngine {
        DynEngine { max_attempts: Some(attempts), ..self }
    }

    /// The most attempts that it makes at one document, if it has a limit.
    pub fn max_attempts(&self) -> Option<u32> {
        self.max_attempts
    }

    /// The same engine, asking the stronger model.
    pub(super) fn stronger(&self) -> Option<DynEngine> {
        Some(DynEngine { model: Some(self.escalation.clone()?), escalation: None, ..self.clone() })
    }

    pub(super) fn attempts_left(&self, record: &Record) -> u32 {
        self.max_attempts.map_or(u32::MAX, |most| most.saturating_sub(record.body.attempts))
    }

    pub(super) fn require_attempt_left(&self, record: &Record) -> Result<(), Error> {
        if self.attempts_left(record) > 0 {
            return Ok(());
        }
        let made = record.body.attempts;
        let message =
            format!("the document has had all of its attempts ({made}); allow more, or add its value by hand");
        Err(Error::new(ErrorKind::Limit, message))
    }

    /// Whether the record has a finding that the stronger model has yet to try its hand at.
    pub(crate) fn awaits_escalation(&self, record: &Record) -> bool {
        let Some(stronger) = &self.escalation else { return false };
        record.status == Status::Extracted
            && !record.body.touched
            && record.body.escalated_to.as_deref() != Some(stronger.name())
            && self.attempts_left(record) > 0
            && record.findings().iter().any(may_be_misreading)
    }
}

/// Whether another reading of the same document could make the finding go away.
fn may_be_misreading(finding: &RecordedFinding) -> bool {
    let is_about_others = finding.is_audit() || finding.duplicate_of().is_some() || finding.is_failed_check();
    !(finding.is_waived() || is_about_others || matches!(finding.code(), "source_warning" | "bound_contradicted"))
}

/// Whether a failure with this code says nothing of the document: the provider is down, throttled or set up wrongly.
pub(super) fn is_providers_fault(code: &str) -> bool {
    use model::ErrorKind::{Config, NotAuthorised, OutOfQuota, RateLimited, SchemaRefused, Transport};
    [Config, NotAuthorised, OutOfQuota, RateLimited, SchemaRefused, Transport].iter().any(|kind| kind.name() == code)
}

/// Whether fewer pages may mend a failure with this code.
pub(super) fn is_too_much(code: &str) -> bool {
    matches!(code, "cut_off" | "too_large")
}

/// Whether a model answered, and its answer was of no use.
pub(super) fn is_bad_answer(error: &Error) -> bool {
    error.kind() == ErrorKind::Model && !is_providers_fault(error.code())
}

/// Whether the provider never began on the request, so that it is no attempt. A timeout or a 500 may have been paid
/// for, and may come of the document.
pub(super) fn is_outage(error: &Error) -> bool {
    let Some(cause) = error.model().filter(|_| is_providers_fault(error.code())) else { return false };
    let is_unreached = cause.source().and_then(|inner| inner.downcast_ref()).is_some_and(reqwest::Error::is_connect);
    cause.kind() != model::ErrorKind::Transport || is_unreached || matches!(cause.status(), Some(502 | 503 | 529))
}
