//! The events that tell another system of a record. Those that are pending are part of the record's body.

use std::fmt;

use jiff::Timestamp;
use serde::ser::SerializeMap as _;
use serde::{Deserialize, Serialize, Serializer};

use super::Record;
use super::printed::Embedded;
use crate::engine::hex;
use crate::engine::key::Key;
use crate::engine::store::{OutboxRow, StoreError};

/// What an [`Event`] asks of its receiver.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EventKind {
    /// Post this value.
    Submitted,
    /// The record was reopened, so what was posted no longer stands.
    Withdrawn,
    /// Forget the record's data. Nothing is to be reversed.
    Erased,
}

impl EventKind {
    /// Its name in JSON output, such as `submitted`.
    pub const fn name(self) -> &'static str {
        match self {
            EventKind::Submitted => "submitted",
            EventKind::Withdrawn => "withdrawn",
            EventKind::Erased => "erased",
        }
    }
}

impl fmt::Display for EventKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A change of a record that another system must hear of.
///
/// It serializes as `{"event", "type", "document", "id", "revision", "supersedes", "value"}`, which holds document data.
/// `Debug` shows none.
#[derive(Clone, PartialEq, Eq)]
pub struct Event {
    key: Key,
    stored: StoredEvent,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
struct StoredEvent {
    event: String,
    kind: EventKind,
    revision: u64,
    supersedes: Option<String>,
    value: Option<String>,
    at: Timestamp,
}

impl Event {
    /// Its name, which never changes and which no other event has. It is the receiver's idempotency key.
    pub fn event(&self) -> &str {
        &self.stored.event
    }

    /// What happened.
    pub fn kind(&self) -> EventKind {
        self.stored.kind
    }

    /// The name of the record's type.
    pub fn document(&self) -> &str {
        self.key.document()
    }

    /// The document's id.
    pub fn id(&self) -> &str {
        self.key.id()
    }

    /// The revision that the act gave the record.
    pub fn revision(&self) -> u64 {
        self.stored.revision
    }

    /// The record's last `submitted` event before this one. A submit by the first release has none to name.
    pub fn supersedes(&self) -> Option<&str> {
        self.stored.supersedes.as_deref()
    }

    /// The wire text of the submitted value. Other events have none.
    pub fn value(&self) -> Option<&str> {
        self.stored.value.as_deref()
    }

    /// When it was written.
    pub fn at(&self) -> Timestamp {
        self.stored.at
    }
}

impl Serialize for Event {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(7))?;
        map.serialize_entry("event", self.event())?;
        map.serialize_entry("type", &self.kind())?;
        map.serialize_entry("document", self.document())?;
        map.serialize_entry("id", self.id())?;
        map.serialize_entry("revision", &self.revision())?;
        map.serialize_entry("supersedes", &self.supersedes())?;
        map.serialize_entry("value", &Embedded(self.value()))?;
        map.end()
    }
}

impl fmt::Debug for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Event");
        fields.field("event", &self.event()).field("kind", &self.kind()).field("key", &self.key).finish_non_exhaustive()
    }
}

/// A record's events. It outlives an erasure, without its values.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stream {
    /// Each event's name begins with this, so that a store finds all of them by one index entry.
    name: String,
    pending: Vec<StoredEvent>,
    last_submitted: Option<String>,
    /// A receiver may hold the record's data, and has not been told to forget it.
    pub(crate) is_handed_on: bool,
    /// How many entries of the trail are acknowledgements.
    pub(crate) acknowledgements: u64,
}

impl Stream {
    /// The name of the stream that `event` would belong to.
    pub(crate) fn name_in(event: &str) -> Option<&str> {
        let is_hexadecimal = |part: &str| part.bytes().all(|byte| byte.is_ascii_hexdigit());
        event.split_once('-').map(|(name, _)| name).filter(|name| is_hexadecimal(name))
    }

    pub(crate) fn is_pending(&self, event: &str) -> bool {
        self.pending.iter().any(|pending| pending.event == event)
    }

    pub(crate) fn acknowledge(&mut self, event: &str) {
        self.pending.retain(|pending| pending.event != event);
        self.acknowledgements = self.acknowledgements.saturating_add(1);
    }

    /// Drops the pending events that hold document data.
    pub(crate) fn erase(&mut self) {
        self.pending.retain(|pending| pending.kind != EventKind::Submitted);
    }
}

impl Record {
    /// Adds the event of the act that gave the record its revision at the time `at`, and gives the event's name.
    pub(crate) fn add_event(&mut self, kind: EventKind, at: Timestamp) -> Result<String, StoreError> {
        let random = |digits| hex::unique().map(|name| name.chars().take(digits).collect::<String>());
        let stream = self.body.stream.get_or_insert_default();
        if stream.name.is_empty() {
            stream.name = random(24).map_err(StoreError::no_randomness)?;
        }
        // A counter would give a name twice after a store is restored from a backup.
        let event = format!("{}-{}", stream.name, random(12).map_err(StoreError::no_randomness)?);
        let supersedes = stream.last_submitted.clone();
        let value = self.body.value.clone().filter(|_| kind == EventKind::Submitted);
        stream.pending.push(StoredEvent {
            event: event.clone(),
            kind,
            revision: self.body.revision,
            supersedes,
            value,
            at,
        });
        if kind == EventKind::Submitted {
            stream.last_submitted = Some(event.clone());
        }
        stream.is_handed_on = kind != EventKind::Erased;
        Ok(event)
    }

    /// Its pending events, oldest first.
    pub(crate) fn into_events(self) -> impl Iterator<Item = Event> {
        let pending = self.body.stream.unwrap_or_default().pending;
        pending.into_iter().map(move |stored| Event { key: self.key.clone(), stored })
    }

    pub(crate) fn outbox_row(&self) -> Option<OutboxRow> {
        let Stream { name, pending, .. } = self.body.stream.as_ref()?;
        let since = pending.first().map(|event| event.at);
        Some(OutboxRow { stream: name.clone(), pending: pending.len() as u64, since })
    }
}
