//! Records, trails and sources from their items.

use base64::prelude::{BASE64_STANDARD, Engine as _};

use super::container::{Container, Partition};
use super::fault::{Fault, retrying};
use super::items::{Entries, Head, SourceText, Stored};
use super::parts::join;
use crate::engine::key::Status;
use crate::engine::store::{EntryRow, Key, Page, Query, RecordRow, StoreErrorKind};

pub(super) async fn record(partition: &Partition<'_>) -> Result<Option<RecordRow>, Fault> {
    settled(|| async {
        let Some(head) = partition.get::<Head>().await? else { return Ok(None) };
        row(partition, head.content).await.map(Some)
    })
    .await
}

async fn row(partition: &Partition<'_>, head: Head) -> Result<RecordRow, Fault> {
    let status = Status::from_name(&head.status).ok_or(StoreErrorKind::NewerFormat)?;
    let body = join(partition, head.body).await?;
    Ok(RecordRow::new(Key::new(head.document, head.document_id), head.entries, status, body))
}

pub(super) async fn list(container: &Container, query: &Query, cursor: Option<&str>) -> Result<Page, Fault> {
    let conditions = [
        ("c.document = ?", query.document()),
        ("c.status = ?", query.status().map(Status::name)),
        ("STARTSWITH(c.documentId, ?)", query.id_prefix()),
    ];
    let conditions: Vec<_> = conditions.into_iter().filter_map(|(text, value)| Some((text, value?))).collect();
    let mut page = page(container, &conditions, cursor).await?;
    page.records.retain(|row| query.status().is_none_or(|status| row.status() == status));
    Ok(page)
}

/// A page of the records whose heads meet the conditions, or met them a moment ago.
pub(super) async fn page(
    container: &Container,
    conditions: &[(&str, &str)],
    cursor: Option<&str>,
) -> Result<Page, Fault> {
    let (heads, next) = retrying(|| container.page::<Head>(conditions, cursor)).await?;
    let mut records = Vec::with_capacity(heads.len());
    for head in heads {
        let partition = container.partition(head.partition);
        if let Stored::Whole(_) = head.content.body {
            records.push(row(&partition, head.content).await?);
        } else {
            // Its parts may have been replaced since the query.
            records.extend(record(&partition).await?);
        }
    }
    Ok(Page::new(records, next))
}

pub(super) async fn trail(partition: &Partition<'_>) -> Result<Vec<EntryRow>, Fault> {
    settled(|| async {
        let Some(head) = partition.get::<Head>().await?.map(|head| head.content) else { return Ok(Vec::new()) };
        let mut commits = partition.all::<Entries>().await?;
        commits.retain(|entries| entries.first <= head.entries);
        commits.sort_by_key(|entries| entries.first);
        let mut trail = Vec::new();
        for Entries { first, summaries, data, .. } in commits {
            let data =
                if first <= head.erased { Vec::new() } else { join(partition, data.ok_or(Fault::Raced)?).await? };
            let mut data = data.into_iter();
            for (summary, number) in join(partition, summaries).await?.into_iter().zip(first..=u64::MAX) {
                trail.push(EntryRow::new(number, summary, data.next().flatten()));
            }
        }
        if trail.iter().map(EntryRow::number).eq(1..=head.entries) { Ok(trail) } else { Err(Fault::Raced) }
    })
    .await
}

pub(super) async fn source(partition: &Partition<'_>) -> Result<Option<String>, Fault> {
    settled(|| async {
        let Some(text) = partition.get::<SourceText>().await?.and_then(|item| item.content.text) else {
            return Ok(None);
        };
        join(partition, text).await.map(Some)
    })
    .await
}

pub(super) async fn file(partition: &Partition<'_>, hash: &str) -> Result<Option<Vec<u8>>, Fault> {
    settled(|| async {
        let Some(parts) = partition.get::<Head>().await?.and_then(|mut head| head.content.files.remove(hash)) else {
            return Ok(None);
        };
        let base64: String = join(partition, Stored::Parts(parts)).await?;
        BASE64_STANDARD.decode(base64).map(Some).map_err(|_| Fault::damaged())
    })
    .await
}

/// A read of several items can overlap a commit, and is then begun again. Items that stay missing have been deleted.
async fn settled<T, F>(read: impl FnMut() -> F) -> Result<T, Fault>
where
    F: Future<Output = Result<T, Fault>>,
{
    retrying(read).await.map_err(|fault| if matches!(fault, Fault::Raced) { Fault::damaged() } else { fault })
}
