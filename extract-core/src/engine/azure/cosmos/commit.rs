//! One write: any large parts first, and then one batch that makes the record, its entries and its source visible.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use base64::prelude::{BASE64_STANDARD, Engine as _};
use futures_util::future::try_join;

use super::container::{Container, Partition};
use super::fault::{Fault, retrying};
use super::items::{self, Entries, Erasure, Head, Item, Keys, Lease, Parts, SourceText, Stored};
use super::parts::{self, Staging};
use super::{keys, outbox};
use crate::engine::store::{Commit, StoreError, StoreErrorKind};

/// A commit whose parts are written.
struct Prepared<'a> {
    container: &'a Container,
    partition: &'a Partition<'a>,
    commit: &'a Commit,
    body: Stored<String>,
    entries: Entries,
    /// `None` leaves the stored source.
    source: Option<SourceText>,
    /// The files that the record does not have yet.
    files: BTreeMap<String, Parts>,
    was_sent: AtomicBool,
}

pub(super) async fn apply(container: &Container, commit: &Commit) -> Result<(), Fault> {
    let partition = &container.partition(items::partition_of(commit.record().key()));
    let mut staging = Staging::new(partition, commit.expected())?;
    let prepared = Prepared::new(container, partition, commit, &mut staging).await?;
    let outcome = retrying(|| prepared.attempt()).await;
    // After an outage the batch may yet be applied, so the next claimant must still find the reservation.
    if !matches!(outcome, Err(Fault::Outage(_))) {
        keys::end_reservation(container, commit).await;
    }
    match outcome {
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
        container: &'a Container,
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
        let files = stage_files(partition, commit, staging).await?;
        Ok(Prepared { container, partition, commit, body, entries, source, files, was_sent: AtomicBool::new(false) })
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
        keys::reserve(self.container, commit).await?;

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
        if lease.is_some() {
            // Renewals change the lease's ETag while a slow batch is under way. The head's ETag keeps a rival out.
            batch = batch.remove_any::<Lease>();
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
        let (record, kept) = (self.commit.record(), old.filter(|_| !self.commit.erases()));
        let unindexed = || Keys { definition: String::new(), ..kept.map(|old| old.keys.clone()).unwrap_or_default() };
        Head {
            files: kept.iter().flat_map(|old| old.files.clone()).chain(self.files.clone()).collect(),
            keys: self.commit.index().map_or_else(unindexed, Keys::from),
            stream: self.commit.outbox().map(|row| row.stream().to_owned()),
            outbox: self.commit.outbox().filter(|row| row.pending() > 0).map(|_| outbox::PENDING.to_owned()),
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

/// Writes the parts of the commit's files, but for those that the record has and keeps.
async fn stage_files(
    partition: &Partition<'_>,
    commit: &Commit,
    staging: &mut Staging<'_>,
) -> Result<BTreeMap<String, Parts>, Fault> {
    let may_have_some = !commit.files().is_empty() && commit.expected() > 0 && !commit.erases();
    // If the head changes after this, the commit fails as stale.
    let head = if may_have_some { retrying(|| partition.get::<Head>()).await? } else { None };
    let mut staged = BTreeMap::new();
    for file in commit.files() {
        if head.as_ref().is_none_or(|head| !head.content.files.contains_key(file.hash())) {
            let json = format!("\"{}\"", BASE64_STANDARD.encode(file.bytes()));
            staged.insert(file.hash().to_owned(), staging.store_in_parts(&json, true).await?);
        }
    }
    Ok(staged)
}
