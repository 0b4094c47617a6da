//! One document from its claim to its record, in three steps: prepare, ask and keep.

mod ask;
mod assess;
mod duplicates;
mod enqueue;
mod follow_up;
mod keep;
mod lease;
mod load;
mod prepare;

use std::pin::pin;
use std::sync::Arc;

use futures_util::future::{Either, select};
use tracing::Instrument as _;
use tracing::field::Empty;

pub use ask::Asked;
pub(crate) use enqueue::{part_name, require_nesting};
pub(crate) use keep::Author;
use lease::{Ending, Lease};
pub(crate) use load::{require_open, require_revision};
pub use prepare::Prepared;

use super::dynamic::DynEngine;
use super::error::{Error, ErrorKind};
use super::key::{Key, Status};
use super::message::BoxFuture;
use super::model::Usage;
use super::record::Record;
use super::records::require_actor;
use super::source::{Input, InputFile};
use super::store::{StoreError, StoreErrorKind};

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
    pub(crate) on_throttle: Arc<dyn Fn() + Send + Sync>,
    /// Completes when the call under way is to be given up.
    pub(crate) abandoned: BoxFuture<'a, ()>,
}

/// What the file of a [`Task`] turned out to be.
pub(crate) enum Loaded {
    Document(Box<Input>),
    /// Only a queued file is unpacked under its lease.
    Container(Vec<InputFile>),
}

/// How a [`Task`] ended, if it did not fail.
pub(crate) enum Ended {
    Extracted(Record, Usage),
    Unwanted(Record),
    /// The records of a queued container's files.
    Unpacked(Vec<Record>),
    Abandoned,
}

impl DynEngine {
    /// See [`Engine::extract`](super::Engine::extract). It claims the document, and then takes the steps
    /// [`prepare`](Self::prepare), [`ask`](Self::ask) and [`keep`](Self::keep).
    pub async fn extract(&self, id: &str, input: Input, actor: &str) -> Result<Record, Error> {
        let task = Task {
            id,
            author: Author { actor, name: None },
            wanted: &|record| require_extractable(record).is_ok(),
            input: Box::pin(async { Ok(Loaded::Document(Box::new(input))) }),
            is_queued: false,
            on_throttle: Arc::new(|| ()),
            abandoned: Box::pin(std::future::pending()),
        };
        match self.run(task).await? {
            Ended::Extracted(record, _) => Ok(record),
            Ended::Unwanted(record) => require_extractable(&record).map(|()| record),
            Ended::Unpacked(_) | Ended::Abandoned => Err(Error::set_up("the extraction was stopped")),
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
        if let Some(record) = self.records.get(&key).await?.filter(|record| !(task.wanted)(record)) {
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
            Err(error) => tracing::warn!(code = error.code(), "failed"),
        });
        lease
            .end(if matches!(ended, Ok(Ended::Extracted(..))) { Ending::Committed } else { Ending::Uncommitted })
            .await;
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
        let Task { id, author, wanted, input, is_queued, on_throttle, abandoned } = task;
        // Another worker may have finished between the first look and the claim.
        let before = self.load_or_blank(id).await?;
        if !wanted(&before) {
            return Ok(Ended::Unwanted(before));
        }
        self.require_replaceable(&before).await?;

        let converse = async {
            let input = match input.await? {
                Loaded::Document(input) => with_conventions_of(&before, *input),
                Loaded::Container(files) => {
                    return self.write_unpacked(before.clone(), files, author.actor, lease).await.map(Either::Right);
                }
            };
            let mut prepared = self.off_the_task(|engine| engine.prepare(input)).await??;
            prepared.request = prepared.request.on_throttle(move || on_throttle());
            self.ask(prepared).await.map(Either::Left)
        };
        let asked = match select(pin!(converse), select(abandoned, pin!(lease.lost()))).await {
            Either::Left((Ok(Either::Left(asked)), _)) => asked,
            Either::Left((Ok(Either::Right(parts)), _)) => return Ok(Ended::Unpacked(parts)),
            Either::Left((Err(error), _)) => {
                if is_queued && error.kind() == ErrorKind::Input {
                    self.write_unreadable(before.clone(), &error, author, lease).await?;
                }
                return Err(error);
            }
            Either::Right((Either::Left(_), _)) => return Ok(Ended::Abandoned),
            Either::Right((Either::Right(_), _)) => return Err(StoreError::from(StoreErrorKind::LeaseLost).into()),
        };
        let span = tracing::Span::current();
        span.record("source_bytes", asked.input.source().text().len());
        span.record("input_tokens", asked.usage.input_tokens()).record("output_tokens", asked.usage.output_tokens());
        Ok(Ended::Extracted(self.write_asked(before, &asked, author, lease).await?, asked.usage))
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
