//! Listing the pending events, and acknowledging them.

use serde::Serialize;

use super::{Change, Records, require_actor};
use crate::engine::error::{Error, ErrorKind};
use crate::engine::key::Key;
use crate::engine::record::{Action, EntryData, Event, Record, Stream};
use crate::engine::store::Outbox;

/// The most bytes that a receiver's reference may have.
const MAX_REFERENCE_BYTES: usize = 4096;
/// How often an acknowledgement is tried on a record that others keep writing.
const ATTEMPTS: usize = 20;

impl Records {
    /// One page of the pending events: the first, or the one after the page whose [`next`](EventPage::next) was `after`.
    ///
    /// One record's events stand together and in order. The records that have waited longest come first: within the page, and across
    /// pages if the store can order them. A cursor is for one pass: begin each pass without one, so that it meets what was written meanwhile.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Usage`] if the store has no [`Outbox`].
    pub async fn events(&self, after: Option<&str>) -> Result<EventPage, Error> {
        let outbox = self.require_outbox()?;
        let mut page = EventPage { events: Vec::new(), next: after.map(str::to_owned) };
        loop {
            let stored = outbox.pending(page.next.as_deref()).await?;
            let mut records = stored.records.iter().map(Record::from_row).collect::<Result<Vec<_>, _>>()?;
            records.sort_by_cached_key(|record| record.outbox_row().and_then(|row| row.since));
            page.events.extend(records.into_iter().flat_map(Record::into_events));
            page.next = stored.next;
            if !page.events.is_empty() || page.next.is_none() {
                return Ok(page);
            }
        }
    }

    /// Says that the receiver has `event`, which is then no longer pending. The trail keeps the receiver's `reference`,
    /// such as the number of its posting. The record keeps its revision, and acknowledging twice is acknowledging once.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::NotFound`] if there has never been such an event, and [`ErrorKind::Usage`] if the reference has more
    /// than 4,096 bytes.
    pub async fn acknowledge(&self, event: &str, actor: &str, reference: Option<&str>) -> Result<(), Error> {
        let outbox = self.require_outbox()?;
        require_actor(actor)?;
        if reference.is_some_and(|reference| reference.len() > MAX_REFERENCE_BYTES) {
            return Err(Error::usage_error(format!("a reference may have {MAX_REFERENCE_BYTES} bytes at the most")));
        }
        let key = outbox.owner(Stream::name_in(event).ok_or_else(no_event)?).await?.ok_or_else(no_event)?;
        for _ in 1..ATTEMPTS {
            match self.acknowledge_once(&key, event, actor, reference).await {
                Err(error) if error.kind() == ErrorKind::Conflict => {}
                outcome => return outcome,
            }
        }
        self.acknowledge_once(&key, event, actor, reference).await
    }

    async fn acknowledge_once(
        &self,
        key: &Key,
        event: &str,
        actor: &str,
        reference: Option<&str>,
    ) -> Result<(), Error> {
        let mut record = self.existing(key).await?;
        let stream = record.body.stream.as_mut().ok_or_else(no_event)?;
        if !stream.is_pending(event) {
            let trail = self.trail_without_files(key).await?;
            let last = trail.iter().rfind(|entry| entry.event() == Some(event)).ok_or_else(no_event)?;
            // If not, an erasure replaced it while it was on its way, and the trail should still say that it arrived.
            if last.action() == Action::Acknowledge {
                return Ok(());
            }
        }
        stream.acknowledge(event);
        let mut change = Change::new(record, Action::Acknowledge, actor);
        change.revises = false;
        change.summary.event = Some(event.to_owned());
        change.data = EntryData { reference: reference.map(str::to_owned), ..EntryData::default() };
        self.write(change).await.map(drop)
    }

    /// Checks that the store can hold a service's uploads and its events.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Usage`], naming each capability that the store lacks.
    pub fn require_service(&self) -> Result<(), Error> {
        let lacking = [
            self.store.file_store().is_none().then_some("`FileStore` and `Store::file_store`"),
            self.store.outbox().is_none().then_some("`Outbox` and `Store::outbox`"),
        ];
        match Vec::from_iter(lacking.into_iter().flatten()).join(", and ") {
            lacking if lacking.is_empty() => Ok(()),
            lacking => Err(Error::set_up(format!("`serve` needs more than this store declares; implement {lacking}"))),
        }
    }

    fn require_outbox(&self) -> Result<&dyn Outbox, Error> {
        let refusal = || Error::set_up("this store has no outbox; implement `Outbox` and `Store::outbox`");
        self.store.outbox().ok_or_else(refusal)
    }
}

fn no_event() -> Error {
    Error::new(ErrorKind::NotFound, "the store has no such event")
}

/// Some of the pending events. It serializes as `{"events": [...], "next": ...}`.
#[derive(Clone, Debug, Serialize)]
pub struct EventPage {
    events: Vec<Event>,
    next: Option<String>,
}

impl EventPage {
    /// Its events. Only the last page may have none.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// What to give [`Records::events`] for the next page; `None` on the last.
    pub fn next(&self) -> Option<&str> {
        self.next.as_deref()
    }
}
