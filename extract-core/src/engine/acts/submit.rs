//! The acts that run today's gates on a stored value: `submit` and `recheck`.

use jiff::Timestamp;

use crate::engine::dynamic::DynEngine;
use crate::engine::error::{Error, ErrorKind};
use crate::engine::key::Status;
use crate::engine::pipeline::{require_open, require_revision};
use crate::engine::record::{Action, EventKind, Record};
use crate::engine::records::Change;

/// A record that has passed the hard gate.
#[derive(Clone, Debug)]
pub struct Submission {
    pub(crate) record: Record,
    is_new: bool,
}

impl Submission {
    /// The submitted record.
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// Whether this call submitted it. Of any number of calls on one revision, one alone is new.
    pub fn is_new(&self) -> bool {
        self.is_new
    }
}

/// Who submits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Submitter {
    /// Someone who has seen the record, and whom only an error stops.
    Person,
    /// A batch, which submits only what no person need look at.
    Automatic,
}

impl Submitter {
    fn is_stopped_by(self, record: &Record) -> bool {
        record.is_blocked() || self == Submitter::Automatic && (record.body.touched || record.needs_a_look())
    }
}

impl DynEngine {
    /// See [`Engine::submit`](crate::engine::Engine::submit).
    pub async fn submit(&self, id: &str, revision: u64, actor: &str) -> Result<Submission, Error> {
        self.submit_as(Submitter::Person, id, revision, actor).await
    }

    pub(crate) async fn submit_as(
        &self,
        submitter: Submitter,
        id: &str,
        revision: u64,
        actor: &str,
    ) -> Result<Submission, Error> {
        // The future is large, and a caller may hold many.
        let once = || Box::pin(self.submit_once(submitter, id, revision, actor));
        match once().await {
            // The write that came first may be this same submit from elsewhere, or that of a twin.
            Err(error) if error.kind() == ErrorKind::Conflict => once().await,
            outcome => outcome,
        }
    }

    async fn submit_once(
        &self,
        submitter: Submitter,
        id: &str,
        revision: u64,
        actor: &str,
    ) -> Result<Submission, Error> {
        let mut stored = self.records.existing(&self.key(id)).await?;
        if stored.status == Status::Submitted && matches!(stored.revision().checked_sub(revision), Some(0 | 1)) {
            return Ok(Submission { record: stored, is_new: false });
        }
        require_revision(&stored, revision)?;
        require_open(&stored)?;
        self.judge.require_known_version(&stored)?;
        let mut record = self.refresh(self.records.completed(stored.clone()).await?).await?;
        if submitter == Submitter::Automatic {
            record = self.follow_up(record, actor).await?;
            if record.entries != stored.entries {
                require_open(&record)?;
                stored = record.clone();
                record = self.refresh(record).await?;
            }
        }
        let is_stopped = submitter.is_stopped_by(&record);
        let mut change = match is_stopped {
            true => Change { revises: differs(&stored, &record), ..self.change(record, Action::SubmitBlocked, actor) },
            false => self.submitted(record, actor),
        };
        change.summary.automatic = Some(submitter == Submitter::Automatic);
        let record = self.records.write(change).await?;
        if is_stopped {
            let message = "the record is not submitted; amend the values or waive the findings";
            return Err(Error::new(ErrorKind::Rejected, message).with_findings(record.body.findings));
        }
        Ok(Submission { record, is_new: true })
    }

    /// The change that freezes a record, and makes it a holder of its key.
    fn submitted(&self, mut record: Record, actor: &str) -> Change {
        let keys = self.judge.index_row(&record, record.entries);
        let takes_another_key = keys.is_some_and(|keys| keys.current() != keys.held().map(|(hash, _)| hash));
        record.status = Status::Submitted;
        let drawn = record.audit().and_then(|audit| audit.value.as_ref());
        let now = (record.value().unwrap_or_default(), record.version());
        let corrected = drawn.map(|drawn| self.judge.changed_fields((&drawn.text, drawn.version), now));
        let body = &mut record.body;
        if let Some(audit) = body.audit.as_mut().filter(|_| corrected.is_some()) {
            audit.corrected = corrected;
        }
        body.findings.retain(|finding| !finding.is_open_twin() && !finding.is_audit());
        body.withdrawn = None;
        body.held_since = body.held_since.filter(|_| !takes_another_key).or(Some(Timestamp::now()));
        // What is left of `duplicate` is waived, so the record shares its key with the first holder.
        let claims_key = takes_another_key && body.findings.iter().all(|finding| finding.duplicate_of.is_none());
        Change { claims_key, event: Some(EventKind::Submitted), ..self.change(record, Action::Submit, actor) }
    }

    /// See [`Engine::recheck`](crate::engine::Engine::recheck).
    pub async fn recheck(&self, id: &str, actor: &str) -> Result<Record, Error> {
        let stored = self.records.existing(&self.key(id)).await?;
        if stored.status != Status::Submitted {
            require_open(&stored)?;
        }
        self.judge.require_known_version(&stored)?;
        let record = self.refresh(self.records.completed(stored.clone()).await?).await?;
        if stored.status == Status::Submitted {
            return Ok(record);
        }
        let record = match differs(&stored, &record) {
            true => self.records.write(self.change(record, Action::Recheck, actor)).await?,
            false => record,
        };
        self.follow_up(record, actor).await
    }
}

/// Whether a reviewer would see a difference. A new version of the context alone is none.
fn differs(a: &Record, b: &Record) -> bool {
    (a.value(), a.findings(), &a.body.skipped, &a.body.confidence)
        != (b.value(), b.findings(), &b.body.skipped, &b.body.confidence)
}
