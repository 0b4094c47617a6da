//! How each job of a batch ended, and the batch as a whole.

use std::fmt;

use crate::engine::error::Error;
use crate::engine::key::Status;
use crate::engine::model::Usage;
use crate::engine::record::Record;

/// How a [`Job`](super::Job) ended.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Outcome {
    /// The model was asked, and this is the record, with its findings.
    Extracted(Record),
    /// The document already had this record, so nothing was paid.
    Skipped(Record),
    /// The document got no value. The next batch tries it again.
    Failed(Error),
    /// These pages of a sorted file are of none of the inbox's types. They are kept, and no value is asked for.
    Other(Record),
}

/// The counts of a batch. It displays as one line.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    clean: u64,
    flagged: u64,
    failed: u64,
    skipped: u64,
    /// Those of the skipped ones that are tombstones.
    erased: u64,
    other: u64,
    pub(super) submitted: u64,
    pub(super) usage: Usage,
    pub(super) unfinished: bool,
    pub(super) over_budget: bool,
    pub(super) fatal: Option<Error>,
}

impl Summary {
    pub(super) fn count(&mut self, outcome: &Outcome) {
        *match outcome {
            Outcome::Extracted(record) if record.is_flagged() => &mut self.flagged,
            Outcome::Extracted(_) => &mut self.clean,
            Outcome::Skipped(_) => &mut self.skipped,
            Outcome::Failed(_) => &mut self.failed,
            Outcome::Other(_) => &mut self.other,
        } += 1;
        self.erased += u64::from(matches!(outcome, Outcome::Skipped(record) if record.status() == Status::Erased));
    }

    /// Documents that were extracted with nothing to review.
    pub fn clean(&self) -> u64 {
        self.clean
    }

    /// Documents that were extracted with an error or a warning.
    pub fn flagged(&self) -> u64 {
        self.flagged
    }

    /// Documents that got no value.
    pub fn failed(&self) -> u64 {
        self.failed
    }

    /// Documents that were already done, or are erased or rejected.
    pub fn skipped(&self) -> u64 {
        self.skipped
    }

    /// Parts of sorted files that are of none of the inbox's types.
    pub fn other(&self) -> u64 {
        self.other
    }

    /// Records that this batch submitted.
    pub fn submitted(&self) -> u64 {
        self.submitted
    }

    /// The tokens of every call, failed ones included.
    pub fn usage(&self) -> Usage {
        self.usage
    }

    /// Whether every job has an outcome. It is false if a [`Stop`](super::Stop), the budget or a fatal error left some.
    pub fn is_complete(&self) -> bool {
        !self.unfinished
    }

    /// Whether work was left undone because the [budget](super::Batch::with_max_tokens) was spent.
    pub fn is_over_budget(&self) -> bool {
        self.over_budget
    }

    /// The failure after which no more documents were started, because they would have failed too: a wrong key, an
    /// empty quota, a refused schema, a store that fails, a provider that asks for a long wait, or 16
    /// documents in a row without an answer.
    pub fn fatal(&self) -> Option<&Error> {
        self.fatal.as_ref()
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Summary { clean, flagged, failed, skipped, erased, other, usage, .. } = self;
        write!(f, "{clean} clean, {flagged} flagged, {failed} failed, {} already done", skipped - erased)?;
        if *erased > 0 {
            write!(f, ", {erased} erased")?;
        }
        if *other > 0 {
            write!(f, ", {other} other")?;
        }
        write!(f, "; {} tokens ({} in, {} out)", usage.total_tokens(), usage.input_tokens(), usage.output_tokens())
    }
}
