//! The index of duplicate keys, which is a member of each record's head, and the reservation of a key.
//!
//! No write spans two records. So a commit that claims a key first reserves it, then looks for a holder, and only then
//! writes. Whoever takes a reservation over first changes the ETag of its owner's head, so that the owner's batch fails
//! and the owner must reserve again. A writer that died therefore blocks nobody.

use std::time::Duration;

use super::container::{Container, Partition};
use super::fault::{Fault, retrying};
use super::items::{Head, Keys, Reservation, partition_of, partition_of_reservation};
use super::read;
use crate::engine::store::{Commit, IndexRow, Key, Page, StoreErrorKind};

/// How long the owner of a reservation is given to finish, before it is taken over.
const GRACE: Duration = Duration::from_millis(300);

impl From<&IndexRow> for Keys {
    fn from(row: &IndexRow) -> Keys {
        let (held, held_since) = row.held().map(|(hash, since)| (hash.to_owned(), since)).unzip();
        Keys { definition: row.definition().to_owned(), current: row.current().map(str::to_owned), held, held_since }
    }
}

pub(super) async fn unindexed(container: &Container, document: &str, definition: &str) -> Result<Page, Fault> {
    let is_unindexed = "(NOT IS_DEFINED(c.keys) OR c.keys.definition != ?)";
    read::page(container, &[("c.document = ?", document), (is_unindexed, definition)], None).await
}

pub(super) async fn index(container: &Container, rows: &[IndexRow]) -> Result<(), Fault> {
    for row in rows {
        let partition = container.partition(partition_of(row.key()));
        retrying(|| async {
            let Some(head) = partition.get::<Head>().await?.filter(|head| head.content.entries == row.entries()) else {
                return Ok(());
            };
            partition.batch().swap(Some(&head.etag), &Head { keys: row.into(), ..head.content })?.execute().await
        })
        .await?;
    }
    Ok(())
}

pub(super) async fn twins(container: &Container, document: &str, hash: &str) -> Result<Vec<IndexRow>, Fault> {
    let conditions = [("c.document = ?", document), ("(c.keys.current = ? OR c.keys.held = ?)", hash)];
    let (mut rows, mut cursor) = (Vec::new(), None::<String>);
    loop {
        let (heads, next) = retrying(|| container.page::<Head>(&conditions, cursor.as_deref())).await?;
        for Head { document, document_id, entries, keys, .. } in heads.into_iter().map(|head| head.content) {
            let (key, held) = (Key::new(document, document_id), keys.held.zip(keys.held_since));
            rows.push(IndexRow::new(key, entries, keys.definition, keys.current, held));
        }
        let Some(next) = next else { return Ok(rows) };
        cursor = Some(next);
    }
}

/// Reserves the key that `commit` claims, if it claims one, and fails with a conflict if another record holds that key.
/// The caller has read its own head before, and writes under that head's ETag.
pub(super) async fn reserve(container: &Container, commit: &Commit) -> Result<(), Fault> {
    let (Some(hash), key) = (commit.claimed_key(), commit.record().key()) else { return Ok(()) };
    let partition = container.partition(partition_of_reservation(key.document(), hash));
    let own = Reservation { owner: partition_of(key), follows: commit.expected() };
    let earlier = partition.get::<Reservation>().await?;
    if let Some(rival) = earlier.as_ref().map(|item| &item.content).filter(|rival| rival.owner != own.owner) {
        tokio::time::sleep(GRACE).await;
        fence(&container.partition(rival.owner.clone()), rival.follows).await?;
    }
    partition.batch().swap(earlier.as_ref().map(|item| item.etag.as_str()), &own)?.execute().await?;
    let is_holder = |twin: &IndexRow| twin.key() != key && twin.held().is_some_and(|(held, _)| held == hash);
    match twins(container, key.document(), hash).await?.iter().any(is_holder) {
        true => Err(StoreErrorKind::Conflict.into()),
        false => Ok(()),
    }
}

/// Makes any batch fail that is under way for the record in `partition`, and that follows this many entries.
async fn fence(partition: &Partition<'_>, follows: u64) -> Result<(), Fault> {
    match partition.get::<Head>().await? {
        Some(head) if head.content.entries == follows => {
            partition.batch().swap(Some(&head.etag), &head.content)?.execute().await
        }
        _ => Ok(()),
    }
}

/// Removes the commit's reservation, which would otherwise outlive an erasure. If that fails, the next claim removes it.
pub(super) async fn end_reservation(container: &Container, commit: &Commit) {
    let (Some(hash), key) = (commit.claimed_key(), commit.record().key()) else { return };
    let partition = container.partition(partition_of_reservation(key.document(), hash));
    let is_own = |reservation: &Reservation| {
        (&reservation.owner, reservation.follows) == (&partition_of(key), commit.expected())
    };
    let removed = retrying(|| async {
        match partition.get::<Reservation>().await? {
            Some(item) if is_own(&item.content) => partition.batch().remove(&item).execute().await,
            _ => Ok(()),
        }
    });
    if removed.await.is_err() {
        tracing::warn!("the reservation of a key was not removed");
    }
}
