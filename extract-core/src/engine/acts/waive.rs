//! `waive`: letting one finding pass.

use std::fmt;

use crate::engine::dynamic::DynEngine;
use crate::engine::error::{Error, ErrorKind};
use crate::engine::record::{Action, Record, RecordedFinding, Waivable, Waiver};

/// Which finding a reviewer lets pass, and why. `Debug` leaves the reason out, as it may quote the document.
#[derive(Clone)]
pub struct WaiverRequest {
    pointer: String,
    code: String,
    rule: Option<String>,
    reason: String,
    is_by_reviewer: bool,
}

impl WaiverRequest {
    /// The finding with this `pointer` and `code`.
    pub fn new(pointer: impl Into<String>, code: impl Into<String>, reason: impl Into<String>) -> WaiverRequest {
        WaiverRequest {
            pointer: pointer.into(),
            code: code.into(),
            rule: None,
            reason: reason.into(),
            is_by_reviewer: false,
        }
    }

    /// Chooses among several findings with that pointer and code by their [rule](RecordedFinding::rule). The empty name
    /// chooses the one that comes from no rule.
    #[must_use]
    pub fn with_rule(self, rule: impl Into<String>) -> WaiverRequest {
        WaiverRequest { rule: Some(rule.into()), ..self }
    }

    /// Says that the actor is no approver, so that a finding of [`Waivable::Approver`] is refused with
    /// [`ErrorKind::Forbidden`].
    #[must_use]
    pub fn as_reviewer(self) -> WaiverRequest {
        WaiverRequest { is_by_reviewer: true, ..self }
    }

    fn fits(&self, finding: &RecordedFinding) -> bool {
        (finding.path(), finding.code()) == (&self.pointer, &self.code)
            && self.rule.as_ref().is_none_or(|rule| rule == finding.rule().unwrap_or_default())
    }

    /// The one finding that is meant. One that is waived already is meant only if no other fits.
    fn choose<'a>(&self, findings: &'a [RecordedFinding]) -> Result<&'a RecordedFinding, Error> {
        let mut fitting: Vec<_> = findings.iter().filter(|finding| self.fits(finding)).collect();
        if fitting.iter().any(|finding| !finding.is_waived()) {
            fitting.retain(|finding| !finding.is_waived());
        }
        let Some(first) = fitting.first() else {
            let parts = if self.rule.is_some() { "pointer, code and rule" } else { "pointer and code" };
            let error = Error::usage_error(format!("the record has no finding with this {parts}"));
            return Err(error.with_findings(findings.to_vec()));
        };
        if fitting.iter().all(|finding| finding.rule() == first.rule()) {
            return Ok(first);
        }
        let name =
            |rule: Option<&str>| rule.map_or(String::from("'' for the one without a rule"), |rule| format!("`{rule}`"));
        let rules = Vec::from_iter(fitting.iter().map(|finding| name(finding.rule()))).join(", or ");
        Err(Error::usage_error(format!("several findings have this pointer and code; choose one by its rule: {rules}")))
    }
}

impl fmt::Debug for WaiverRequest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WaiverRequest").field("code", &self.code).field("rule", &self.rule).finish_non_exhaustive()
    }
}

impl DynEngine {
    /// See [`Engine::waive_finding`](crate::engine::Engine::waive_finding).
    pub async fn waive(&self, id: &str, revision: u64, actor: &str, request: &WaiverRequest) -> Result<Record, Error> {
        if request.reason.trim().is_empty() {
            return Err(Error::usage_error("a waiver needs a reason"));
        }
        let mut record = self.load_open(id, revision).await?;
        // The findings that the reviewer has seen are stored, so a waiver can do without the context.
        if self.judge.require_context().is_ok() {
            record = self.refresh(record).await?;
        }
        let finding = request.choose(record.findings())?.clone();
        if finding.gate() != 3 {
            return Err(Error::usage_error("a fault of shape cannot be waived; amend the value"));
        }
        if finding.waivable() == Waivable::Never {
            return Err(Error::usage_error(
                "this finding's rule says `waive = never`; amend the values, or reject the record",
            ));
        }
        if finding.waivable() == Waivable::Approver && request.is_by_reviewer {
            let message = "this finding's rule says `waive = approver`; ask an approver to waive it";
            return Err(Error::new(ErrorKind::Forbidden, message));
        }
        record.body.waivers.retain(|waiver| !waiver.covers(&finding));
        record.body.waivers.push(Waiver::new(&finding, actor, &request.reason));
        record.settle_findings();

        let mut change = self.change(record, Action::Waive, actor);
        change.data.path = Some(finding.path);
        change.data.code = Some(finding.code);
        change.data.rule = finding.rule;
        change.data.reason = Some(request.reason.clone());
        self.records.write(change).await
    }
}
