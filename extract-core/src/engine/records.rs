//! What can be done with records without knowing their types: reading, reopening, erasing and copying.

use std::fmt;
use std::sync::Arc;

use jiff::Timestamp;

use super::audit::{Data, Summary};
use super::record::Body;
use super::store::{Commit, EntryRow, Key, Query, RecordRow, Store, StoreError, StoreErrorKind};
use super::{Action, Entry, Error, ErrorKind, Record, Status};
use crate::Source;

/// The records of a store, of every type. Clones share the store.
#[derive(Clone)]
pub struct Records {
    pub(super) store: Arc<dyn Store>,
}

impl Records {
    /// The records in `store`.
    pub fn new(store: impl Store + 'static) -> Records {
        Records { store: Arc::new(store) }
    }

    /// The record under `key`, in any status.
    pub async fn get(&self, key: &Key) -> Result<Option<Record>, Error> {
        Ok(self.store.record(key).await?.as_ref().map(Record::from_row).transpose()?)
    }

    /// The records that match `query`, in any status unless it names one. They are read a page at a time.
    pub fn list(&self, query: Query) -> Listing {
        Listing { store: Arc::clone(&self.store), query, page: Vec::new().into_iter(), cursor: None, ended: false }
    }

    /// A record's audit trail, oldest first.
    pub async fn trail(&self, key: &Key) -> Result<Vec<Entry>, Error> {
        Ok(self.store.trail(key).await?.iter().map(Entry::from_row).collect::<Result<_, _>>()?)
    }

    /// The source that a record was extracted from. An erased or a failed record has none.
    pub async fn source(&self, key: &Key) -> Result<Option<Source>, Error> {
        let Some(stored) = self.store.source(key).await? else { return Ok(None) };
        Ok(Some(crate::ground::__private::restore(&stored).ok_or(StoreError::from(StoreErrorKind::Damaged))?))
    }

    /// Opens a submitted record to change again.
    pub async fn reopen(&self, key: &Key, revision: u64, actor: &str) -> Result<Record, Error> {
        let mut record = self.at_revision(key, revision).await?;
        if record.status != Status::Submitted {
            let message = format!("the record is {}, and only a submitted one can be reopened", record.status);
            return Err(Error::new(ErrorKind::WrongStatus, message));
        }
        record.status = Status::Extracted;
        self.write(Change::new(record, Action::Reopen, actor)).await
    }

    /// Removes a record's source, prompts, replies and values, in any status, and leaves a tombstone. When it returns,
    /// their bytes are gone from the store's files.
    pub async fn erase(&self, key: &Key, revision: u64, actor: &str) -> Result<Record, Error> {
        let tombstone = self.erase_unscrubbed(key, revision, actor).await?;
        self.scrub().await?;
        Ok(tombstone)
    }

    /// [`erase`](Self::erase) without its slow part, for many records. Call [`scrub`](Self::scrub) after the last.
    pub async fn erase_unscrubbed(&self, key: &Key, revision: u64, actor: &str) -> Result<Record, Error> {
        let record = self.at_revision(key, revision).await?;
        let Body { revision, version, fingerprint, .. } = record.body;
        let body = Body { revision, version, fingerprint, ..Body::default() };
        let mut change = Change::new(Record { status: Status::Erased, body, ..record }, Action::Erase, actor);
        // A tombstone is erased again all the same: a failed attempt to extract it may have left a prompt.
        change.revises = record.status != Status::Erased;
        self.write(change).await
    }

    /// Removes what erased records have left behind in the store's free pages and logs.
    pub async fn scrub(&self) -> Result<(), Error> {
        Ok(self.store.scrub().await?)
    }

    /// Brings one record, with its trail and its source, up to date in another store. It writes all or nothing, and
    /// fails with [`ErrorKind::Conflict`] if the record there has a history of its own.
    pub async fn copy_to(&self, target: &Records, key: &Key) -> Result<Copied, Error> {
        let (record, mut trail, source) = self.snapshot(key).await?;
        let there = target.store.trail(key).await?;
        if !there.iter().zip(&trail).all(|(there, here)| there.summary() == here.summary()) {
            let message = "conflict: the record has another history in the target, which is left as it is";
            return Err(Error::new(ErrorKind::Conflict, message));
        }
        if there.len() >= trail.len() {
            return Ok(Copied::Current);
        }
        let entries = trail.split_off(there.len());
        let erases = !there.is_empty() && entries.iter().any(|entry| entry.data().is_none());
        target.store.commit(Commit { source, erases, ..Commit::new(record, entries) }).await?;
        if erases {
            target.scrub().await?;
        }
        Ok(if there.is_empty() { Copied::Created } else { Copied::Updated })
    }

    /// A record, its trail and its source, with no write between them.
    async fn snapshot(&self, key: &Key) -> Result<(RecordRow, Vec<EntryRow>, Option<String>), Error> {
        let record = self.store.record(key).await?.ok_or_else(not_found)?;
        let source = self.store.source(key).await?;
        let trail = self.store.trail(key).await?;
        if trail.len() as u64 != record.entries() {
            return Err(StoreError::from(StoreErrorKind::Conflict).into());
        }
        Ok((record, trail, source))
    }

    pub(super) async fn existing(&self, key: &Key) -> Result<Record, Error> {
        self.get(key).await?.ok_or_else(not_found)
    }

    pub(super) async fn at_revision(&self, key: &Key, revision: u64) -> Result<Record, Error> {
        let record = self.existing(key).await?;
        expect_revision(&record, revision)?;
        Ok(record)
    }

    /// Writes a record together with its audit entry.
    pub(super) async fn write(&self, change: Change) -> Result<Record, Error> {
        let Change { mut record, mut summary, data, revises, source, holder } = change;
        require_actor(&summary.actor)?;
        record.entries = record.entries.saturating_add(1);
        if revises {
            record.body.revision = record.body.revision.saturating_add(1);
        }
        if revises || record.status == Status::Failed {
            record.body.updated_at = summary.at;
        }
        summary.revision = record.body.revision;
        let entry = Entry { number: record.entries, summary, data };
        let (action, findings) = (entry.action(), record.findings().len());
        let commit = Commit::new(record.to_row()?, vec![entry.to_row()?]);
        self.store.commit(Commit { source, holder, erases: action == Action::Erase, ..commit }).await?;
        let (document, id, revision) = (record.document(), record.id(), record.revision());
        tracing::debug!(document, id, action = action.name(), revision, findings, "recorded");
        Ok(record)
    }
}

impl<S: Store + 'static> From<S> for Records {
    fn from(store: S) -> Records {
        Records::new(store)
    }
}

impl fmt::Debug for Records {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Records").finish_non_exhaustive()
    }
}

fn not_found() -> Error {
    Error::new(ErrorKind::NotFound, "the store has no record of this type with this id")
}

pub(super) fn require_actor(actor: &str) -> Result<(), Error> {
    if actor.trim().is_empty() {
        return Err(Error::new(ErrorKind::Usage, "the actor is blank; name who does this"));
    }
    Ok(())
}

pub(super) fn expect_revision(record: &Record, revision: u64) -> Result<(), Error> {
    if record.revision() == revision {
        return Ok(());
    }
    let now = record.revision();
    let message = format!("conflict: the record is at revision {now}, not {revision}; read it again");
    Err(Error::new(ErrorKind::Conflict, message))
}

/// A record as an act leaves it, and the entry that says so.
pub(super) struct Change {
    record: Record,
    pub(super) summary: Summary,
    pub(super) data: Data,
    /// False for an attempt that changed nothing, so that the revision which a reviewer holds stays good.
    pub(super) revises: bool,
    pub(super) source: Option<String>,
    pub(super) holder: Option<String>,
}

impl Change {
    pub(super) fn new(record: Record, action: Action, actor: &str) -> Change {
        let body = &record.body;
        let summary = Summary {
            action,
            actor: actor.to_owned(),
            at: Timestamp::now(),
            revision: body.revision,
            version: body.version,
            fingerprint: body.fingerprint.clone(),
            context_version: body.context_version.clone(),
            model: None,
            failure: None,
            input_tokens: 0,
            output_tokens: 0,
        };
        let data = Data { value: body.value.clone(), findings: body.findings.clone(), ..Data::default() };
        Change { record, summary, data, revises: true, source: None, holder: None }
    }
}

/// What [`Records::copy_to`] did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Copied {
    /// The target had no such record.
    Created,
    /// The target had an earlier state of it, and gained the entries since.
    Updated,
    /// The target had this state, or a later one.
    Current,
}

/// The records that match a query.
pub struct Listing {
    store: Arc<dyn Store>,
    query: Query,
    page: std::vec::IntoIter<RecordRow>,
    cursor: Option<String>,
    ended: bool,
}

impl Listing {
    /// The next record, or `None` after the last.
    pub async fn next(&mut self) -> Result<Option<Record>, Error> {
        while self.page.len() == 0 && !self.ended {
            let page = self.store.list(&self.query, self.cursor.as_deref()).await?;
            self.ended = page.next.is_none();
            (self.page, self.cursor) = (page.records.into_iter(), page.next);
        }
        Ok(self.page.next().as_ref().map(Record::from_row).transpose()?)
    }
}

impl fmt::Debug for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Listing").field("query", &self.query).finish_non_exhaustive()
    }
}
