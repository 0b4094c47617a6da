//! Many documents, a few at a time. The store does the coordinating, so any number of batches can share one.

mod job;
mod outcome;
mod pace;
mod queue;
mod stop;

use std::fmt;
use std::pin::pin;
use std::sync::Arc;

use futures_util::future::{Either, select};
use futures_util::stream::{FuturesUnordered, StreamExt as _};
use jiff::Timestamp;
use tracing::Instrument as _;

pub use job::Job;
use job::Opened;
pub use outcome::{Outcome, Summary};
use pace::{Pace, Turn};
use queue::Queue;
pub use stop::Stop;

use super::acts::Submitter;
use super::dynamic::DynEngine;
use super::error::{Error, ErrorKind};
use super::key::Status;
use super::model::{self, Usage};
use super::pipeline::{Author, Ended, Task};
use super::record::Record;

/// After this many documents in a row without an answer, the server is taken to be down.
const MAX_UNANSWERED: u32 = 16;

/// What came of giving a job its turn, if it did not fail.
enum Attempted {
    Done {
        outcome: Outcome,
        usage: Usage,
        submitted: u64,
    },
    Container(Vec<Job>),
    /// Its last attempt failed at this time, so other documents go first.
    PutOff(Timestamp),
    Abandoned,
}

/// Which documents that already have a value are extracted again. A submitted or a rejected one never is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Again {
    /// None, so that no document is paid for twice.
    #[default]
    Never,
    /// Those that were extracted before the type's schema, prompt or rules last changed.
    Stale,
    /// Those that were extracted before the batch began.
    All,
    /// As [`All`](Self::All), and erased ones as well.
    AllAndErased,
}

/// A run over many documents, from [`Engine::batch`](super::Engine::batch).
#[derive(Clone)]
pub struct Batch {
    engine: DynEngine,
    actor: String,
    concurrency: usize,
    again: Again,
    submits: bool,
    waits: bool,
    stop: Stop,
}

impl DynEngine {
    /// See [`Engine::batch`](super::Engine::batch).
    pub fn batch(&self, actor: &str) -> Batch {
        Batch {
            engine: self.clone(),
            actor: actor.to_owned(),
            concurrency: 4,
            again: Again::Never,
            submits: false,
            waits: true,
            stop: Stop::new(),
        }
    }
}

impl Batch {
    /// Works on this many documents at once, at the most; 4 otherwise. The number halves when the provider asks for
    /// fewer requests, and climbs back.
    #[must_use]
    pub fn with_concurrency(self, documents: usize) -> Batch {
        Batch { concurrency: documents.max(1), ..self }
    }

    /// Extracts these documents again.
    #[must_use]
    pub fn with_again(self, again: Again) -> Batch {
        Batch { again, ..self }
    }

    /// Also submits each record that has no finding, and that no person has ever added, amended, waived or reopened. The
    /// trail marks these submits as [automatic](super::Entry::is_automatic).
    #[must_use]
    pub fn with_submit(self) -> Batch {
        Batch { submits: true, ..self }
    }

    /// Leaves a document that another worker holds to that worker, rather than wait for it. The summary is then not
    /// [complete](Summary::is_complete).
    #[must_use]
    pub fn without_waiting(self) -> Batch {
        Batch { waits: false, ..self }
    }

    /// Ends early when `stop` says so.
    #[must_use]
    pub fn with_stop(self, stop: Stop) -> Batch {
        Batch { stop, ..self }
    }

    /// Does the jobs that are not done, and calls `report` as each ends. It takes them one at a time, and keeps only
    /// those whose last attempt failed, which it does after all the others.
    ///
    /// A document that another worker holds is waited for, and taken over if that worker has died. A failed document
    /// stops nothing, unless the rest would fail as well: see [`Summary::fatal`].
    ///
    /// # Errors
    ///
    /// If the engine lacks its model, its context or a capability of its store, or cannot read the stored keys.
    pub async fn run(
        &self,
        jobs: impl IntoIterator<Item = Job>,
        report: impl FnMut(&Job, &Outcome),
    ) -> Result<Summary, Error> {
        self.engine.require_ready(&self.actor)?;
        // If the stored records cannot be indexed, that is known before any call is paid for.
        self.engine.catch_up_keys().await?;
        let span = tracing::info_span!("batch", document = self.engine.document(), self.concurrency);
        let summary = self.drive(Queue::new(jobs.into_iter()), report).instrument(span.clone()).await;
        span.in_scope(|| tracing::info!(%summary, "ended"));
        Ok(summary)
    }

    async fn drive(
        &self,
        mut queue: Queue<impl Iterator<Item = Job>>,
        mut report: impl FnMut(&Job, &Outcome),
    ) -> Summary {
        let (pace, began) = (Arc::new(Pace::new(self.concurrency)), Timestamp::now());
        let (mut summary, mut unanswered, mut running) = (Summary::default(), 0, FuturesUnordered::new());
        loop {
            let going = summary.fatal.is_none() && !self.stop.is_requested();
            while going && running.len() < pace.limit() {
                let Some(mut job) = queue.next() else { break };
                let turn = pace.turn();
                running.push(async move { (self.attempt(&mut job, turn, began).await, job) });
            }
            let finished = match queue.next_due().filter(|_| going && running.len() < pace.limit()) {
                None if running.is_empty() => break,
                None => running.next().await,
                Some(when) if running.is_empty() => {
                    tokio::time::sleep_until(when).await;
                    None
                }
                Some(when) => match select(running.next(), pin!(tokio::time::sleep_until(when))).await {
                    Either::Left((finished, _)) => finished,
                    Either::Right(_) => None,
                },
            };
            let Some((attempted, job)) = finished else { continue };
            match attempted {
                Ok(Attempted::Done { outcome, usage, submitted }) => {
                    if matches!(outcome, Outcome::Extracted(_)) {
                        unanswered = 0;
                    }
                    summary.usage += usage;
                    summary.submitted += submitted;
                    summary.count(&outcome);
                    report(&job, &outcome);
                }
                Ok(Attempted::Container(jobs)) => queue.add_unpacked(jobs),
                Ok(Attempted::PutOff(failed_at)) => queue.put_off(job, failed_at),
                Ok(Attempted::Abandoned) => summary.unfinished = true,
                // Whoever came first has the document. The next look finds their record, or their expired lease.
                Err(error) if matches!(error.kind(), ErrorKind::Busy | ErrorKind::Conflict) => {
                    summary.usage += error.usage();
                    if self.waits { queue.hold(job) } else { summary.unfinished = true }
                }
                Err(error) => {
                    summary.usage += error.usage();
                    let kind = error.model().map(model::ModelError::kind);
                    let is_unanswered =
                        matches!(kind, Some(model::ErrorKind::Transport | model::ErrorKind::RateLimited));
                    unanswered = if is_unanswered { unanswered + 1 } else { 0 };
                    if error.is_fatal() || unanswered >= MAX_UNANSWERED {
                        summary.fatal.get_or_insert_with(|| error.clone());
                    }
                    let outcome = Outcome::Failed(error);
                    summary.count(&outcome);
                    report(&job, &outcome);
                }
            }
        }
        summary.unfinished |= queue.has_more();
        summary
    }

    async fn attempt(&self, job: &mut Job, turn: Turn, began: Timestamp) -> Result<Attempted, Error> {
        if job.queued_as().is_some_and(|document| document != self.engine.document()) {
            return Err(Error::usage_error("the job was queued as another type; list the queue `with_document`"));
        }
        let (id, input) = match job.open(&self.engine.decoders).await? {
            Opened::Document { id, input } => (id, input),
            Opened::Container(jobs) => return Ok(Attempted::Container(jobs)),
        };
        let is_queued = job.queued_as().is_some();
        // A queued file that has failed under another worker is not paid for again.
        let wants =
            |record: &Record| if is_queued { record.status == Status::Queued } else { self.wants(record, began) };
        let waits = |record: &Record| record.failed_at().filter(|_| !job.was_put_off && wants(record));
        let listener = turn.clone();
        let task = Task {
            id: &id,
            author: Author { actor: &self.actor, name: job.name() },
            wanted: &|record| wants(record) && waits(record).is_none(),
            input,
            is_queued,
            on_throttle: Arc::new(move || listener.throttled()),
            abandoned: Box::pin(self.stop.abandoned()),
        };
        let (mut record, usage, outcome): (_, _, fn(Record) -> Outcome) = match self.engine.run(task).await? {
            Ended::Extracted(record, usage) => {
                turn.succeeded();
                (record, usage, Outcome::Extracted)
            }
            Ended::Unwanted(record) => match waits(&record) {
                Some(failed_at) => return Ok(Attempted::PutOff(failed_at)),
                None => (record, Usage::default(), Outcome::Skipped),
            },
            Ended::Unpacked(parts) => return Ok(Attempted::Container(job.queued_parts(&parts))),
            Ended::Abandoned => return Ok(Attempted::Abandoned),
        };
        let is_submitted = self.submit(&mut record).await.map_err(|error| error.with_usage(usage))?;
        Ok(Attempted::Done { outcome: outcome(record), usage, submitted: is_submitted.into() })
    }

    /// Submits a record that has nothing to review, if the caller asked for that. It says whether this call submitted it.
    async fn submit(&self, record: &mut Record) -> Result<bool, Error> {
        if !self.submits || record.status != Status::Extracted || record.is_flagged() {
            return Ok(false);
        }
        if self.engine.records.completed(record.clone()).await?.body.touched {
            return Ok(false);
        }
        match self.engine.submit_as(Submitter::Automatic, record.id(), record.revision(), &self.actor).await {
            Ok(submission) => {
                let is_new = submission.is_new();
                *record = submission.record;
                Ok(is_new)
            }
            Err(error) if error.kind() == ErrorKind::Store => Err(error),
            Err(_) => {
                *record = self.engine.records.existing(record.key()).await?;
                Ok(false)
            }
        }
    }

    fn wants(&self, record: &Record, began: Timestamp) -> bool {
        match (record.status, self.again) {
            (Status::Failed | Status::Queued, _) => true,
            (Status::Extracted, Again::Stale) => record.body.extracted_with != self.engine.judge.fingerprint,
            (Status::Extracted, Again::All | Again::AllAndErased) => record.body.extracted_at < Some(began),
            (Status::Erased, Again::AllAndErased) => record.updated_at() < began,
            _ => false,
        }
    }
}

impl fmt::Debug for Batch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Batch");
        fields.field("concurrency", &self.concurrency).field("again", &self.again).finish_non_exhaustive()
    }
}
