//! The records of a store, whatever their types: reading, listing, writing and copying them.

mod catalog;
mod change;
mod copy;
mod listing;
mod outbox;

use std::fmt;
use std::sync::Arc;

pub(crate) use change::{Change, require_actor};
pub use copy::Copied;
pub use listing::{Listing, RecordPage};
pub use outbox::EventPage;

use super::error::{Error, ErrorKind};
use super::key::{Key, Status};
use super::record::{Entry, FileReference, Provenance, Record, encoding};
use super::store::{Store, StoreError, StoreErrorKind};
use super::stored_file::StoredFile;
use crate::Source;
use crate::ground::__private as stored_source;

/// The records of a store, of every type. Clones share the store.
#[derive(Clone)]
pub struct Records {
    pub(crate) store: Arc<dyn Store>,
}

impl Records {
    /// The records in `store`.
    pub fn new(store: impl Store + 'static) -> Records {
        Records { store: Arc::new(store) }
    }

    /// The record under `key`, in any status.
    pub async fn get(&self, key: &Key) -> Result<Option<Record>, Error> {
        Ok(self.store.record(key).await?.as_ref().map(Record::from_row).transpose()?)
    }

    /// A record's audit trail, oldest first.
    pub async fn trail(&self, key: &Key) -> Result<Vec<Entry>, Error> {
        let mut trail = self.trail_without_files(key).await?;
        let files = self.files(key, trail.iter().flat_map(Entry::files).collect()).await?;
        trail.iter_mut().filter_map(|entry| entry.data.call.as_mut()).for_each(|call| call.embed(&files));
        Ok(trail)
    }

    /// The source that a record was extracted from. An erased or a failed record has none.
    pub async fn source(&self, key: &Key) -> Result<Option<Source>, Error> {
        let Some(stored) = self.store.source(key).await? else { return Ok(None) };
        let stored = encoding::unpack(&stored)?;
        let unreadable = || match stored_source::is_newer(&stored) {
            true => StoreError::from(StoreErrorKind::NewerFormat),
            false => StoreError::from(StoreErrorKind::Damaged),
        };
        Ok(Some(stored_source::restore(&stored).ok_or_else(unreadable)?))
    }

    /// The file that a record was read from. For a part, that is the whole file, until any of its parts is erased.
    ///
    /// There is none if the document was given as text, the record is erased, the first release wrote it, or the store
    /// [keeps no files](Store::file_store).
    pub async fn original(&self, record: &Record) -> Result<Option<StoredFile>, Error> {
        let file = match record.part_of().filter(|_| record.status != Status::Erased) {
            Some(file) => self.get(&file).await?,
            None => None,
        };
        let holder = file.as_ref().unwrap_or(record);
        Ok(self.files(holder.key(), holder.body.original.iter().collect()).await?.pop())
    }

    /// Why the value at `pointer` is what it is: who or what set it, where it is printed, and its history. The pointer
    /// of the whole record is `""`.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Usage`] if the record has no value there.
    pub async fn provenance(&self, record: &Record, pointer: &str) -> Result<Provenance, Error> {
        Provenance::new(record.clone(), pointer, self.trail(record.key()).await?).ok_or_else(|| {
            Error::usage_error(format!("the record, which is {}, has no value at the pointer", record.status()))
        })
    }

    /// Removes what erased records have left behind in the store's free pages and logs.
    pub async fn scrub(&self) -> Result<(), Error> {
        self.store.scrub().await.map_err(|error| {
            Error::from(error).with_context(
                "erased records can no longer be read, but their bytes are still in the store's files; \
                 mend the cause and erase again, which finishes the job",
            )
        })
    }

    pub(crate) async fn existing(&self, key: &Key) -> Result<Record, Error> {
        self.get(key).await?.ok_or_else(not_found)
    }

    pub(crate) async fn trail_without_files(&self, key: &Key) -> Result<Vec<Entry>, Error> {
        Ok(Entry::from_rows(&self.store.trail(key).await?)?)
    }

    /// Each of these files of a record once, without those that the store does not have.
    async fn files(&self, key: &Key, references: Vec<&FileReference>) -> Result<Vec<StoredFile>, Error> {
        let Some(store) = self.store.file_store() else { return Ok(Vec::new()) };
        let mut files = Vec::<StoredFile>::new();
        for FileReference { hash, media_type } in references {
            if files.iter().all(|file| file.hash != *hash)
                && let Some(bytes) = store.file(key, hash).await?
            {
                files.push(StoredFile { hash: hash.clone(), media_type: media_type.clone(), bytes: bytes.into() });
            }
        }
        Ok(files)
    }
}

impl<S: Store + 'static> From<S> for Records {
    fn from(store: S) -> Records {
        Records::new(store)
    }
}

impl fmt::Debug for Records {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Records").finish_non_exhaustive()
    }
}

pub(crate) fn not_found() -> Error {
    Error::new(ErrorKind::NotFound, "the store has no record of this type with this id")
}
