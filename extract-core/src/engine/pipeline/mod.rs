//! One document from its claim to its record, in three steps: prepare, ask and keep.

mod ask;
mod assess;
mod attempts;
mod calls;
mod duplicates;
mod enqueue;
mod follow_up;
mod keep;
mod lease;
mod load;
mod parts;
mod prepare;
mod sorting;
mod work;

use tracing::Instrument as _;
use tracing::field::Empty;

pub use ask::Asked;
use attempts::Tier;
pub(crate) use calls::{Budget, Calls};
pub(crate) use enqueue::{part_name, require_nesting};
pub(crate) use keep::Author;
use lease::{Ending, Lease};
pub(crate) use load::{require_open, require_revision};
pub use prepare::Prepared;
use work::Work;

use super::dynamic::DynEngine;
use super::error::{Error, ErrorKind};
use super::key::{Key, Status};
use super::message::BoxFuture;
use super::model::Usage;
use super::record::Record;
use super::records::require_actor;
use super::source::{Input, InputFile};

/// One document to extract, and the terms.
pub(crate) struct Task<'a> {
    pub(crate) id: &'a str,
    pub(crate) author: Author<'a>,
    /// Whether a document that has this record needs a call.
    pub(crate) wanted: &'a (dyn Fn(&Record) -> bool + Sync),
    /// It is not polled unless the document is wanted and its lease is granted.
    pub(crate) input: BoxFuture<'a, Result<Loaded, Error>>,
    /// The document's file is in the store's queue, which it must leave even if it cannot be read.
    pub(crate) is_queued: bool,
    pub(crate) calls: Calls,
    /// Completes when the call under way is to be given up.
    pub(crate) abandoned: BoxFuture<'a, ()>,
}

/// What the file of a [`Task`] turned out to be.
pub(crate) enum Loaded {
    Document(Box<Input>),
    /// Only a queued file is unpacked under its lease.
    Container(Vec<InputFile>),
}

impl From<Input> for Loaded {
    fn from(input: Input) -> Loaded {
        Loaded::Document(Box::new(input))
    }
}

/// How a [`Task`] ended, if it did not fail.
pub(crate) enum Ended {
    /// The record has a new value or, if it is a file's own, a new sorting.
    Extracted(Record, Usage),
    Unwanted(Record),
    /// The records of a queued container's files.
    Unpacked(Vec<Record>),
}

impl DynEngine {
    /// See [`Engine::extract`](super::Engine::extract). It claims the document, and then takes the steps
    /// [`prepare`](Self::prepare), [`ask`](Self::ask) and [`keep`](Self::keep).
    pub async fn extract(&self, id: &str, input: Input, actor: &str) -> Result<Record, Error> {
        let name = input.name.clone();
        let task = Task {
            id,
            author: Author { actor, name: name.as_deref() },
            wanted: &|record| require_extractable(record).is_ok(),
            input: Box::pin(async { Ok(input.into()) }),
            is_queued: false,
            calls: Calls::new(Calls::CONCURRENCY, Budget::default()),
            abandoned: Box::pin(std::future::pending()),
        };
        match self.run(task).await? {
            Ended::Extracted(record, _) => Ok(record),
            Ended::Unwanted(record) => require_extractable(&record).map(|()| record),
            Ended::Unpacked(_) => Err(Error::stopped()),
        }
    }

    /// Fails if anything that is known beforehand would waste a call to the model.
    pub(crate) fn require_ready(&self, actor: &str) -> Result<(), Error> {
        self.judge.require_context()?;
        self.require_capabilities()?;
        require_actor(actor)?;
        self.require_model().map(drop)
    }

    fn require_ready_for(&self, id: &str, actor: &str) -> Result<(), Error> {
        self.require_ready(actor).and_then(|()| require_id(id))
    }

    pub(crate) async fn run(&self, task: Task<'_>) -> Result<Ended, Error> {
        self.require_ready_for(task.id, task.author.actor)?;
        let key = self.key(task.id);
        let is_done = |record: &Record| !(task.wanted)(record) && !self.awaits_escalation(record);
        if let Some(record) = self.records.get(&key).await?.filter(is_done) {
            return Ok(Ended::Unwanted(record));
        }
        let span = tracing::info_span!(
            "extract",
            document = key.document(),
            id = key.id(),
            source_bytes = Empty,
            input_tokens = Empty,
            output_tokens = Empty,
        );
        let lease = Lease::claim(&self.records.store, key, self.lease).await?;
        let ended = Box::pin(self.run_leased(task, &lease)).instrument(span.clone()).await;
        span.in_scope(|| match &ended {
            Ok(Ended::Extracted(record, _)) => {
                let codes: Vec<&str> = record.findings().iter().take(20).map(|finding| finding.code()).collect();
                tracing::info!(findings = record.findings().len(), ?codes, "extracted");
            }
            Ok(_) => {}
            Err(error) if error.is_stopped() => {}
            Err(error) => tracing::warn!(code = error.code(), "failed"),
        });
        // The write before a possible escalation leaves the lease standing.
        let is_committed = matches!(ended, Ok(Ended::Extracted(..))) && self.escalation.is_none();
        lease.end(if is_committed { Ending::Committed } else { Ending::Uncommitted }).await;
        ended
    }

    /// Fails if a new extraction would lose something of the record that this build cannot carry over.
    async fn require_replaceable(&self, record: &Record) -> Result<(), Error> {
        self.judge.require_known_version(record)?;
        if !record.amendments().is_empty() {
            self.judge.upgrade(&mut record.clone())?;
        }
        if record.value().is_some() {
            // A source that a newer release wrote cannot be read.
            self.records.source(record.key()).await?;
        }
        Ok(())
    }

    async fn run_leased(&self, task: Task<'_>, lease: &Lease) -> Result<Ended, Error> {
        let Task { id, author, wanted, input, is_queued, calls, abandoned } = task;
        // Another worker may have finished between the first look and the claim.
        let record = self.load_or_blank(id).await?;
        let tier = match wanted(&record) {
            true if self.escalation.is_some() => Tier::First,
            true => Tier::Only,
            false if self.awaits_escalation(&record) => Tier::Stronger,
            false => return Ok(Ended::Unwanted(record)),
        };
        self.require_replaceable(&record).await?;

        let mut work = Work { author, lease, calls, abandoned, tier, record, usage: Usage::default() };
        let ended = work.run(self, input).await;
        let Work { record, usage, .. } = work;
        let is_waiting = record.status == Status::Queued && (is_queued || record.body.part_of.is_some());
        if let Err(error) = &ended
            && is_waiting
            && matches!(error.kind(), ErrorKind::Input | ErrorKind::Limit | ErrorKind::WrongStatus)
        {
            self.write_given_up(record, error, author.actor, lease).await.map_err(|error| error.with_usage(usage))?;
        }
        ended.map_err(|error| error.with_usage(usage))
    }
}

pub(crate) fn require_id(id: &str) -> Result<(), Error> {
    match (1..=Key::MAX_ID_BYTES).contains(&id.len()) {
        true => Ok(()),
        false => Err(Error::input(format!("a document's id must have 1 to {} bytes", Key::MAX_ID_BYTES))),
    }
}

fn require_extractable(record: &Record) -> Result<(), Error> {
    if matches!(record.status, Status::Failed | Status::Queued) { Ok(()) } else { require_open(record) }
}

/// A date order or a decimal mark that was once stated for a document holds until another is stated.
pub(crate) fn with_conventions_of(record: &Record, input: Input) -> Input {
    input.map_source(|source| source.with_default_conventions(record.body.conventions))
}
