//! The third step: judging what the model answered, and writing it, or its failure, to the store.

use std::ops::RangeInclusive;
use std::sync::Arc;

use jiff::Timestamp;

use super::Asked;
use super::ask::Conversation;
use super::attempts::{Tier, is_outage, is_providers_fault};
use super::lease::{Ending, Lease};
use super::sorting::keep_pages;
use crate::engine::dynamic::DynEngine;
use crate::engine::error::{Error, ErrorKind};
use crate::engine::key::Status;
use crate::engine::record::{Action, Call, FileReference, Record, RecordedFinding, SentMessage, Unfinished};
use crate::engine::records::Change;
use crate::engine::source::Input;
use crate::engine::store::{StoreError, StoreErrorKind};
use crate::engine::stored_file::StoredFile;
use crate::long::Disagreement;

/// How often a paid reply is merged again into a record that a reviewer changed at the same moment.
const MERGES: usize = 5;

/// Who writes a document's record, and what the record is to call the document.
#[derive(Clone, Copy)]
pub(crate) struct Author<'a> {
    pub(crate) actor: &'a str,
    pub(crate) name: Option<&'a str>,
}

/// A conversation that has ended, with all that its entry in the trail needs.
#[derive(Clone, Copy)]
pub(super) struct Attempt<'a> {
    pub(super) input: &'a Input,
    pub(super) conversation: &'a Conversation,
    pub(super) purpose: Purpose<'a>,
    pub(super) author: Author<'a>,
    pub(super) lease: &'a Lease,
    pub(super) tier: Tier,
}

/// What a conversation was about.
#[derive(Clone, Copy)]
pub(super) enum Purpose<'a> {
    Document,
    /// A step within an attempt. `digest` names the text and the type that it holds for.
    Part {
        pages: &'a RangeInclusive<u32>,
        digest: &'a str,
    },
    /// The end of an attempt in parts, with the places on which they differ.
    Merged(&'a [Disagreement]),
    Sorting,
}

impl Attempt<'_> {
    /// Whether nothing more is written under the lease, which a commit that names its holder ends.
    fn is_last(&self) -> bool {
        match self.purpose {
            Purpose::Part { .. } => false,
            Purpose::Sorting if self.conversation.value.is_ok() => false,
            _ => self.tier != Tier::First,
        }
    }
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
    pub async fn keep(&self, id: &str, asked: Asked, actor: &str) -> Result<Record, Error> {
        self.require_ready_for(id, actor)?;
        let lease = Lease::claim(&self.records.store, self.key(id), self.lease).await?;
        let kept = async {
            let before = self.load_or_blank(id).await?;
            super::require_extractable(&before)?;
            self.require_replaceable(&before).await?;
            let (input, conversation) = (&super::with_conventions_of(&before, asked.input), &asked.conversation);
            let (author, purpose) = (Author { actor, name: input.name.as_deref() }, Purpose::Document);
            let attempt = Attempt { input, conversation, purpose, author, lease: &lease, tier: Tier::Only };
            let record = self.commit_attempt(before, attempt).await;
            let kept = record.and_then(|record| conversation.value.clone().map(|_| record));
            kept.map_err(|error| error.with_usage(conversation.usage))
        };
        let kept = kept.await;
        lease.end(if kept.is_ok() { Ending::Committed } else { Ending::Uncommitted }).await;
        kept
    }

    /// Writes what the model answered, or that it failed to.
    pub(super) async fn commit_attempt(&self, mut record: Record, attempt: Attempt<'_>) -> Result<Record, Error> {
        let basis = (record.status, record.body.extracted_at);
        for _ in 0..MERGES {
            let mut change = self.change_of(record, attempt).await?;
            add_conversation(&mut change, attempt.conversation);
            change.holder = attempt.is_last().then(|| attempt.lease.holder().to_owned());
            let (key, is_new_value) = (change.record.key.clone(), change.summary.action == Action::Extract);
            let conflict = match self.records.write(change).await {
                Err(error) if error.kind() == ErrorKind::Conflict && !error.is_lost_lease() => error,
                Ok(record) if is_new_value => return self.follow_up(record, attempt.author.actor).await,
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

    async fn change_of(&self, mut record: Record, attempt: Attempt<'_>) -> Result<Change, Error> {
        let Attempt { input, conversation: Conversation { model, value, .. }, purpose, author, tier, .. } = attempt;
        if let Purpose::Part { pages, digest } = purpose {
            return Ok(self.part_asked(record, pages, digest, attempt));
        }
        let body = &mut record.body;
        body.attempts = body.attempts.saturating_add(u32::from(!value.as_ref().is_err_and(is_outage)));
        if value.is_ok()
            || tier == Tier::Stronger && !value.as_ref().is_err_and(|error| is_providers_fault(error.code()))
        {
            body.escalated_to = (tier == Tier::Stronger).then(|| model.clone());
        }
        // Parts that merge into no value are asked for anew.
        if value.is_ok() || matches!(purpose, Purpose::Merged(_)) {
            body.unfinished = None;
        }
        match (value, purpose) {
            (Err(error), _) => Ok(self.failed(record, error, attempt)),
            (Ok(sorting), Purpose::Sorting) => self.sorted(record, sorting, attempt).await,
            (Ok(value), _) => {
                body.model = Some(model.clone());
                let disagreements = if let Purpose::Merged(places) = purpose { places } else { &[] };
                self.new_value(record, value, disagreements, input, Action::Extract, author).await
            }
        }
    }

    /// The change that gives a record a whole new value, read from `input`.
    pub(crate) async fn new_value(
        &self,
        mut record: Record,
        value: &str,
        disagreements: &[Disagreement],
        input: &Input,
        action: Action,
        author: Author<'_>,
    ) -> Result<Change, Error> {
        let (value, source) = (value.to_owned(), input.source_to_keep());
        record.status = Status::Extracted;
        let stored_source = crate::ground::__private::store(&source);
        let disagreements = Vec::from_iter(disagreements.iter().map(RecordedFinding::of_disagreement));
        let judging = self.assess(record, Some(source.clone()), move |judge, record, _| {
            judge.take_answer(record, &value, disagreements, &source).map_err(|findings| {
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

    fn failed(&self, mut record: Record, error: &Error, attempt: Attempt<'_>) -> Change {
        record.body.failed_at = Some(Timestamp::now());
        if record.status == Status::Queued {
            record.body.failure = Some(error.code().to_owned());
            if self.attempts_left(&record) == 0 || attempt.is_last() && !is_providers_fault(error.code()) {
                record.status = Status::Failed;
            }
        }
        let mut change = self.without_value(record, Action::ExtractFailed, attempt);
        if change.record.status == Status::Failed {
            change.record.body.failure = Some(error.code().to_owned());
            describe_document(&mut change, attempt.input, attempt.author);
            if self.is_sorter() {
                keep_pages(&mut change, attempt.input);
            }
        }
        change
    }

    fn part_asked(
        &self,
        mut record: Record,
        pages: &RangeInclusive<u32>,
        digest: &str,
        attempt: Attempt<'_>,
    ) -> Change {
        let body = &mut record.body;
        if body.unfinished.as_ref().is_none_or(|begun| begun.digest != digest) {
            body.unfinished = Some(Unfinished { after: record.entries, digest: digest.to_owned() });
        }
        if record.status == Status::Failed {
            body.failure = Some("unfinished".to_owned());
            body.name = attempt.author.name.map(str::to_owned).or(body.name.take());
        }
        let mut change = self.without_value(record, Action::ExtractPart, attempt);
        change.data.pages = Some((*pages.start(), *pages.end()));
        change
    }

    /// The change for a conversation that leaves the record's value and revision as they are.
    fn without_value(&self, record: Record, action: Action, attempt: Attempt<'_>) -> Change {
        let (mut change, error) =
            (self.change(record, action, attempt.author.actor), attempt.conversation.value.as_ref().err());
        change.revises = false;
        change.data.value = None;
        change.data.findings = error.map(|error| error.findings().to_vec()).unwrap_or_default();
        change.summary.failure = error.map(|error| error.code().to_owned());
        change.summary.version = self.judge.root().version;
        change.summary.fingerprint.clone_from(&self.judge.fingerprint);
        change.summary.context_version = self.judge.context_version();
        change
    }
}

/// Notes what the record's document is called, which conventions it follows, and which file it is.
pub(super) fn describe_document(change: &mut Change, input: &Input, author: Author<'_>) {
    let body = &mut change.record.body;
    body.name = author.name.map(str::to_owned).or(body.name.take());
    body.conventions = input.source().conventions();
    // Only a file's own record keeps it, so that it can go when any of its parts is erased.
    if body.part_of.is_none() {
        body.original = input.original.as_ref().map(FileReference::from);
        change.files.extend(input.original.clone());
    }
}

fn add_conversation(change: &mut Change, asked: &Conversation) {
    let (request, mut messages) = (asked.request.as_ref(), Vec::new());
    for message in request.into_iter().flat_map(|request| request.messages()) {
        let file = message.file().map(|file| StoredFile::new(file.media_type(), Arc::clone(file.shared_bytes())));
        messages.push(SentMessage::new(message, file.as_ref()));
        let is_new = |file: &StoredFile| change.files.iter().all(|other| other.hash != file.hash);
        change.files.extend(file.filter(is_new));
    }
    change.summary.model = Some(asked.model.clone());
    change.summary.set_usage(asked.usage);
    change.data.call = Some(Call {
        schema: request.map(|request| request.schema().as_str().to_owned()).unwrap_or_default(),
        instructions: request.map(|request| request.instructions().to_owned()).unwrap_or_default(),
        messages,
        answers: asked.answers.clone(),
    });
}
