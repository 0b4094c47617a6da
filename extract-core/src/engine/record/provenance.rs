//! Why a record, or one value of it, is what it is.

use std::fmt;

use jiff::Timestamp;
use serde::ser::SerializeMap as _;
use serde::{Serialize, Serializer};

use super::pointer::{is_within, overlaps};
use super::{Action, Amendment, Entry, Record, RecordedFinding};
use crate::ground::Location;

/// What is known about the value at one pointer of a record, from [`Records::provenance`](crate::engine::Records::provenance).
///
/// It serializes as the line that `show --json` prints. `Debug` shows no document data.
#[derive(Clone)]
pub struct Provenance {
    record: Record,
    pointer: String,
    value: Option<String>,
    trail: Vec<Entry>,
}

impl Provenance {
    /// `None` if the record has no value at `pointer`. A record without a value can still be asked about as a whole.
    pub(crate) fn new(record: Record, pointer: &str, mut trail: Vec<Entry>) -> Option<Provenance> {
        let value = record.value_at(pointer);
        // Entries may have been added since the record was read.
        trail.retain(|entry| entry.revision() <= record.revision());
        (value.is_some() || pointer.is_empty()).then(|| Provenance {
            record,
            pointer: pointer.to_owned(),
            value,
            trail,
        })
    }

    /// The whole record.
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// The wire text of the value.
    pub fn value(&self) -> Option<&str> {
        self.value.as_deref()
    }

    /// The findings that point at the value or into it, and those of the rules that read it.
    pub fn findings(&self) -> impl Iterator<Item = &RecordedFinding> {
        self.record.findings().iter().filter(|finding| finding.concerns(&self.pointer))
    }

    /// The path and the code of each check within the value that had nothing to go on.
    pub fn skipped(&self) -> impl Iterator<Item = (&str, &str)> {
        self.record.skipped().filter(|(path, _)| is_within(path, &self.pointer))
    }

    /// Where each part of the value is printed.
    pub fn locations(&self) -> Vec<Location> {
        let mut locations = self.record.locations();
        locations.retain(|location| is_within(location.path(), &self.pointer));
        locations
    }

    /// The amendments of parts of the value.
    pub fn amended_parts(&self) -> impl Iterator<Item = &Amendment> {
        self.record.amendments().iter().filter(|part| part.path != self.pointer && is_within(&part.path, &self.pointer))
    }

    /// The entry that gave the value as a whole: a person's act, a correction, or else an extraction.
    pub fn set_by(&self) -> Option<&Entry> {
        let mut newest_first = self.trail.iter().rev().filter(|entry| entry.value().is_some());
        if let Some(amendment) = self.record.amendment_at(&self.pointer) {
            return newest_first.find(|entry| amendment.was_made_by(entry));
        }
        let mut since_extraction = newest_first.clone().take_while(|entry| entry.action() != Action::Extract);
        if let Some(correction) = since_extraction.find(|entry| entry.has_corrected(&self.pointer)) {
            return Some(correction);
        }
        // A part that was kept for a reviewer's sake holds the values of an earlier extraction.
        let mut kept = self.record.amendments().iter().filter_map(|amendment| amendment.disputed.as_deref());
        let was_kept = kept.any(|place| is_within(&self.pointer, place));
        let gave_it = |entry: &&Entry| {
            entry.action() == Action::Add
                || super::pointer::text_at(entry.reply(), &self.pointer) == entry.value_at(&self.pointer)
        };
        let mut origins = newest_first.filter(|entry| matches!(entry.action(), Action::Extract | Action::Add));
        origins.clone().filter(|_| was_kept).find(gave_it).or_else(|| origins.next())
    }

    /// The record's whole trail, oldest first.
    pub fn trail(&self) -> &[Entry] {
        &self.trail
    }

    /// The entries that changed the value or decided on it, each with the value's new wire text if it changed.
    pub fn history(&self) -> Vec<(&Entry, Option<String>)> {
        let (mut history, mut held) = (Vec::new(), None);
        for entry in &self.trail {
            let changed = entry.value_at(&self.pointer).filter(|now| Some(now) != held.as_ref());
            held = changed.clone().or(held);
            if self.pointer.is_empty() || changed.is_some() || !self.is_elsewhere(entry) {
                history.push((entry, changed));
            }
        }
        history
    }

    /// Whether `entry` is an act on other values alone.
    fn is_elsewhere(&self, entry: &Entry) -> bool {
        match entry.action() {
            Action::Amend => !entry.path().is_some_and(|path| overlaps(path, &self.pointer)),
            Action::Patch => !self.record.amendment_at(&self.pointer).is_some_and(|made| made.was_made_by(entry)),
            Action::Correct => !entry.has_corrected(&self.pointer),
            Action::Waive => !entry.findings().iter().any(|finding| {
                (Some(finding.path()), Some(finding.code())) == (entry.path(), entry.code())
                    && (overlaps(finding.path(), &self.pointer) || finding.concerns(&self.pointer))
            }),
            _ => false,
        }
    }
}

#[derive(Serialize)]
struct SetBy<'a> {
    number: u64,
    action: Action,
    actor: &'a str,
    model: Option<&'a str>,
    at: Timestamp,
}

impl Serialize for Provenance {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let set_by = self.set_by().map(|entry| SetBy {
            number: entry.number(),
            action: entry.action(),
            actor: entry.actor(),
            model: entry.model(),
            at: entry.at(),
        });
        let mut line = serializer.serialize_map(None)?;
        self.record.serialize_members(&mut line, self.value(), self.findings())?;
        line.serialize_entry("path", &self.pointer)?;
        line.serialize_entry("set_by", &set_by)?;
        line.serialize_entry("locations", &self.locations())?;
        line.serialize_entry("trail", &self.trail)?;
        line.end()
    }
}

impl fmt::Debug for Provenance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Provenance").field("record", &self.record).finish_non_exhaustive()
    }
}
