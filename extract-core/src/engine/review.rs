//! A reviewer's acts that run the gates: `amend`, `waive`, `submit` and `recheck`.

use jiff::Timestamp;

use super::any::AnyEngine;
use super::record::is_within;
use super::records::{Change, expect_revision};
use super::{Action, Amendment, Error, ErrorKind, Record, Status, Waiver, value};
use crate::json::Json;

/// A record that has passed the hard gate.
#[derive(Clone, Debug)]
pub struct Submission {
    record: Record,
    new: bool,
}

impl Submission {
    /// The submitted record.
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// Whether this call submitted it. Of any number of calls on one revision, one alone is new.
    pub fn is_new(&self) -> bool {
        self.new
    }
}

impl AnyEngine {
    /// See [`Engine::amend`](super::Engine::amend).
    pub async fn amend(
        &self,
        id: &str,
        revision: u64,
        actor: &str,
        pointer: &str,
        json: &str,
    ) -> Result<Record, Error> {
        self.require_context()?;
        let new = Json::parse(json).map_err(|error| {
            usage(format!("the new value is not JSON ({error}); text and dates need their double quotes"))
        })?;
        let mut record = self.records.at_revision(&self.key(id), revision).await?;
        require_open(&record)?;
        self.require_known_version(&record)?;

        let mut document = self.upgraded(&record);
        let (path, previous) = value::set(&mut document, pointer, new).ok_or_else(|| {
            usage("the pointer names nothing in the value; write it as /lines/0/amount, or /lines/- to add an item")
        })?;
        supersede(&mut record, &path);
        let amendment = Amendment { path: path.clone(), actor: actor.to_owned(), at: Timestamp::now(), disputed: None };
        record.body.amendments.push(amendment);
        let source = self.records.source(record.key()).await?;
        let version = Some(record.version());
        self.check(&mut record, &document.to_string(), version, source.as_ref()).map_err(|findings| {
            Error::new(ErrorKind::Rejected, "the amended value does not have the type's shape").with_findings(findings)
        })?;

        let mut change = Change::new(record, Action::Amend, actor);
        (change.data.path, change.data.previous) = (Some(path), previous.as_ref().map(Json::to_string));
        self.records.write(change).await
    }

    /// See [`Engine::waive`](super::Engine::waive).
    pub async fn waive(
        &self,
        id: &str,
        revision: u64,
        actor: &str,
        pointer: &str,
        code: &str,
        reason: &str,
    ) -> Result<Record, Error> {
        if reason.trim().is_empty() {
            return Err(usage("a waiver needs a reason"));
        }
        let mut record = self.records.at_revision(&self.key(id), revision).await?;
        require_open(&record)?;
        // The findings that the reviewer has seen are stored, so a waiver can do without the context.
        if self.lacks_context().is_none() {
            self.refresh(&mut record).await?;
        }
        let (body, mut found) = (&mut record.body, false);
        for finding in body.findings.iter_mut().filter(|finding| finding.path == pointer && finding.code == code) {
            if finding.gate != 3 {
                return Err(usage("a fault of shape cannot be waived; amend the value"));
            }
            (finding.waived, found) = (true, true);
            body.waivers.retain(|waiver| !waiver.covers(finding));
            body.waivers.push(Waiver {
                path: finding.path.clone(),
                code: finding.code.clone(),
                rule: finding.rule.clone(),
                scope: finding.scope.clone(),
                reason: reason.to_owned(),
                actor: actor.to_owned(),
                at: Timestamp::now(),
            });
        }
        if !found {
            return Err(
                usage("the record has no finding with this pointer and code").with_findings(record.body.findings)
            );
        }
        let mut change = Change::new(record, Action::Waive, actor);
        change.data.path = Some(pointer.to_owned());
        (change.data.code, change.data.reason) = (Some(code.to_owned()), Some(reason.to_owned()));
        self.records.write(change).await
    }

    /// See [`Engine::submit`](super::Engine::submit).
    pub async fn submit(&self, id: &str, revision: u64, actor: &str) -> Result<Submission, Error> {
        match self.submit_once(id, revision, actor).await {
            // The write that came first may be this same submit, from elsewhere.
            Err(error) if error.kind() == ErrorKind::Conflict => self.submit_once(id, revision, actor).await,
            outcome => outcome,
        }
    }

    async fn submit_once(&self, id: &str, revision: u64, actor: &str) -> Result<Submission, Error> {
        let stored = self.records.existing(&self.key(id)).await?;
        if stored.status == Status::Submitted && matches!(stored.revision().checked_sub(revision), Some(0 | 1)) {
            return Ok(Submission { record: stored, new: false });
        }
        expect_revision(&stored, revision)?;
        require_open(&stored)?;
        let mut record = stored.clone();
        self.refresh(&mut record).await?;
        if record.is_blocked() {
            let revises = differs(&stored, &record);
            let mut change = Change::new(record, Action::SubmitBlocked, actor);
            change.revises = revises;
            let findings = self.records.write(change).await?.body.findings;
            let message = "the record is not submitted; amend the values or waive the findings";
            return Err(Error::new(ErrorKind::Rejected, message).with_findings(findings));
        }
        record.status = Status::Submitted;
        Ok(Submission { record: self.records.write(Change::new(record, Action::Submit, actor)).await?, new: true })
    }

    /// See [`Engine::recheck`](super::Engine::recheck).
    pub async fn recheck(&self, id: &str, actor: &str) -> Result<Record, Error> {
        let stored = self.records.existing(&self.key(id)).await?;
        if stored.status != Status::Submitted {
            require_open(&stored)?;
        }
        let mut record = stored.clone();
        self.refresh(&mut record).await?;
        if stored.status == Status::Submitted || !differs(&stored, &record) {
            return Ok(record);
        }
        self.records.write(Change::new(record, Action::Recheck, actor)).await
    }
}

/// Forgets the amendments that a new one at `pointer` replaces.
fn supersede(record: &mut Record, pointer: &str) {
    record.body.amendments.retain(|amendment| !is_within(&amendment.path, pointer));
    record.body.dropped.retain(|path| !is_within(path, pointer));
}

/// Whether a reviewer would see a difference. A new version of the context alone is none.
fn differs(a: &Record, b: &Record) -> bool {
    (a.value(), a.findings(), &a.body.skipped) != (b.value(), b.findings(), &b.body.skipped)
}

pub(super) fn require_open(record: &Record) -> Result<(), Error> {
    let message = match record.status {
        Status::Extracted => return Ok(()),
        Status::Submitted => "the record is submitted, and frozen; reopen it first",
        Status::Erased => "the record is erased",
        Status::Failed => "the document has no value, because its extraction failed; extract it again",
    };
    Err(Error::new(ErrorKind::WrongStatus, message))
}

fn usage(message: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Usage, message)
}
