//! Writing a record together with the audit entry that says what was done to it.

use jiff::Timestamp;

use super::{Records, catalog};
use crate::engine::error::{Error, ErrorKind};
use crate::engine::hex;
use crate::engine::key::Status;
use crate::engine::record::{Action, Difference, Entry, EntryData, EntrySummary, EventKind, Record, encoding};
use crate::engine::store::{Commit, IndexRow, Words};
use crate::engine::stored_file::StoredFile;

/// A shorter value is kept whole in each entry, which saves reading the one before it.
const SHORTEST_DIFFERENCED: usize = 1000;

/// A record as an act leaves it, and the entry that says so.
pub(crate) struct Change {
    pub(crate) record: Record,
    pub(crate) summary: EntrySummary,
    pub(crate) data: EntryData,
    /// False for an attempt that changed nothing, so that the revision which a reviewer holds stays good.
    pub(crate) revises: bool,
    pub(crate) source: Option<String>,
    pub(crate) files: Vec<StoredFile>,
    /// The holder of the lease that the write depends on.
    pub(crate) holder: Option<String>,
    pub(crate) index: Option<IndexRow>,
    /// The write must fail if another record holds the key that this one now holds.
    pub(crate) claims_key: bool,
    /// What another system must hear of it.
    pub(crate) event: Option<EventKind>,
}

impl Change {
    pub(crate) fn new(mut record: Record, action: Action, actor: &str) -> Change {
        use Action::{Add, Amend, Patch, Reject, Reopen, Waive};
        record.body.touched |= matches!(action, Add | Amend | Patch | Waive | Reject | Reopen);
        let body = &record.body;
        let summary = EntrySummary {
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
            cached_tokens: 0,
            reasoning_tokens: 0,
            automatic: None,
            event: None,
        };
        let data = EntryData { value: body.value.clone(), findings: body.findings.clone(), ..EntryData::default() };
        Change {
            record,
            summary,
            data,
            revises: true,
            source: None,
            files: Vec::new(),
            holder: None,
            index: None,
            claims_key: false,
            event: None,
        }
    }
}

impl Records {
    /// Commits a change, and gives the record as it is now stored.
    pub(crate) async fn write(&self, mut change: Change) -> Result<Record, Error> {
        require_actor(&change.summary.actor)?;
        if self.store.file_store().is_none() {
            change.data.call.iter_mut().for_each(|call| call.embed(&change.files));
            change.files.clear();
        }
        let words = self.new_words(&mut change).await?;
        change.source = change.source.map(encoding::pack);
        self.shorten_value(&mut change).await?;
        loop {
            let (record, commit) = self.commit_of(&change, words.clone())?;
            let Err(error) = self.store.commit(commit).await.map_err(Error::from) else {
                let (document, id, revision) = (record.document(), record.id(), record.revision());
                let (action, findings) = (change.summary.action.name(), record.findings().len());
                tracing::debug!(document, id, action, revision, findings, "recorded");
                return Ok(record);
            };
            let is_stale = error.kind() == ErrorKind::Conflict && !error.is_lost_lease();
            if !is_stale || !self.follow_acknowledgements(&mut change).await? {
                return Err(error);
            }
        }
    }

    /// Puts a difference in place of the entry's value, if that is long and much like the latest one in the trail.
    async fn shorten_value(&self, Change { record, data, .. }: &mut Change) -> Result<(), Error> {
        let Some(value) = &data.value else { return Ok(()) };
        let hash = |value: &str| hex::sha256(value).chars().take(32).collect::<String>();
        let own = (value.len() >= SHORTEST_DIFFERENCED).then(|| hash(value));
        let is_long = own.is_some();
        let Some(latest) = std::mem::replace(&mut record.body.last_in_trail, own).filter(|_| is_long) else {
            return Ok(());
        };
        let stored = self.existing(record.key()).await?;
        let before = stored.value().filter(|before| hash(before) == latest);
        let difference = before.map(|before| Difference::between(before, value));
        data.difference = difference.filter(|difference| difference.size() < value.len() / 8);
        data.value.take_if(|_| data.difference.is_some());
        Ok(())
    }

    /// The words that the catalog is to find the record by, if they may have changed.
    async fn new_words(&self, change: &mut Change) -> Result<Option<Words>, Error> {
        let Change { record, source, summary, .. } = change;
        let wording = catalog::wording(record);
        let is_reworded = wording != record.body.wording || summary.action.erases();
        record.body.wording = wording;
        Ok(match source.as_deref() {
            _ if self.store.catalog().is_none() => None,
            Some(source) => Some(catalog::words(record, Some(source))),
            None if is_reworded => Some(self.words(record).await?),
            None => None,
        })
    }

    /// The record as the change leaves it, and the commit that stores it.
    fn commit_of(&self, change: &Change, words: Option<Words>) -> Result<(Record, Commit), Error> {
        let (mut record, mut summary) = (change.record.clone(), change.summary.clone());
        let action = summary.action;
        record.entries = record.entries.saturating_add(1);
        if change.revises {
            record.body.revision = record.body.revision.saturating_add(1);
        }
        if change.revises || matches!(record.status, Status::Failed | Status::Queued) {
            record.body.updated_at = summary.at;
        }
        summary.revision = record.body.revision;
        if let Some(stream) = record.body.stream.as_mut().filter(|_| action == Action::Erase) {
            stream.erase();
        }
        if let Some(kind) = change.event.filter(|_| self.store.outbox().is_some()) {
            summary.event = Some(record.add_event(kind, summary.at)?);
        }
        let commit = Commit {
            record: record.to_row()?,
            entries: vec![Entry { number: record.entries, summary, data: change.data.clone() }.to_row()?],
            source: change.source.clone(),
            erases: action.erases(),
            holder: change.holder.clone(),
            files: change.files.clone(),
            index: change.index.clone().map(|row| row.with_entries(record.entries)),
            claims_key: change.claims_key,
            outbox: record.outbox_row(),
            catalog: self.store.catalog().map(|_| catalog::catalog_row(&record, words)),
        };
        Ok((record, commit))
    }

    /// If only acknowledgements were written since the change's record was read, puts the change after them and says so.
    /// They change no revision, so they must give no reviewer a conflict.
    async fn follow_acknowledgements(&self, change: &mut Change) -> Result<bool, Error> {
        let Some(seen) = change.record.body.stream.as_ref().filter(|_| change.summary.action != Action::Acknowledge)
        else {
            return Ok(false);
        };
        let stored = self.existing(change.record.key()).await?;
        let Some(stream) = stored.body.stream else { return Ok(false) };
        let acknowledgements = stream.acknowledgements.saturating_sub(seen.acknowledgements);
        if acknowledgements == 0 || change.record.entries.saturating_add(acknowledgements) != stored.entries {
            return Ok(false);
        }
        change.record.entries = stored.entries;
        change.record.body.stream = Some(stream);
        Ok(true)
    }
}

pub(crate) fn require_actor(actor: &str) -> Result<(), Error> {
    if actor.trim().is_empty() {
        return Err(Error::usage_error("the actor is blank; name who does this"));
    }
    Ok(())
}
