//! Writing a record together with the audit entry that says what was done to it.

use jiff::Timestamp;

use super::Records;
use crate::engine::error::Error;
use crate::engine::key::Status;
use crate::engine::record::{Action, Entry, EntryData, EntrySummary, Record};
use crate::engine::store::{Commit, IndexRow};
use crate::engine::stored_file::StoredFile;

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
        }
    }
}

impl Records {
    /// Commits a change, and gives the record as it is now stored.
    pub(crate) async fn write(&self, change: Change) -> Result<Record, Error> {
        let Change { mut record, mut summary, mut data, revises, source, mut files, holder, index, claims_key } =
            change;
        require_actor(&summary.actor)?;
        record.entries = record.entries.saturating_add(1);
        if revises {
            record.body.revision = record.body.revision.saturating_add(1);
        }
        if revises || record.status == Status::Failed {
            record.body.updated_at = summary.at;
        }
        summary.revision = record.body.revision;
        if self.store.file_store().is_none() {
            data.call.iter_mut().for_each(|call| call.embed(&files));
            files.clear();
        }
        let action = summary.action;
        let entries = vec![Entry { number: record.entries, summary, data }.to_row()?];
        let erases = action == Action::Erase;
        let commit = Commit { record: record.to_row()?, entries, source, erases, holder, files, index, claims_key };
        self.store.commit(commit).await?;
        let (document, id, revision) = (record.document(), record.id(), record.revision());
        tracing::debug!(document, id, action = action.name(), revision, findings = record.findings().len(), "recorded");
        Ok(record)
    }
}

pub(crate) fn require_actor(actor: &str) -> Result<(), Error> {
    if actor.trim().is_empty() {
        return Err(Error::usage_error("the actor is blank; name who does this"));
    }
    Ok(())
}
