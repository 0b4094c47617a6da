//! Many documents, a few at a time. The store does the coordinating, so any number of batches can share one.

mod job;
mod outcome;
mod pace;
mod stop;

use std::collections::VecDeque;
use std::fmt;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::{Either, select};
use futures_util::stream::{FuturesUnordered, StreamExt as _};
use jiff::Timestamp;
use tokio::time::Instant;
use tracing::Instrument as _;

pub use job::Job;
pub use outcome::{Outcome, Summary};
use pace::{Pace, Turn};
pub use stop::Stop;

use super::any::AnyEngine;
use super::extraction::{Ended, Task};
use super::{Error, ErrorKind, Record, Status, model};

/// How soon a document that another worker holds is looked at again.
const LOOK_AGAIN: Duration = Duration::from_millis(500);
/// After this many documents in a row without an answer, the server is taken to be down.
const MAX_UNANSWERED: u32 = 16;

/// Which documents that already have a value are extracted again. A submitted one never is.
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
    engine: AnyEngine,
    actor: String,
    concurrency: usize,
    again: Again,
    submits: bool,
    stop: Stop,
}

impl AnyEngine {
    /// See [`Engine::batch`](super::Engine::batch).
    pub fn batch(&self, actor: &str) -> Batch {
        Batch {
            engine: self.clone(),
            actor: actor.to_owned(),
            concurrency: 4,
            again: Again::Never,
            submits: false,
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

    /// Also submits each record that has no finding, and that no reviewer has touched since its extraction.
    #[must_use]
    pub fn with_submit(self) -> Batch {
        Batch { submits: true, ..self }
    }

    /// Ends early when `stop` says so.
    #[must_use]
    pub fn with_stop(self, stop: Stop) -> Batch {
        Batch { stop, ..self }
    }

    /// Does the jobs that are not done, and calls `report` as each ends. It takes them one at a time, and keeps none.
    ///
    /// A document that another worker holds is waited for, and taken over if that worker has died. A failed document
    /// stops nothing, unless the rest would fail as well: see [`Summary::fatal`].
    ///
    /// # Errors
    ///
    /// If the engine lacks its model or its context.
    pub async fn run(
        &self,
        jobs: impl IntoIterator<Item = Job>,
        report: impl FnMut(&Job, &Outcome),
    ) -> Result<Summary, Error> {
        self.engine.ready(&self.actor)?;
        let span = tracing::info_span!("batch", document = self.engine.document.root.name, self.concurrency);
        let summary = self.drive(jobs.into_iter().fuse(), report).instrument(span.clone()).await;
        span.in_scope(|| tracing::info!(%summary, "ended"));
        Ok(summary)
    }

    async fn drive(&self, mut jobs: impl Iterator<Item = Job>, mut report: impl FnMut(&Job, &Outcome)) -> Summary {
        let (pace, began) = (Arc::new(Pace::new(self.concurrency)), Timestamp::now());
        let (mut summary, mut unanswered) = (Summary::default(), 0);
        let (mut running, mut held) = (FuturesUnordered::new(), VecDeque::<(Instant, Job)>::new());
        loop {
            let going = summary.fatal.is_none() && !self.stop.is_requested();
            while going && running.len() < pace.limit() {
                let due = held.pop_front_if(|(when, _)| *when <= Instant::now()).map(|(_, job)| job);
                let Some(job) = due.or_else(|| jobs.next()) else { break };
                running.push(self.attempt(job, pace.turn(), began));
            }
            let wake = held.front().map(|(when, _)| *when).filter(|_| going && running.len() < pace.limit());
            let finished = match wake {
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
            let Some((job, ended)) = finished else { continue };
            let outcome = match ended {
                Ok(Ended::Extracted(record, usage)) => {
                    (unanswered, summary.usage) = (0, summary.usage + usage);
                    Outcome::Extracted(record)
                }
                Ok(Ended::Unwanted(record)) => Outcome::Skipped(record),
                Ok(Ended::Abandoned) => {
                    summary.unfinished = true;
                    continue;
                }
                // Whoever came first has the document. The next look finds their record, or their expired lease.
                Err(error) if matches!(error.kind(), ErrorKind::Busy | ErrorKind::Conflict) => {
                    summary.usage += error.usage();
                    held.push_back((Instant::now() + LOOK_AGAIN, job));
                    continue;
                }
                Err(error) => {
                    summary.usage += error.usage();
                    let kind = error.model().map(model::ModelError::kind);
                    unanswered = if kind == Some(model::ErrorKind::Transport) { unanswered + 1 } else { 0 };
                    if error.__is_fatal() || unanswered >= MAX_UNANSWERED {
                        summary.fatal.get_or_insert_with(|| error.clone());
                    }
                    Outcome::Failed(error)
                }
            };
            summary.count(&outcome);
            report(&job, &outcome);
        }
        summary.unfinished |= !held.is_empty() || jobs.next().is_some();
        summary
    }

    async fn attempt(&self, mut job: Job, turn: Turn, began: Timestamp) -> (Job, Result<Ended, Error>) {
        let ended = async {
            let (id, input) = job.open().await?;
            let (wanted, listener) = (&|record: &Record| self.wants(record, began), turn.clone());
            let on_throttle = Arc::new(move || listener.throttled());
            let task = Task { id: &id, name: job.name(), actor: &self.actor, wanted, on_throttle, stop: &self.stop };
            let mut ended = self.engine.run(&task, input).await?;
            match &mut ended {
                Ended::Extracted(record, usage) => {
                    turn.succeeded();
                    self.submit(record).await.map_err(|error| error.with_usage(*usage))?;
                }
                Ended::Unwanted(record) => self.submit(record).await?,
                Ended::Abandoned => {}
            }
            Ok(ended)
        };
        let ended = ended.await;
        (job, ended)
    }

    /// Submits a record that has nothing to review, if the caller asked for that.
    async fn submit(&self, record: &mut Record) -> Result<(), Error> {
        // A record that a reviewer has touched or reopened is theirs to submit.
        let untouched = record.body.revision == record.body.extracted_revision;
        if self.submits && record.status == Status::Extracted && untouched && !record.is_flagged() {
            *record = match self.engine.submit(record.id(), record.revision(), &self.actor).await {
                Ok(submission) => submission.record().clone(),
                Err(error) if error.kind() == ErrorKind::Store => return Err(error),
                Err(_) => self.engine.records.existing(record.key()).await?,
            };
        }
        Ok(())
    }

    fn wants(&self, record: &Record, began: Timestamp) -> bool {
        match (record.status, self.again) {
            (Status::Failed, _) => true,
            (Status::Extracted, Again::Stale) => record.body.extracted_with != self.engine.fingerprint,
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
