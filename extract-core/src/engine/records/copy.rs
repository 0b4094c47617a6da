//! Copying records, with their trails, sources and files, to another store.

use std::pin::pin;

use futures_util::stream::{self, TryStreamExt as _};

use super::{Listing, Records, catalog, not_found};
use crate::engine::error::{Error, ErrorKind};
use crate::engine::key::{Key, Status};
use crate::engine::record::{Entry, Record};
use crate::engine::store::{Commit, EntryRow, Query, StoreError, StoreErrorKind};
use crate::engine::stored_file::StoredFile;

/// Records under way at once, which hides the round trips to a remote store.
const CONCURRENCY: usize = 8;

/// What [`Records::copy_to`] did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Copied {
    /// The target had no such record.
    Created,
    /// The target had an earlier state of it, and gained the entries since.
    Updated,
    /// The target had this state, or a later one.
    Current,
}

/// A record's copy, and whether it erased something that the target had.
struct Applied {
    copied: Copied,
    erases: bool,
}

impl Records {
    /// Brings one record, with its trail, its source, its files and its events, up to date in another store. It writes all or
    /// nothing, and fails with [`ErrorKind::Conflict`] if the record there has a history of its own.
    ///
    /// If that erases the record there, the target is scrubbed, which is slow. [`copy_all`](Self::copy_all) scrubs once.
    pub async fn copy_to(&self, target: &Records, key: &Key) -> Result<Copied, Error> {
        let Applied { copied, erases } = self.copy_unscrubbed(target, key).await?;
        if erases {
            target.scrub().await?;
        }
        Ok(copied)
    }

    /// Copies each record that matches `query` as [`copy_to`](Self::copy_to) does, and calls `report` for it. A conflict
    /// is reported and stops nothing.
    ///
    /// # Errors
    ///
    /// If either store fails. Running it again copies what is missing.
    pub async fn copy_all(
        &self,
        target: &Records,
        query: Query,
        mut report: impl FnMut(&Key, Result<Copied, &Error>),
    ) -> Result<(), Error> {
        let keys = stream::try_unfold(self.list(query), |mut listing: Listing| async move {
            Ok::<_, Error>(listing.next().await?.map(|record| (record.key, listing)))
        });
        let copies = keys.map_ok(|key| async move { Ok((self.copy_unscrubbed(target, &key).await, key)) });
        let mut copies = pin!(copies.try_buffered(CONCURRENCY));
        while let Some((outcome, key)) = copies.try_next().await? {
            match outcome {
                Ok(applied) => report(&key, Ok(applied.copied)),
                Err(error) if error.kind() == ErrorKind::Conflict => report(&key, Err(&error)),
                Err(error) => return Err(error),
            }
        }
        // An earlier copy may have been broken off between an erasure and its scrub.
        target.scrub().await
    }

    async fn copy_unscrubbed(&self, target: &Records, key: &Key) -> Result<Applied, Error> {
        let record = self.store.record(key).await?.ok_or_else(not_found)?;
        let mut trail = self.store.trail(key).await?;
        let there = target.store.trail(key).await?;
        if !there.iter().zip(&trail).all(|(there, here)| there.summary() == here.summary()) {
            let message = "conflict: the record has another history in the target, which is left as it is";
            let is_erased = record.status() == Status::Erased;
            let advice = if is_erased { "; it is erased here, so erase it there too" } else { "" };
            return Err(Error::new(ErrorKind::Conflict, format!("{message}{advice}")));
        }
        if there.len() >= trail.len() {
            return Ok(Applied { copied: Copied::Current, erases: false });
        }
        let mut rows = trail.split_off(there.len());
        let entries = rows.iter().map(Entry::from_row).collect::<Result<Vec<_>, _>>()?;
        let decoded = Record::from_row(&record)?;
        let mut files =
            self.files(key, entries.iter().flat_map(Entry::files).chain(&decoded.body.original).collect()).await?;
        let source = self.store.source(key).await?;
        // The parts were read one after the other, so a write between them would give a mixed copy.
        if self.store.record(key).await?.as_ref() != Some(&record) {
            return Err(StoreError::from(StoreErrorKind::Conflict).into());
        }
        if target.store.file_store().is_none() {
            embed(&mut rows, entries, &std::mem::take(&mut files))?;
        }
        let erases = !there.is_empty() && rows.iter().any(|row| row.data().is_none());
        let words = || Some(catalog::words(&decoded, source.as_deref()));
        let (catalog, outbox) =
            (target.store.catalog().map(|_| catalog::catalog_row(&decoded, words())), decoded.outbox_row());
        target.store.commit(Commit { source, erases, files, outbox, catalog, ..Commit::new(record, rows) }).await?;
        Ok(Applied { copied: if there.is_empty() { Copied::Created } else { Copied::Updated }, erases })
    }
}

/// Rewrites the rows that name a file to hold its bytes, for a store that keeps no files.
fn embed(rows: &mut [EntryRow], entries: Vec<Entry>, files: &[StoredFile]) -> Result<(), StoreError> {
    for (row, mut entry) in rows.iter_mut().zip(entries).filter(|(_, entry)| entry.files().next().is_some()) {
        entry.data.call.iter_mut().for_each(|call| call.embed(files));
        *row = EntryRow::new(row.number(), row.summary(), entry.to_row()?.data().map(str::to_owned));
    }
    Ok(())
}
