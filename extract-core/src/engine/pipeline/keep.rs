//! The third step: judging what the model answered, and writing it, or its failure, to the store.

use std::sync::Arc;

use jiff::Timestamp;

use super::Asked;
use super::enqueue::is_providers_fault;
use super::lease::{Ending, Lease};
use crate::engine::dynamic::DynEngine;
use crate::engine::error::{Error, ErrorKind};
use crate::engine::key::Status;
use crate::engine::record::{Action, Call, FileReference, Record, SentMessage};
use crate::engine::records::Change;
use crate::engine::source::Input;
use crate::engine::store::{StoreError, StoreErrorKind};
use crate::engine::stored_file::StoredFile;

/// How often a paid reply is merged again into a record that a reviewer changed at the same moment.
const MERGES: usize = 5;

/// Who writes a document's record, and what the record is to call the document.
#[derive(Clone, Copy)]
pub(crate) struct Author<'a> {
    pub(crate) actor: &'a str,
    pub(crate) name: Option<&'a str>,
}

impl DynEngine {
    /// The last of the three steps of [`extract`](Self::extract): runs the gates on what was asked, and writes the record
    /// of the document `id` with its audit entry.
    ///
    /// `extract` claims the document before it pays for it. Here that is too late, so two workers that take the steps
    /// one by one may both pay.
    ///
    /// # Errors
    ///
    /// As `extract`.
    pub async fn keep(&self, id: &str, mut asked: Asked, actor: &str) -> Result<Record, Error> {
        self.require_ready_for(id, actor)?;
        let lease = Lease::claim(&self.records.store, self.key(id), self.lease).await?;
        let kept = async {
            let before = self.load_or_blank(id).await?;
            super::require_extractable(&before)?;
            self.require_replaceable(&before).await?;
            asked.input = super::with_conventions_of(&before, asked.input);
            self.write_asked(before, &asked, Author { actor, name: None }, &lease).await
        };
        let kept = kept.await;
        lease.end(if kept.is_ok() { Ending::Committed } else { Ending::Uncommitted }).await;
        kept
    }

    /// Writes what the model answered, or that it failed to. In that case it gives the model's error.
    pub(super) async fn write_asked(
        &self,
        before: Record,
        asked: &Asked,
        author: Author<'_>,
        lease: &Lease,
    ) -> Result<Record, Error> {
        let written = async {
            let record = self.merge(before, asked, author, lease).await?;
            asked.value.as_ref().map_err(Error::clone)?;
            self.follow_up(record, author.actor).await
        };
        written.await.map_err(|error| error.with_usage(asked.usage))
    }

    async fn merge(
        &self,
        mut record: Record,
        asked: &Asked,
        author: Author<'_>,
        lease: &Lease,
    ) -> Result<Record, Error> {
        let basis = (record.status, record.body.extracted_at);
        for _ in 0..MERGES {
            let mut change = match &asked.value {
                Ok(value) => {
                    record.body.model = Some(asked.model.clone());
                    self.new_value(record, value, &asked.input, Action::Extract, author).await?
                }
                Err(error) => self.failed(record, error, &asked.input, author),
            };
            add_conversation(&mut change, asked);
            change.holder = Some(lease.holder().to_owned());
            let key = change.record.key.clone();
            let conflict = match self.records.write(change).await {
                Err(error) if error.kind() == ErrorKind::Conflict && !error.is_lost_lease() => error,
                written => return written,
            };
            // A reviewer's amendment is merged in. Any other act, or another worker's extraction, wins.
            record = self.load_or_blank(key.id()).await?;
            if (record.status, record.body.extracted_at) != basis || record.status == Status::Erased {
                return Err(conflict);
            }
        }
        Err(StoreError::from(StoreErrorKind::Conflict).into())
    }

    /// The change that gives a record a whole new value, read from `input`.
    pub(crate) async fn new_value(
        &self,
        mut record: Record,
        value: &str,
        input: &Input,
        action: Action,
        author: Author<'_>,
    ) -> Result<Change, Error> {
        let (value, source) = (value.to_owned(), input.source_to_keep());
        record.status = Status::Extracted;
        let stored_source = crate::ground::__private::store(&source);
        let judging = self.assess(record, Some(source.clone()), move |judge, record, _| {
            judge.take_answer(record, &value, &source).map_err(|findings| {
                Error::new(ErrorKind::Rejected, "the value does not have the type's shape").with_findings(findings)
            })
        });
        let mut record = judging.await?;
        self.cast_lot(&mut record)?;
        let body = &mut record.body;
        body.extracted_with.clone_from(&self.judge.fingerprint);
        body.extracted_revision = body.revision.saturating_add(1);
        body.extracted_at = Some(Timestamp::now());
        body.failure = None;
        body.failed_at = None;
        let mut change = self.change(record, action, author.actor);
        describe_document(&mut change, input, author);
        change.source = Some(stored_source);
        Ok(change)
    }

    fn failed(&self, mut record: Record, error: &Error, input: &Input, author: Author<'_>) -> Change {
        record.body.failed_at = Some(Timestamp::now());
        if record.status == Status::Queued {
            record.body.failure = Some(error.code().to_owned());
            if !is_providers_fault(error.code()) {
                record.status = Status::Failed;
            }
        }
        let mut change = self.change(record, Action::ExtractFailed, author.actor);
        if change.record.status == Status::Failed {
            change.record.body.failure = Some(error.code().to_owned());
            describe_document(&mut change, input, author);
        }
        change.revises = false;
        change.data.value = None;
        change.data.findings = error.findings().to_vec();
        change.summary.failure = Some(error.code().to_owned());
        change.summary.version = self.judge.root().version;
        change.summary.fingerprint.clone_from(&self.judge.fingerprint);
        change.summary.context_version = self.judge.context_version();
        change
    }
}

/// Notes what the record's document is called, which conventions it follows, and which file it is.
fn describe_document(change: &mut Change, input: &Input, author: Author<'_>) {
    let body = &mut change.record.body;
    body.name = author.name.map(str::to_owned).or(body.name.take());
    body.conventions = input.source().conventions();
    body.original = input.original.as_ref().map(FileReference::from);
    change.files.extend(input.original.clone());
}

fn add_conversation(change: &mut Change, asked: &Asked) {
    let mut messages = Vec::new();
    for message in asked.request.messages() {
        let file = message.file().map(|file| StoredFile::new(file.media_type(), Arc::clone(file.shared_bytes())));
        messages.push(SentMessage::new(message, file.as_ref()));
        let is_new = |file: &StoredFile| change.files.iter().all(|other| other.hash != file.hash);
        change.files.extend(file.filter(is_new));
    }
    change.summary.model = Some(asked.model.clone());
    change.summary.set_usage(asked.usage);
    change.data.call = Some(Call {
        schema: asked.request.schema().as_str().to_owned(),
        instructions: asked.request.instructions().to_owned(),
        messages,
        answers: asked.answers.clone(),
    });
}
