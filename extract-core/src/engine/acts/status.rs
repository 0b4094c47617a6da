//! The acts that only change where a record stands, and so need no type: `reopen`, `reject` and `erase`.

use crate::engine::dynamic::DynEngine;
use crate::engine::error::{Error, ErrorKind};
use crate::engine::key::{Key, Status};
use crate::engine::pipeline::{require_open, require_revision};
use crate::engine::record::{Action, Audit, Body, EventKind, Record, VersionedValue};
use crate::engine::records::{Change, Records};

impl Records {
    /// Opens a submitted or a rejected record to change again. From then on only a person can submit it. An upload
    /// that has no value goes back to the queue.
    pub async fn reopen(&self, key: &Key, revision: u64, actor: &str) -> Result<Record, Error> {
        let mut record = self.load(key, revision).await?;
        // A record that the first release submitted may have been posted, so it is withdrawn like any other.
        let event = (record.status == Status::Submitted).then_some(EventKind::Withdrawn);
        let body = &mut record.body;
        match record.status {
            Status::Submitted => {
                body.withdrawn = body.value.clone().map(|text| VersionedValue { text, version: body.version });
                body.held_since = body.held_since.or(Some(body.updated_at));
            }
            Status::Rejected if body.is_replaced => {
                let message = "the record's pages were sorted into other records; change the file's sorting instead";
                return Err(Error::new(ErrorKind::WrongStatus, message));
            }
            Status::Rejected => body.attempts = 0,
            other => {
                let message = format!("the record is {other}, and only a submitted or a rejected one can be reopened");
                return Err(Error::new(ErrorKind::WrongStatus, message));
            }
        }
        let is_stored = body.queued_within.is_some() && body.original.is_some() || body.part_of.is_some();
        record.status = match &body.value {
            Some(_) => Status::Extracted,
            None if is_stored => Status::Queued,
            None => Status::Failed,
        };
        self.write(Change { event, ..Change::new(record, Action::Reopen, actor) }).await
    }

    /// Sets an open, a queued or a failed document aside, as junk or as a duplicate. It is then neither submitted nor extracted,
    /// and holds no key, until it is [reopened](Self::reopen).
    pub async fn reject(&self, key: &Key, revision: u64, actor: &str, reason: &str) -> Result<Record, Error> {
        if reason.trim().is_empty() {
            return Err(Error::usage_error("a rejection needs a reason"));
        }
        let mut record = self.load(key, revision).await?;
        match record.status {
            Status::Failed | Status::Queued => {}
            Status::Rejected => return Err(Error::new(ErrorKind::WrongStatus, "the record is rejected already")),
            _ => require_open(&record)?,
        }
        record.status = Status::Rejected;
        record.body.withdrawn = None;
        record.body.held_since = None;
        record.body.audit.iter_mut().for_each(Audit::give_up);
        let mut change = Change::new(record, Action::Reject, actor);
        change.data.reason = Some(reason.to_owned());
        self.write(change).await
    }

    /// Removes a record's source, files, prompts, replies and values, in any status, and leaves a tombstone. When it
    /// returns, their bytes are gone from the store's files.
    ///
    /// Erasing a container or a sorted file erases its parts. Erasing a part also removes the whole original and the
    /// prompt that sorted it, and the other parts keep their own text.
    pub async fn erase(&self, key: &Key, revision: u64, actor: &str) -> Result<Record, Error> {
        let tombstone = self.erase_unscrubbed(key, revision, actor).await?;
        self.scrub().await?;
        Ok(tombstone)
    }

    /// [`erase`](Self::erase) without its slow part, for many records. Call [`scrub`](Self::scrub) after the last.
    pub async fn erase_unscrubbed(&self, key: &Key, revision: u64, actor: &str) -> Result<Record, Error> {
        // The trail and the source are not needed, so that a record can be erased even if they are damaged.
        let record = self.existing(key).await?;
        require_revision(&record, revision)?;
        self.erase_with_kin(record, actor).await
    }

    pub(super) async fn erase_alone(&self, record: Record, actor: &str) -> Result<Record, Error> {
        let event = self.may_be_handed_on(&record).await.then_some(EventKind::Erased);
        let Body { revision, version, fingerprint, touched, vouched, stream, lot, audit, .. } = record.body;
        // Format 1 does not say whether a person touched it.
        let touched = touched || vouched.is_none();
        let (vouched, audit) = (Some(Vec::new()), audit.map(Audit::erased));
        let body = Body { revision, version, fingerprint, touched, vouched, stream, lot, audit, ..Body::default() };
        // These name other records, and hold no document data.
        let Body { parts, sorting, part_of, is_replaced, .. } = record.body;
        let body = Body { parts, sorting, part_of, is_replaced, ..body };
        let mut change = Change::new(Record { status: Status::Erased, body, ..record }, Action::Erase, actor);
        // A tombstone is erased again all the same: a failed attempt to extract it may have left a prompt.
        change.revises = record.status != Status::Erased;
        change.event = event;
        self.write(change).await
    }

    /// Whether another system may hold data of the record, because it has been submitted since it was last erased.
    async fn may_be_handed_on(&self, record: &Record) -> bool {
        let is_handed_on = |record: &Record| {
            record.status == Status::Submitted
                || record.body.withdrawn.is_some()
                || record.body.stream.as_ref().is_some_and(|stream| stream.is_handed_on)
        };
        // Only its trail says whether the first release reopened a record.
        is_handed_on(record) || self.completed(record.clone()).await.is_ok_and(|record| is_handed_on(&record))
    }
}

impl DynEngine {
    /// See [`Records::reopen`].
    pub async fn reopen(&self, id: &str, revision: u64, actor: &str) -> Result<Record, Error> {
        self.records.reopen(&self.key(id), revision, actor).await
    }

    /// See [`Records::reject`].
    pub async fn reject(&self, id: &str, revision: u64, actor: &str, reason: &str) -> Result<Record, Error> {
        self.records.reject(&self.key(id), revision, actor, reason).await
    }

    /// See [`Records::erase`].
    pub async fn erase(&self, id: &str, revision: u64, actor: &str) -> Result<Record, Error> {
        self.records.erase(&self.key(id), revision, actor).await
    }
}
