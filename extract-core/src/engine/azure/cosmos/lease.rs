//! A worker's claim on a document: one small item, changed only under its ETag.
//!
//! Expiry is judged by the claimant's clock. A wrong clock can cost a second model call, but never a second record,
//! because a commit removes its lease in the same batch.

use std::time::Duration;

use jiff::Timestamp;

use super::container::Partition;
use super::fault::{Fault, retrying};
use super::items::Lease;

pub(super) async fn claim(partition: &Partition<'_>, holder: &str, duration: Duration) -> Result<bool, Fault> {
    retrying(|| async {
        let (held, now) = (partition.get::<Lease>().await?, Timestamp::now());
        if held.as_ref().is_some_and(|held| held.content.holder != holder && held.content.expires > now) {
            return Ok(false);
        }
        let lease = Lease { holder: holder.to_owned(), expires: now.checked_add(duration).unwrap_or(Timestamp::MAX) };
        partition.batch().swap(held.as_ref().map(|held| held.etag.as_str()), &lease)?.execute().await?;
        Ok(true)
    })
    .await
}

pub(super) async fn release(partition: &Partition<'_>, holder: &str) -> Result<(), Fault> {
    retrying(|| async {
        match partition.get::<Lease>().await? {
            Some(held) if held.content.holder == holder => partition.batch().remove(&held).execute().await,
            _ => Ok(()),
        }
    })
    .await
}
