//! Finding the other records that have a record's `key`.

use crate::Severity;
use crate::engine::dynamic::DynEngine;
use crate::engine::error::Error;
use crate::engine::key::Status;
use crate::engine::record::{Action, Record, RecordedFinding};
use crate::engine::store::IndexRow;

/// The record that a `duplicate` finding names, and the hash of the key that the two shared.
pub(super) struct KnownTwin {
    id: String,
    hash: String,
}

impl DynEngine {
    /// What the record's findings say before the gates replace them.
    pub(super) fn known_twin(&self, record: &Record) -> Option<KnownTwin> {
        let id = record.findings().iter().find_map(RecordedFinding::duplicate_of)?.to_owned();
        Some(KnownTwin { id, hash: self.judge.index_row(record, record.entries)?.current()?.to_owned() })
    }

    /// The finding `duplicate`: an error if another record held this one's key first, and a warning if an open record
    /// has it too. An erased record has no key left, so only `known` can tell that it may have been posted.
    pub(super) async fn duplicate(
        &self,
        record: &Record,
        known: Option<KnownTwin>,
    ) -> Result<Option<RecordedFinding>, Error> {
        self.require_capabilities()?;
        let Some(own) = self.judge.index_row(record, record.entries) else { return Ok(None) };
        let (Some(index), Some(hash)) = (self.records.store.key_index(), own.current()) else { return Ok(None) };
        self.catch_up_keys().await?;
        let mut twins = index.twins(self.document(), hash).await?;
        twins.retain(|twin| twin.key() != record.key());

        // The id settles a tie.
        let seniority = |row: &IndexRow| {
            row.held().filter(|(held, _)| *held == hash).map(|(_, since)| (since, row.key().id().to_owned()))
        };
        let own_seniority = seniority(&own);
        let first_holder = twins.iter().filter_map(seniority).min();
        if let Some(holder) = first_holder.filter(|holder| own_seniority.as_ref().is_none_or(|own| holder < own)) {
            return Ok(Some(self.duplicate_finding(Severity::Error, &holder.1, "has been submitted")));
        }
        if record.status != Status::Extracted || own_seniority.is_some() {
            return Ok(None);
        }
        if let Some(known) = known.filter(|known| known.hash == hash)
            && self.was_submitted_and_erased(&known.id).await?
        {
            return Ok(Some(self.duplicate_finding(Severity::Warning, &known.id, "was submitted and then erased")));
        }
        let open_twin = twins.iter().map(|twin| twin.key().id()).min();
        Ok(open_twin.map(|twin| self.duplicate_finding(Severity::Warning, twin, "is open")))
    }

    async fn was_submitted_and_erased(&self, id: &str) -> Result<bool, Error> {
        let key = self.key(id);
        if self.records.get(&key).await?.is_none_or(|twin| twin.status != Status::Erased) {
            return Ok(false);
        }
        Ok(self.records.trail_without_files(&key).await?.iter().any(|entry| entry.action() == Action::Submit))
    }

    fn duplicate_finding(&self, severity: Severity, twin: &str, state: &str) -> RecordedFinding {
        let shown = twin.escape_debug();
        let message = format!("expected a key of its own; the record {shown} has the same key, and {state}");
        let words = format!("Another document has the same {}, and {state}.", self.judge.key_in_words());
        RecordedFinding {
            scope: self.judge.root().key_pointers(),
            duplicate_of: Some(twin.to_owned()),
            ..RecordedFinding::new(severity, "duplicate", "", message).with_explanation(words)
        }
    }

    /// Indexes the records that were written without their keys: before the type had this key, by a copy, or by an act
    /// that needs no type.
    pub(crate) async fn catch_up_keys(&self) -> Result<(), Error> {
        let (Some(index), Some(definition)) = (self.records.store.key_index(), self.judge.key_definition()) else {
            return Ok(());
        };
        loop {
            let page = index.unindexed(self.document(), &definition).await?;
            let mut rows = Vec::new();
            for row in page.records() {
                let mut record = Record::from_row(row)?;
                if matches!(record.status, Status::Extracted | Status::Submitted) {
                    let unknown_key = |error: Error| error.with_context("another record's key cannot be read");
                    self.judge.require_known_version(&record).map_err(unknown_key)?;
                }
                if record.status == Status::Extracted {
                    record = self.records.completed(record).await?;
                }
                rows.extend(self.judge.index_row(&record, record.entries));
            }
            if !rows.is_empty() {
                index.index(rows).await?;
            }
            if page.next().is_none() {
                return Ok(());
            }
        }
    }
}
