//! The catalog: two columns of the records, the running totals, and the [words](crate::search).

use extract_core::engine::Status;
use extract_core::engine::store::{Catalog, CatalogRow, Counts, Page, Query, StoreError, StoreErrorKind, StoreFuture};
use jiff::Timestamp;

use crate::fault::{Fault, retrying};
use crate::pool::{Pool, READ_PATIENCE, WRITE_PATIENCE};
use crate::read::{self, PAGE_RECORDS, RECORD};
use crate::sql::{column, count, run};
use crate::{Postgres, search};

impl Catalog for Postgres {
    fn select<'a>(&'a self, query: &'a Query, cursor: Option<&'a str>) -> StoreFuture<'a, Page> {
        if query.words().is_empty() {
            return Box::pin(read::list(&self.0, query, cursor, if query.is_flagged() { "AND flagged" } else { "" }));
        }
        Box::pin(retrying(READ_PATIENCE, move || search::page(&self.0, query, cursor)))
    }

    fn counts<'a>(&'a self, document: Option<&'a str>) -> StoreFuture<'a, Counts> {
        Box::pin(counts(&self.0, document))
    }

    fn uncataloged<'a>(&'a self, document: Option<&'a str>) -> StoreFuture<'a, Page> {
        let sql = format!(
            "SELECT {RECORD} FROM extract_records WHERE NOT cataloged AND ($1::bytea IS NULL OR document = $1)
             ORDER BY document LIMIT {PAGE_RECORDS}"
        );
        Box::pin(async move { read::page(&self.0.read(&sql, &[&document.map(str::as_bytes)]).await?) })
    }

    fn update(&self, rows: Vec<CatalogRow>) -> StoreFuture<'_, ()> {
        Box::pin(async move {
            // Each has a transaction of its own, because that of several records would lock their totals out of order.
            for row in &rows {
                retrying(WRITE_PATIENCE, || update(&self.0, row)).await?;
            }
            Ok(())
        })
    }
}

async fn counts(pool: &Pool, document: Option<&str>) -> Result<Counts, StoreError> {
    let sql = "SELECT status, sum(records)::bigint AS records, sum(flagged)::bigint AS flagged, sum(pending)::bigint AS pending,
                   (SELECT pending_since FROM extract_records
                    WHERE pending_since IS NOT NULL AND ($1::bytea IS NULL OR document = $1)
                    ORDER BY pending_since LIMIT 1) AS since
               FROM extract_counts WHERE $1 IS NULL OR document = $1 GROUP BY status";
    let mut counts = Counts::new();
    for row in &pool.read_planned(sql, &[&document.map(str::as_bytes)]).await? {
        let status = read::status(row)?;
        let since = column::<Option<i64>>(row, "since")?.map(Timestamp::from_microsecond).transpose();
        counts = counts
            .with_records(status, count(row, "records")?)
            .with_flagged(if status == Status::Extracted { count(row, "flagged")? } else { 0 })
            .with_pending_events(count(row, "pending")?, since.map_err(|_| StoreErrorKind::Damaged)?);
    }
    Ok(counts)
}

async fn update(pool: &Pool, row: &CatalogRow) -> Result<(), Fault> {
    let sql = "UPDATE extract_records SET flagged = $4, cataloged = cataloged OR $5
               WHERE id = $1 AND document = $2 AND entries = $3 RETURNING record";
    let (id, document) = (row.key().id().as_bytes(), row.key().document().as_bytes());
    let (entries, has_words) = (row.entries().cast_signed(), row.words().is_some());
    let mut writer = pool.writer().await?;
    let transaction = writer.begin().await?;
    let updated = run(&transaction, sql, &[&id, &document, &entries, &row.is_flagged(), &has_words]).await?;
    if let (Some(updated), Some(words)) = (updated.first(), row.words()) {
        search::index(&transaction, column(updated, "record")?, words).await?;
    }
    Ok(transaction.commit().await?)
}
