//! Taking uploads from the store's queue. The store's leases keep the workers of several servers apart.

mod attempt;
mod unsubmitted;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use extract_core::engine::store::{Key, Query};
use extract_core::engine::{self, Record, Status};
use tokio::task::{self, JoinError, JoinSet};
use tokio::time::{Instant, sleep};

use self::attempt::{Ended, attempt};
use crate::backoff::Backoff;
use crate::service::Service;
use crate::shutdown::Closing;

/// How often the store is asked for the uploads of other servers.
const LOOK_AGAIN: Duration = Duration::from_secs(1);
/// The longest wait for a store or a provider that is down, unless the provider asks for more.
const LONGEST_OUTAGE_WAIT: Duration = Duration::from_secs(30);
const LONGEST_WAIT: Duration = Duration::from_secs(3600);
/// After this many uploads in a row without an answer, the provider is taken to be down.
const MAX_UNANSWERED: u32 = 8;

/// Works until the closing begins, and then finishes the extractions that are under way.
pub(crate) async fn run(service: &Service, closing: &Closing) {
    if !service.engines.all().any(engine::DynEngine::has_model) {
        return;
    }
    let service = Arc::new(service.clone());
    let worker = Worker {
        service: &service,
        closing,
        running: JoinSet::new(),
        under_way: HashMap::new(),
        waits: HashMap::new(),
        outage: Backoff::default(),
        unanswered: 0,
    };
    tokio::join!(worker.run(), unsubmitted::run(&service, closing));
}

struct Worker<'a> {
    service: &'a Arc<Service>,
    closing: &'a Closing,
    running: JoinSet<Ended>,
    under_way: HashMap<task::Id, Key>,
    /// When each upload that is still queued after an attempt may have the next.
    waits: HashMap<Key, Backoff>,
    outage: Backoff,
    unanswered: u32,
}

impl Worker<'_> {
    async fn run(mut self) {
        let mut store_outage = Backoff::default();
        while !self.closing.has_begun() {
            let began = Instant::now();
            let started = self.pass().await;
            match &started {
                Ok(_) => store_outage = Backoff::default(),
                Err(error) => {
                    self.service.log.warn(format_args!("cannot read the queue: {error}"));
                    store_outage.fail(None, LONGEST_OUTAGE_WAIT);
                }
            }
            // A long queue of uploads that all wait must not keep the store busy.
            let rest = if matches!(started, Ok(0)) { began.elapsed() * 10 } else { Duration::ZERO };
            let rest = rest.min(LONGEST_OUTAGE_WAIT).max(store_outage.remaining()).max(self.outage.remaining());
            tokio::select! {
                () = self.closing.begun() => {}
                () = sleep(rest.max(LOOK_AGAIN)) => {}
                () = self.service.shared.new_upload.notified(), if store_outage.is_due() && self.outage.is_due() => {}
            }
        }
        while let Some(ended) = self.running.join_next_with_id().await {
            self.note(ended);
        }
    }

    /// Goes through the queue once, starts each upload that is due when there is room for it, and counts those.
    async fn pass(&mut self) -> Result<usize, engine::Error> {
        let (query, mut after) = (Query::new().with_status(Status::Queued), None);
        let (mut queued, mut started) = (HashSet::new(), 0);
        loop {
            let page = self.service.records.page(&query, after.as_deref()).await?;
            let mut records = Vec::from_iter(page.records());
            // Servers that all began with the same upload would keep running into each other's leases.
            fastrand::shuffle(&mut records);
            for record in records {
                queued.insert(record.key().clone());
                self.make_room().await;
                if self.closing.has_begun() || !self.outage.is_due() {
                    return Ok(started);
                }
                started += usize::from(self.start(record));
            }
            after = page.next().map(str::to_owned);
            if after.is_none() {
                self.waits.retain(|key, _| queued.contains(key));
                return Ok(started);
            }
        }
    }

    async fn make_room(&mut self) {
        while let Some(ended) = self.running.try_join_next_with_id() {
            self.note(ended);
        }
        if self.running.len() >= self.service.concurrency
            && let Some(ended) = self.running.join_next_with_id().await
        {
            self.note(ended);
        }
    }

    fn start(&mut self, record: &Record) -> bool {
        let key = record.key();
        let is_due =
            self.waits.get(key).is_none_or(Backoff::is_due) && self.under_way.values().all(|other| other != key);
        if !is_due || !self.service.engines.can_extract(key.document()) {
            return false;
        }
        let task = self.running.spawn(attempt(Arc::clone(self.service), record.clone(), self.closing.clone()));
        self.under_way.insert(task.id(), key.clone());
        true
    }

    fn note(&mut self, ended: Result<(task::Id, Ended), JoinError>) {
        let (task, ended) = ended.unwrap_or_else(|broken| {
            self.service.log.warn("an extraction was broken off, and its upload stays queued");
            (broken.id(), Ended::Failed)
        });
        let Some(key) = self.under_way.remove(&task) else { return };
        match ended {
            Ended::Extracted => (self.outage, self.unanswered) = (Backoff::default(), 0),
            Ended::Left => self.waits.entry(key).or_default().pause(LOOK_AGAIN),
            Ended::Failed => self.waits.entry(key).or_default().fail(None, LONGEST_WAIT),
            Ended::Unanswered => {
                self.waits.entry(key).or_default().fail(None, LONGEST_WAIT);
                self.unanswered = self.unanswered.saturating_add(1);
                if self.unanswered >= MAX_UNANSWERED {
                    self.pause(None);
                }
            }
            Ended::Outage(asked) => self.pause(asked),
        }
    }

    /// Starts nothing for a while. The attempts that were under way together count as one failure.
    fn pause(&mut self, asked: Option<Duration>) {
        if self.outage.is_due() {
            self.outage.fail(None, LONGEST_OUTAGE_WAIT);
        }
        self.outage.pause(asked.unwrap_or_default().min(LONGEST_WAIT));
    }
}
