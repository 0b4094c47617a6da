//! One write: any large parts first, and then one batch that makes the record, its entries and its source visible.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use futures_util::future::try_join;

use super::container::Partition;
use super::fault::{Fault, retrying};
use super::items::{Entries, Erasure, Head, Item, Lease, Parts, SourceText, Stored};
use super::parts::{self, Staging};
use crate::engine::store::{Commit, StoreError, StoreErrorKind};

/// A commit whose parts are written.
struct Prepared<'a> {
    partition: &'a Partition<'a>,
    commit: &'a Commit,
    body: Stored<String>,
    entries: Entries,
    /// `None` leaves the stored source.
    source: Option<SourceText>,
    was_sent: AtomicBool,
}

pub(super) async fn apply(partition: &Partition<'_>, commit: &Commit) -> Result<(), Fault> {
    let mut staging = Staging::new(partition, commit.expected());
    let prepared = Prepared::new(partition, commit, &mut staging).await?;
    match retrying(|| prepared.attempt()).await {
        Ok(replaced) => {
            parts::discard(partition, &replaced).await;
            Ok(())
        }
        Err(Fault::Final(error)) if matches!(error.kind(), StoreErrorKind::Conflict | StoreErrorKind::LeaseLost) => {
            parts::discard(partition, &staging.staged).await;
            Err(Fault::Final(error))
        }
        // The parts stay, as the batch may have been applied, or may yet be.
        Err(Fault::Outage(error)) if prepared.was_sent.load(Relaxed) => {
            let message = format!("{error}. The write was applied whole or not at all: read the record to see which");
            Err(Fault::Final(StoreError::new(error.kind(), message)))
        }
        Err(fault) => Err(fault),
    }
}

impl<'a> Prepared<'a> {
    async fn new(
        partition: &'a Partition<'a>,
        commit: &'a Commit,
        staging: &mut Staging<'_>,
    ) -> Result<Prepared<'a>, Fault> {
        let summaries = commit.entries().iter().map(|entry| entry.summary().to_owned()).collect();
        let data = commit.entries().iter().map(|entry| entry.data().map(str::to_owned)).collect();
        let entries = Entries {
            first: commit.expected().saturating_add(1),
            commit: staging.commit.clone(),
            summaries: staging.store(summaries, false).await?,
            data: Some(staging.store(data, true).await?),
        };
        let body = staging.store(commit.record().body().to_owned(), true).await?;
        let source = match commit.source() {
            Some(text) => Some(SourceText { text: Some(staging.store(text.to_owned(), true).await?) }),
            None => commit.erases().then_some(SourceText { text: None }),
        };
        Ok(Prepared { partition, commit, body, entries, source, was_sent: AtomicBool::new(false) })
    }

    /// Gives the parts that the commit has made unused.
    async fn attempt(&self) -> Result<Vec<Parts>, Fault> {
        let Prepared { partition, commit, .. } = *self;
        let lease = async {
            let Some(holder) = commit.holder() else { return Ok(None) };
            Ok(partition.get::<Lease>().await?.filter(|lease| lease.content.holder == holder))
        };
        let (old, lease) = try_join(partition.get::<Head>(), lease).await?;
        let refusal = if commit.holder().is_some() && lease.is_none() {
            Some(StoreErrorKind::LeaseLost)
        } else {
            (old.as_ref().map_or(0, |old| old.content.entries) != commit.expected()).then_some(StoreErrorKind::Conflict)
        };
        if let Some(refusal) = refusal {
            return if self.was_applied().await? { Ok(Vec::new()) } else { Err(refusal.into()) };
        }

        let head = self.head(old.as_ref().map(|old| &old.content));
        let mut batch = partition.batch().swap(old.as_ref().map(|old| old.etag.as_str()), &head)?;
        batch = batch.swap(None, &self.entries)?;
        if let Some(source) = &self.source {
            batch = batch.put(source)?;
        }
        if commit.erases() {
            let (before, after) = (commit.expected(), head.entries);
            batch = batch.put(&Erasure { commit: self.entries.commit.clone(), before, after })?;
        }
        if let Some(lease) = &lease {
            batch = batch.remove(lease);
        }
        self.was_sent.store(true, Relaxed);
        batch.execute().await?;

        let Some(Item { content: old, .. }) = old else { return Ok(Vec::new()) };
        Ok(old.body.parts().cloned().into_iter().chain(old.source_parts.filter(|_| self.source.is_some())).collect())
    }

    /// A batch whose answer was lost is sent again, by the SDK or by us, and then meets its own first sending.
    async fn was_applied(&self) -> Result<bool, Fault> {
        if !self.was_sent.load(Relaxed) {
            return Ok(false);
        }
        let stored = self.partition.read::<Entries>(&Entries::id_from(self.entries.first)).await?;
        Ok(stored.is_some_and(|stored| stored.content.commit == self.entries.commit))
    }

    fn head(&self, old: Option<&Head>) -> Head {
        let record = self.commit.record();
        Head {
            document: record.key().document().to_owned(),
            document_id: record.key().id().to_owned(),
            status: record.status().name().to_owned(),
            entries: record.entries(),
            erased: if self.commit.erases() { self.commit.expected() } else { old.map_or(0, |old| old.erased) },
            body: self.body.clone(),
            source_parts: match &self.source {
                Some(source) => source.text.as_ref().and_then(Stored::parts).cloned(),
                None => old.and_then(|old| old.source_parts.clone()),
            },
        }
    }
}
