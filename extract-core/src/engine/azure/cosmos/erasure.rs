//! The second half of an erasure.
//!
//! A trail can have more items than a batch takes. So an erasing commit hides their data and leaves a note, and the
//! data is removed here. If that is broken off, the note stays for the next erasure of any record to find.

use serde::Deserialize;

use super::container::{Container, Partition};
use super::fault::{Fault, retrying};
use super::items::{Entries, Erasure, Part};

#[derive(Deserialize)]
struct PartOrigin {
    id: String,
    #[serde(rename = "commitId")]
    commit: String,
    follows: u64,
    erasable: bool,
}

pub(super) async fn finish_all(container: &Container) -> Result<(), Fault> {
    let mut cursor = None::<String>;
    loop {
        let (notes, next) = retrying(|| container.page::<Erasure>(&[], cursor.as_deref())).await?;
        for note in notes {
            let partition = container.partition(note.partition);
            retrying(|| finish(&partition)).await?;
        }
        let Some(next) = next else { return Ok(()) };
        cursor = Some(next);
    }
}

async fn finish(partition: &Partition<'_>) -> Result<(), Fault> {
    let Some(note) = partition.get::<Erasure>().await? else { return Ok(()) };
    let Erasure { commit, before, after } = &note.content;
    for entries in partition.all::<Entries>().await? {
        if entries.first <= *before && entries.data.is_some() {
            partition.put(&Entries { data: None, ..entries }).await?;
        }
    }
    // This also finds what crashed writers left. Only a writer who has seen the erasure can still commit.
    for part in partition.select::<Part>("c.id, c.commitId, c.follows, c.erasable").await? {
        let part: PartOrigin = serde_json::from_value(part).map_err(|_| Fault::damaged())?;
        if part.erasable && part.follows < *after && part.commit != *commit {
            partition.remove(&part.id).await?;
        }
    }
    partition.batch().remove(&note).execute().await
}
