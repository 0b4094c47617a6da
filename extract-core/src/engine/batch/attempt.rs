//! One job's turn in a batch: whether it is wanted, which engine does it, and what follows from that.

use jiff::Timestamp;

use super::job::Opened;
use super::pace::Turn;
use super::{Again, Batch, Job, Outcome};
use crate::engine::acts::Submitter;
use crate::engine::dynamic::DynEngine;
use crate::engine::error::{Error, ErrorKind};
use crate::engine::key::Status;
use crate::engine::model::Usage;
use crate::engine::pipeline::{Author, Calls, Ended, Task};
use crate::engine::record::Record;

/// What came of giving a job its turn, if it did not fail.
pub(super) enum Attempted {
    Done(Box<Done>),
    /// It is a container or a sorted file, and these are the jobs within it.
    Holds(Vec<Job>, Usage),
    /// Its last attempt failed at this time, so other documents go first.
    PutOff(Timestamp),
}

pub(super) struct Done {
    pub(super) outcome: Outcome,
    pub(super) usage: Usage,
    pub(super) is_submitted: bool,
    /// The batch was stopped before the stronger model was asked.
    pub(super) is_cut_short: bool,
}

impl Attempted {
    fn passed_over(record: Record) -> Attempted {
        let outcome = if record.status == Status::Other { Outcome::Other(record) } else { Outcome::Skipped(record) };
        Attempted::Done(Box::new(Done { outcome, usage: Usage::default(), is_submitted: false, is_cut_short: false }))
    }
}

impl Batch {
    pub(super) async fn attempt(
        &self,
        job: &mut Job,
        turn: Turn,
        calls: &Calls,
        began: Timestamp,
    ) -> Result<Attempted, Error> {
        let (id, input, file) = match job.open(&self.engine.decoders).await? {
            Opened::Document { id, input, file } => (id, input, file),
            Opened::Container(jobs) => return Ok(Attempted::Holds(jobs, Usage::default())),
        };
        let engine = match (self.engine_of(job)?, job.part_key()) {
            (Some(engine), _) => engine,
            (None, Some(key)) => return Ok(Attempted::passed_over(self.engine.records.existing(key).await?)),
            (None, None) => {
                return Err(Error::usage_error("the job was queued as another type; list the queue `with_document`"));
            }
        };
        if job.document().is_none()
            && self.again != Again::AllAndErased
            && let Some(tombstone) = self.erased_before_sorting(&id).await?
        {
            return Ok(Attempted::passed_over(tombstone));
        }
        let is_queued = job.is_queued();
        // A queued file that has failed under another worker is not paid for again.
        let wants = |record: &Record| {
            if is_queued { record.status == Status::Queued } else { self.wants(engine, record, began) }
        };
        let waits = |record: &Record| record.failed_at().filter(|_| !job.was_put_off && wants(record));
        let listener = turn.clone();
        let task = Task {
            id: &id,
            author: Author { actor: &self.actor, name: job.name() },
            wanted: &|record| wants(record) && waits(record).is_none(),
            input,
            is_queued,
            calls: calls.on_throttle(move || listener.throttled()),
            abandoned: Box::pin(self.stop.abandoned()),
        };
        let (mut record, usage, outcome): (_, _, fn(Record) -> Outcome) = match engine.run(task).await? {
            Ended::Extracted(record, usage) => {
                turn.succeeded();
                (record, usage, Outcome::Extracted)
            }
            Ended::Unwanted(record) => match waits(&record) {
                Some(failed_at) => return Ok(Attempted::PutOff(failed_at)),
                None => (record, Usage::default(), Outcome::Skipped),
            },
            Ended::Unpacked(parts) => return Ok(Attempted::Holds(job.queued_parts(&parts), Usage::default())),
        };
        if record.status == Status::Sorted {
            return Ok(Attempted::Holds(job.sorted_parts(&engine.records, &record, file.as_deref()), usage));
        }
        let is_cut_short = engine.awaits_escalation(&record) && (self.budget.is_spent() || self.stop.is_requested());
        let is_submitted = self.submit(engine, &mut record).await.map_err(|error| error.with_usage(usage))?;
        Ok(Attempted::Done(Box::new(Done { outcome: outcome(record), usage, is_submitted, is_cut_short })))
    }

    /// The engine of the job's type, if the batch has one.
    fn engine_of(&self, job: &Job) -> Result<Option<&DynEngine>, Error> {
        let Some(document) = job.document() else { return Ok(Some(&self.engine)) };
        let engine = self.engines().find(|engine| engine.document() == document);
        // The parts of the other types can still be done, so this must not end the batch.
        if engine.is_some_and(DynEngine::lacks_context) {
            return Err(Error::input(format!("the rules of `{document}` need a context; give it, and run again")));
        }
        Ok(engine)
    }

    /// Submits a record that has nothing to review, if the caller asked for that. It says whether this call submitted it.
    async fn submit(&self, engine: &DynEngine, record: &mut Record) -> Result<bool, Error> {
        if !self.submits || record.status != Status::Extracted || record.is_flagged() {
            return Ok(false);
        }
        if engine.records.completed(record.clone()).await?.body.touched {
            return Ok(false);
        }
        match engine.submit_as(Submitter::Automatic, record.id(), record.revision(), &self.actor).await {
            Ok(submission) => {
                let is_new = submission.is_new();
                *record = submission.record;
                Ok(is_new)
            }
            Err(error) if error.kind() == ErrorKind::Store => Err(error),
            Err(_) => {
                *record = engine.records.existing(record.key()).await?;
                Ok(false)
            }
        }
    }

    fn wants(&self, engine: &DynEngine, record: &Record, began: Timestamp) -> bool {
        match (record.status, self.again) {
            (Status::Failed | Status::Queued, _) => true,
            (_, Again::Never) => false,
            (Status::Extracted, Again::Stale) => record.body.extracted_with != engine.judge.fingerprint,
            (Status::Extracted, Again::All | Again::AllAndErased) => record.body.extracted_at < Some(began),
            (Status::Sorted, _) => engine.may_sort_better(record),
            (Status::Erased, Again::AllAndErased) => record.updated_at() < began,
            _ => false,
        }
    }
}
