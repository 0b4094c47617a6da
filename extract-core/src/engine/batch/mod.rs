//! Many documents, a few at a time. The store does the coordinating, so any number of batches can share one.

mod attempt;
mod inbox;
mod job;
mod outcome;
mod pace;
mod queue;
mod stop;
mod stored;

use std::fmt;
use std::pin::pin;
use std::sync::Arc;

use futures_util::future::{Either, select};
use futures_util::stream::{FuturesUnordered, StreamExt as _};
use jiff::Timestamp;
use tracing::Instrument as _;

use attempt::{Attempted, Done};
pub use inbox::Inbox;
pub use job::Job;
pub use outcome::{Outcome, Summary};
use pace::Pace;
use queue::Queue;
pub use stop::Stop;

use super::dynamic::DynEngine;
use super::error::{Error, ErrorKind};
use super::model;
use super::pipeline::{Budget, Calls};

/// After this many documents in a row without an answer, the server is taken to be down.
const MAX_UNANSWERED: u32 = 16;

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

/// A run over many documents, from [`Engine::batch`](super::Engine::batch) or [`Inbox::batch`].
#[derive(Clone)]
pub struct Batch {
    engine: DynEngine,
    /// For an inbox, whose `engine` sorts files, the engines of their parts.
    part_engines: Arc<[DynEngine]>,
    budget: Budget,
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
            part_engines: Arc::default(),
            budget: Budget::default(),
            actor: actor.to_owned(),
            concurrency: Calls::CONCURRENCY,
            again: Again::Never,
            submits: false,
            waits: true,
            stop: Stop::new(),
        }
    }
}

impl Batch {
    /// Works on this many documents at once, and makes this many calls at once, at the most; 4 otherwise. The number of
    /// documents halves when the provider asks for fewer requests, and climbs back.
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

    /// Begins no more calls once this many tokens are used, as the provider counts them. The calls under way are finished
    /// and recorded, and a later batch goes on from there. Clones of this batch, and all its runs, share the budget.
    #[must_use]
    pub fn with_max_tokens(self, tokens: u64) -> Batch {
        Batch { budget: Budget::of(tokens), ..self }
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
        for engine in self.engines() {
            engine.catch_up_keys().await?;
        }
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
        let calls = &Calls::new(self.concurrency, self.budget.clone());
        let (mut summary, mut unanswered, mut running) = (Summary::default(), 0, FuturesUnordered::new());
        loop {
            let going = summary.fatal.is_none() && !summary.over_budget && !self.stop.is_requested();
            while going && running.len() < pace.limit() {
                let Some(mut job) = queue.next() else { break };
                let turn = pace.turn();
                running.push(async move { (self.attempt(&mut job, turn, calls, began).await, job) });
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
                Ok(Attempted::Done(done)) => {
                    let Done { outcome, usage, is_submitted, is_cut_short } = *done;
                    if matches!(outcome, Outcome::Extracted(_)) {
                        unanswered = 0;
                    }
                    summary.usage += usage;
                    summary.submitted += u64::from(is_submitted);
                    if is_cut_short {
                        self.note_stop(&mut summary);
                    }
                    summary.count(&outcome);
                    report(&job, &outcome);
                }
                Ok(Attempted::Holds(jobs, usage)) => {
                    summary.usage += usage;
                    queue.add_unpacked(jobs);
                }
                Ok(Attempted::PutOff(failed_at)) => queue.put_off(job, failed_at),
                Err(error) if error.is_stopped() => {
                    summary.usage += error.usage();
                    self.note_stop(&mut summary);
                }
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

    fn note_stop(&self, summary: &mut Summary) {
        summary.unfinished = true;
        summary.over_budget = self.budget.is_spent();
    }

    fn engines(&self) -> impl Iterator<Item = &DynEngine> {
        std::iter::once(&self.engine).chain(self.part_engines.iter())
    }
}

impl fmt::Debug for Batch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Batch");
        fields.field("concurrency", &self.concurrency).field("again", &self.again).finish_non_exhaustive()
    }
}
