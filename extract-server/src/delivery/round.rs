//! One pass over the pending events.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use extract_core::engine::{ErrorKind, Event, Records};
use tokio::task::{JoinError, JoinSet};

use super::Delivered;
use super::webhook::{Refusal, Webhook};
use crate::backoff::Backoff;
use crate::error::Error;
use crate::shutdown::Closing;

/// How many records' events are under way at once.
const CONCURRENCY: usize = 8;
const LONGEST_WAIT: Duration = Duration::from_secs(3600);

/// When each refused event may be sent again.
pub(super) type Waits = HashMap<String, Backoff>;

pub(super) struct Round<'a> {
    pub(super) webhook: &'a Webhook,
    pub(super) records: &'a Records,
    pub(super) actor: &'a str,
    pub(super) closing: &'a Closing,
}

/// How far the events of one record got.
#[derive(Default)]
struct Progress {
    acknowledged: u64,
    refused: Option<(String, Refusal)>,
    failure: Option<Error>,
}

impl Round<'_> {
    /// Whether any pending event may be sent now.
    pub(super) async fn has_due(&self, waits: &Waits) -> Result<bool, Error> {
        let mut after = None;
        loop {
            let page = self.records.events(after.as_deref()).await?;
            if by_record(page.events()).any(|events| is_due(events, waits)) {
                return Ok(true);
            }
            let Some(next) = page.next() else { return Ok(false) };
            after = Some(next.to_owned());
        }
    }

    /// Sends the events that are due, and adds what came of it to `delivered`. It ends early if the receiver is out of
    /// reach, as the rest would then fail too.
    pub(super) async fn run(&self, waits: &mut Waits, delivered: &mut Delivered) -> Result<(), Error> {
        // Each record has a task. Futures that stood still while a page is read could hold every connection to the store.
        let (mut running, mut pending, mut after) = (JoinSet::new(), HashSet::new(), None);
        let mut failure = None;
        'pages: loop {
            let page = self.records.events(after.as_deref()).await?;
            pending
                .extend(page.events().iter().map(Event::event).filter(|id| waits.contains_key(*id)).map(str::to_owned));
            for events in by_record(page.events()) {
                if running.len() >= CONCURRENCY
                    && let Some(progress) = running.join_next().await
                {
                    failure = note(progress, waits, &mut pending, delivered);
                }
                if failure.is_some() || delivered.is_out_of_reach || self.closing.has_begun() {
                    break 'pages;
                }
                if is_due(events, waits) {
                    running.spawn(send(
                        self.webhook.clone(),
                        self.records.clone(),
                        self.actor.to_owned(),
                        events.to_vec(),
                    ));
                }
            }
            after = page.next().map(str::to_owned);
            if after.is_none() {
                waits.retain(|event, _| pending.contains(event));
                break;
            }
        }
        while let Some(progress) = running.join_next().await {
            failure = note(progress, waits, &mut pending, delivered).or(failure);
        }
        failure.map_or(Ok(()), Err)
    }
}

/// Sends one record's events in order, each only when the one before is acknowledged.
async fn send(webhook: Webhook, records: Records, actor: String, events: Vec<Event>) -> Progress {
    let mut progress = Progress::default();
    for event in events {
        if let Err(refusal) = webhook.post(&event).await {
            return Progress { refused: Some((event.event().to_owned(), refusal)), ..progress };
        }
        match records.acknowledge(event.event(), &actor, None).await {
            Ok(()) => progress.acknowledged += 1,
            // Others keep writing the record. The next round finds what is left of its events.
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::Conflict) => break,
            Err(error) => return Progress { failure: Some(error.into()), ..progress },
        }
    }
    progress
}

/// Books one record's progress, and gives the store's failure if there was one.
fn note(
    progress: Result<Progress, JoinError>,
    waits: &mut Waits,
    pending: &mut HashSet<String>,
    delivered: &mut Delivered,
) -> Option<Error> {
    let Ok(progress) = progress else { return Some(Error::new("a delivery was broken off")) };
    delivered.acknowledged += progress.acknowledged;
    if let Some((event, refusal)) = progress.refused {
        delivered.refusals.push(format!("the event {event} is still pending: {refusal}"));
        if matches!(refusal, Refusal::Unreachable) {
            delivered.is_out_of_reach = true;
        } else {
            waits.entry(event.clone()).or_default().fail(refusal.retry_after(), LONGEST_WAIT);
            pending.insert(event);
        }
    }
    progress.failure
}

fn by_record(events: &[Event]) -> impl Iterator<Item = &[Event]> {
    events.chunk_by(|a, b| (a.document(), a.id()) == (b.document(), b.id()))
}

fn is_due(events: &[Event], waits: &Waits) -> bool {
    events.first().and_then(|first| waits.get(first.event())).is_none_or(Backoff::is_due)
}
