//! What a record is found and counted by, with a store's catalog and without one.

use super::Records;
use crate::engine::error::Error;
use crate::engine::hex;
use crate::engine::key::Status;
use crate::engine::record::{Audit, Record, encoding};
use crate::engine::store::{Catalog, CatalogRow, Counts, Query, WordSet, Words};
use crate::ground::__private as stored_source;
use crate::json::Json;

/// A word that the records which were drawn for an audit have, so that a catalog finds them.
const DRAWN: &str = "0drawn0for0an0audit0";

impl Records {
    /// The audits of the type `document`, in the order in which they were drawn.
    pub async fn audits(&self, document: &str) -> Result<Vec<Audit>, Error> {
        let query = Query::new().with_document(document);
        let mut listing = self.list(if self.store.catalog().is_some() { query.with_search(DRAWN) } else { query });
        let mut audits = Vec::new();
        while let Some(record) = listing.next().await? {
            audits.extend(record.body.audit.map(|audit| Audit { value: None, ..audit }));
        }
        audits.sort_by_key(Audit::drawn_at);
        Ok(audits)
    }

    /// How many records there are in each status, and how many events are pending. On a store without a [`Catalog`] it
    /// reads every record.
    pub async fn counts(&self) -> Result<Counts, Error> {
        if let Some(catalog) = self.store.catalog() {
            self.complete_catalog(catalog, None).await?;
            return Ok(catalog.counts(None).await?);
        }
        let (mut counts, mut listing) = (Counts::new(), self.list(Query::new()));
        while let Some(record) = listing.next().await? {
            let is_flagged = record.status == Status::Extracted && record.is_flagged();
            counts = counts.with_records(record.status, 1).with_flagged(is_flagged.into());
            if let Some(row) = record.outbox_row() {
                counts = counts.with_pending_events(row.pending, row.since);
            }
        }
        Ok(counts)
    }

    /// Catalogs the records that were written without a row, as the first release's were.
    pub(super) async fn complete_catalog(&self, catalog: &dyn Catalog, document: Option<&str>) -> Result<(), Error> {
        loop {
            let (page, mut rows) = (catalog.uncataloged(document).await?, Vec::new());
            for row in page.records() {
                let record = Record::from_row(row)?;
                rows.push(catalog_row(&record, Some(self.words(&record).await?)));
            }
            if !rows.is_empty() {
                catalog.update(rows).await?;
            }
            if page.next().is_none() {
                return Ok(());
            }
        }
    }

    /// The words of a record and of its stored source.
    pub(super) async fn words(&self, record: &Record) -> Result<Words, Error> {
        let source = if record.value().is_some() { self.store.source(record.key()).await? } else { None };
        Ok(words(record, source.as_deref()))
    }
}

pub(super) fn catalog_row(record: &Record, words: Option<Words>) -> CatalogRow {
    CatalogRow { key: record.key.clone(), entries: record.entries, is_flagged: record.is_flagged(), words }
}

/// The words of a record, and of `source` in its stored form. A source that cannot be read adds none, so that it keeps
/// no other record from being found.
pub(super) fn words(record: &Record, source: Option<&str>) -> Words {
    let mut words = WordSet::default();
    words.add_with_beginnings(record.id());
    words.add_with_beginnings(record.name().unwrap_or_default());
    if record.audit().is_some() {
        words.add(DRAWN);
    }
    let value = record.value().and_then(|text| Json::parse(text).ok());
    let mut parts = Vec::from_iter(&value);
    while let Some(part) = parts.pop() {
        match part {
            Json::String(text) | Json::Number(text) => words.add_with_beginnings(text),
            Json::Array(items) => parts.extend(items),
            Json::Object(members) => parts.extend(members.iter().map(|(_, value)| value)),
            Json::Null | Json::Bool(_) => {}
        }
    }
    if let Some(source) = source.and_then(|source| stored_source::restore(&encoding::unpack(source).ok()?)) {
        words.add(source.text());
    }
    words.finish()
}

/// A short hash that changes when the words of a record's name or value may have changed.
pub(super) fn wording(record: &Record) -> String {
    let (name, value) = (record.name().unwrap_or_default(), record.value().unwrap_or_default());
    let drawn = if record.audit().is_some() { DRAWN } else { "" };
    hex::sha256(format!("{name}\0{value}{drawn}")).chars().take(16).collect()
}
