//! The index of pending events, which is two members of each record's head. A query across partitions gives no order.

use super::container::Container;
use super::fault::{Fault, retrying};
use super::items::Head;
use super::read;
use crate::engine::store::{Key, Page};

/// The value of a head's `outbox` while the record has pending events.
pub(super) const PENDING: &str = "pending";

pub(super) async fn pending(container: &Container, cursor: Option<&str>) -> Result<Page, Fault> {
    read::page(container, &[("c.outbox = ?", PENDING)], cursor).await
}

pub(super) async fn owner(container: &Container, stream: &str) -> Result<Option<Key>, Fault> {
    let conditions = [("c.stream = ?", stream)];
    let (heads, _) = retrying(|| container.page::<Head>(&conditions, None)).await?;
    Ok(heads.into_iter().next().map(|head| Key::new(head.content.document, head.content.document_id)))
}
