//! The order in which a batch takes its jobs.

use std::collections::{BTreeMap, VecDeque};
use std::iter::Fuse;
use std::time::Duration;

use jiff::Timestamp;
use tokio::time::Instant;

use super::Job;

/// How soon a document that another worker holds is looked at again.
const LOOK_AGAIN: Duration = Duration::from_millis(500);

/// The jobs that have yet to start.
pub(super) struct Queue<I> {
    given: Fuse<I>,
    /// The jobs from within containers.
    unpacked: VecDeque<Job>,
    /// The jobs that another worker holds, each with the time to look again.
    held: VecDeque<(Instant, Job)>,
    /// The jobs whose last attempt failed, by the time of that failure. They come after all others, the longest failed
    /// first, so that documents which always fail can keep no other from its turn.
    put_off: BTreeMap<Timestamp, Vec<Job>>,
}

impl<I: Iterator<Item = Job>> Queue<I> {
    pub(super) fn new(given: I) -> Queue<I> {
        Queue { given: given.fuse(), unpacked: VecDeque::new(), held: VecDeque::new(), put_off: BTreeMap::new() }
    }

    /// The next job that can start now.
    pub(super) fn next(&mut self) -> Option<Job> {
        let due = self.held.pop_front_if(|(when, _)| *when <= Instant::now()).map(|(_, job)| job);
        due.or_else(|| self.unpacked.pop_front()).or_else(|| self.given.next()).or_else(|| {
            let mut earliest = self.put_off.first_entry()?;
            let job = earliest.get_mut().pop();
            if earliest.get().is_empty() {
                earliest.remove();
            }
            job
        })
    }

    /// When a job that is held will be due.
    pub(super) fn next_due(&self) -> Option<Instant> {
        self.held.front().map(|(when, _)| *when)
    }

    pub(super) fn add_unpacked(&mut self, jobs: Vec<Job>) {
        self.unpacked.extend(jobs);
    }

    pub(super) fn hold(&mut self, job: Job) {
        self.held.push_back((Instant::now() + LOOK_AGAIN, job));
    }

    pub(super) fn put_off(&mut self, mut job: Job, failed_at: Timestamp) {
        job.was_put_off = true;
        self.put_off.entry(failed_at).or_default().push(job);
    }

    /// Whether any job is left.
    pub(super) fn has_more(mut self) -> bool {
        !self.held.is_empty() || self.next().is_some()
    }
}
