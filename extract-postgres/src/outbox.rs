//! The index of pending events, which is three columns of the records.
//!
//! A record is in it until its events are acknowledged, so one whose commit ends late is met by the next pass.

use extract_core::engine::store::{Key, Outbox, Page, StoreError, StoreFuture};

use crate::Postgres;
use crate::pool::Pool;
use crate::read::{self, PAGE_RECORDS, RECORD};
use crate::sql::column;

impl Outbox for Postgres {
    fn pending<'a>(&'a self, cursor: Option<&'a str>) -> StoreFuture<'a, Page> {
        Box::pin(pending(&self.0, cursor))
    }

    fn owner<'a>(&'a self, stream: &'a str) -> StoreFuture<'a, Option<Key>> {
        let sql = "SELECT id, document FROM extract_records WHERE stream = $1";
        Box::pin(async move { self.0.read(sql, &[&stream]).await?.first().map(read::key).transpose() })
    }
}

async fn pending(pool: &Pool, cursor: Option<&str>) -> Result<Page, StoreError> {
    let after = cursor.and_then(|cursor| cursor.split_once(':'));
    let after = after.and_then(|(since, key)| since.parse().ok().zip(read::split_key(key)));
    let (since, (document, id)) = after.unwrap_or((i64::MIN, ("", "")));
    let sql = format!(
        "SELECT {RECORD}, pending_since FROM extract_records
         WHERE pending_since IS NOT NULL AND (pending_since, id, document) > ($1, $2, $3)
         ORDER BY pending_since, id, document LIMIT {PAGE_RECORDS}"
    );
    let rows = pool.read_planned(&sql, &[&since, &id.as_bytes(), &document.as_bytes()]).await?;
    read::page_with_cursor(&rows, |last| {
        Ok(format!("{}:{}", column::<i64>(last, "pending_since")?, read::joined_key(last)?))
    })
}
