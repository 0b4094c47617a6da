//! The store in Cosmos DB: a partition for each record, and a transactional batch for each write.

mod commit;
mod container;
mod erasure;
mod fault;
mod items;
mod keys;
mod lease;
mod outbox;
mod parts;
mod read;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use self::container::{Container, Partition};
use super::Credential;
use crate::engine::store::{
    Commit, EntryRow, FileStore, IndexRow, Key, KeyIndex, Outbox, Page, Query, RecordRow, Store, StoreError,
    StoreFuture,
};

/// A [`Store`] in a container of Azure Cosmos DB for NoSQL, which any number of machines can share. Clones share the
/// connections. Its methods need a Tokio runtime.
///
/// ```no_run
/// use extract_core::engine::Records;
/// use extract_core::engine::azure::{Cosmos, Credential};
///
/// # async fn example() -> Result<(), Box<dyn std::error::Error>> {
/// let url = "https://acme.documents.azure.com/dbs/extract/colls/records";
/// let records = Records::new(Cosmos::connect(url, Credential::from_env(Cosmos::KEY_VARIABLE)?).await?);
/// # Ok(()) }
/// ```
#[derive(Clone)]
pub struct Cosmos(Arc<Container>);

impl Cosmos {
    /// The variable in which the commands look for a key.
    pub const KEY_VARIABLE: &str = "AZURE_COSMOS_KEY";

    /// Opens the container at `https://ACCOUNT.documents.azure.com/dbs/DATABASE/colls/CONTAINER`. It must exist, with
    /// the partition key `/partition`, in an account that has one write region.
    ///
    /// The SDK asks Azure's instance metadata service for the machine's id, once in a process, unless the variable
    /// `COSMOS_DISABLE_IMDS` is set.
    ///
    /// # Errors
    ///
    /// If the URL has another form, the credential is refused, or the container is missing, out of reach, partitioned
    /// otherwise or set to expire its items.
    pub async fn connect(url: &str, credential: impl Into<Credential>) -> Result<Cosmos, StoreError> {
        Ok(Cosmos(Arc::new(Box::pin(Container::open(url, credential.into())).await?)))
    }

    fn partition(&self, key: &Key) -> Partition<'_> {
        self.0.partition(items::partition_of(key))
    }
}

impl Store for Cosmos {
    fn record<'a>(&'a self, key: &'a Key) -> StoreFuture<'a, Option<RecordRow>> {
        Box::pin(async move { Ok(read::record(&self.partition(key)).await?) })
    }

    fn list<'a>(&'a self, query: &'a Query, cursor: Option<&'a str>) -> StoreFuture<'a, Page> {
        Box::pin(async move { Ok(read::list(&self.0, query, cursor).await?) })
    }

    fn trail<'a>(&'a self, key: &'a Key) -> StoreFuture<'a, Vec<EntryRow>> {
        Box::pin(async move { Ok(read::trail(&self.partition(key)).await?) })
    }

    fn source<'a>(&'a self, key: &'a Key) -> StoreFuture<'a, Option<String>> {
        Box::pin(async move { Ok(read::source(&self.partition(key)).await?) })
    }

    fn commit(&self, commit: Commit) -> StoreFuture<'_, ()> {
        Box::pin(async move { Ok(commit::apply(&self.0, &commit).await?) })
    }

    fn claim<'a>(&'a self, key: &'a Key, holder: &'a str, duration: Duration) -> StoreFuture<'a, bool> {
        Box::pin(async move { Ok(lease::claim(&self.partition(key), holder, duration).await?) })
    }

    fn release<'a>(&'a self, key: &'a Key, holder: &'a str) -> StoreFuture<'a, ()> {
        Box::pin(async move { Ok(lease::release(&self.partition(key), holder).await?) })
    }

    fn scrub(&self) -> StoreFuture<'_, ()> {
        Box::pin(async move { Ok(erasure::finish_all(&self.0).await?) })
    }

    fn file_store(&self) -> Option<&dyn FileStore> {
        Some(self)
    }

    fn key_index(&self) -> Option<&dyn KeyIndex> {
        Some(self)
    }

    fn outbox(&self) -> Option<&dyn Outbox> {
        Some(self)
    }
}

impl Outbox for Cosmos {
    fn pending<'a>(&'a self, cursor: Option<&'a str>) -> StoreFuture<'a, Page> {
        Box::pin(async move { Ok(outbox::pending(&self.0, cursor).await?) })
    }

    fn owner<'a>(&'a self, stream: &'a str) -> StoreFuture<'a, Option<Key>> {
        Box::pin(async move { Ok(outbox::owner(&self.0, stream).await?) })
    }
}

/// Each record keeps its files in its own partition, because no write spans two. A file that is read as two types is
/// therefore kept twice.
impl FileStore for Cosmos {
    fn file<'a>(&'a self, key: &'a Key, hash: &'a str) -> StoreFuture<'a, Option<Vec<u8>>> {
        Box::pin(async move { Ok(read::file(&self.partition(key), hash).await?) })
    }
}

impl KeyIndex for Cosmos {
    fn unindexed<'a>(&'a self, document: &'a str, definition: &'a str) -> StoreFuture<'a, Page> {
        Box::pin(async move { Ok(keys::unindexed(&self.0, document, definition).await?) })
    }

    fn index(&self, rows: Vec<IndexRow>) -> StoreFuture<'_, ()> {
        Box::pin(async move { Ok(keys::index(&self.0, &rows).await?) })
    }

    fn twins<'a>(&'a self, document: &'a str, hash: &'a str) -> StoreFuture<'a, Vec<IndexRow>> {
        Box::pin(async move { Ok(keys::twins(&self.0, document, hash).await?) })
    }
}

impl fmt::Debug for Cosmos {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cosmos").finish_non_exhaustive()
    }
}
