//! The checks of the outbox and the catalog, for a store that declares them.

use jiff::{SignedDuration, Timestamp};

use super::{Checked, Suite, commit, ensure, fails};
use crate::engine::key::{Key, Status};
use crate::engine::store::{
    Catalog, CatalogRow, Commit, Outbox, OutboxRow, Page, Query, RecordRow, StoreError, StoreErrorKind, Words,
};

/// More records than a page is likely to have.
const MANY: u64 = 130;

/// Whether the record with this number matches a query.
type IsWanted = fn(usize) -> bool;

fn at(second: u64) -> Timestamp {
    Timestamp::UNIX_EPOCH + SignedDuration::from_secs(second.cast_signed())
}

fn row(key: &Key, entries: u64, is_flagged: bool, words: Option<&[&str]>) -> CatalogRow {
    let words = words.map(|words| Words(words.iter().map(|word| (*word).to_owned()).collect()));
    CatalogRow { key: key.clone(), entries, is_flagged, words }
}

fn cataloged(key: &Key, number: u64, is_flagged: bool, words: Option<&[&str]>) -> Commit {
    Commit { catalog: Some(row(key, number, is_flagged, words)), ..commit(key, number, "cataloged") }
}

impl Suite<'_> {
    /// A stream's name that no other run has.
    fn stream(&self, number: u64) -> String {
        format!("{}{number:08x}", self.document.trim_start_matches("conformance-"))
    }

    /// The commit of entry `entries` of the record `number`, which then has `pending` events.
    fn with_events(&self, number: u64, entries: u64, pending: u64) -> Commit {
        // Several records share each time.
        let outbox = OutboxRow { stream: self.stream(number), pending, since: (pending > 0).then(|| at(number % 7)) };
        Commit { outbox: Some(outbox), ..commit(&self.key(&format!("{number:03}")), entries, "has events") }
    }

    fn ids(&self, pages: &[Page]) -> Vec<String> {
        let keys = pages.iter().flat_map(Page::records).map(RecordRow::key);
        let mut ids = Vec::from_iter(keys.filter(|key| key.document() == self.document).map(|key| key.id().to_owned()));
        ids.sort();
        ids
    }

    async fn pending(&self, outbox: &dyn Outbox) -> Result<Vec<String>, StoreError> {
        let mut pages = vec![outbox.pending(None).await?];
        while let Some(cursor) = pages.last().and_then(|page| page.next.clone()) {
            pages.push(outbox.pending(Some(&cursor)).await?);
        }
        Ok(self.ids(&pages))
    }

    async fn select(&self, catalog: &dyn Catalog, query: &Query) -> Result<Vec<String>, StoreError> {
        let mut pages = vec![catalog.select(query, None).await?];
        while let Some(cursor) = pages.last().and_then(|page| page.next.clone()) {
            pages.push(catalog.select(query, Some(&cursor)).await?);
        }
        Ok(self.ids(&pages))
    }

    pub(super) async fn pending_events_are_found(&self) -> Checked {
        let Some(outbox) = self.store.outbox() else { return Ok(()) };
        self.store.commit(commit(&self.key("none"), 1, "has no events")).await?;
        fails(self.store.commit(self.with_events(MANY, 2, 1)).await, StoreErrorKind::Conflict)?;
        ensure(outbox.owner(&self.stream(MANY)).await?.is_none(), "a commit that fails leaves no stream")?;
        for number in 0..MANY {
            self.store.commit(self.with_events(number, 1, 1)).await?;
        }
        let all = Vec::from_iter((0..MANY).map(|number| format!("{number:03}")));
        ensure(self.pending(outbox).await? == all, "the pages give each record with pending events once")?;
        self.store.commit(Commit { erases: true, ..self.with_events(0, 2, 1) }).await?;
        for number in 1..MANY {
            self.store.commit(self.with_events(number, 2, 0)).await?;
        }
        ensure(self.pending(outbox).await? == ["000"], "the last commit says what is pending, even if it erases")?;
        self.store.commit(self.with_events(0, 3, 0)).await?;
        ensure(outbox.owner(&self.stream(1)).await? == Some(self.key("001")), "a stream outlives its pending events")
    }

    pub(super) async fn the_catalog_finds_and_counts(&self) -> Checked {
        let Some(catalog) = self.store.catalog() else { return Ok(()) };
        let keys = Vec::from_iter((0..MANY).map(|number| self.key(&format!("{number:03}"))));
        for (number, key) in keys.iter().enumerate() {
            let words = ["and", key.id(), if number % 2 == 0 { "even" } else { "螺" }];
            self.store.commit(cataloged(key, 1, number >= 3, Some(&words))).await?;
        }
        let submitted = RecordRow::new(self.key("003"), 2, Status::Submitted, "submitted");
        let outbox = self.with_events(3, 2, 2).outbox;
        self.store.commit(Commit { record: submitted, outbox, ..cataloged(&self.key("003"), 2, true, None) }).await?;

        let cases: [(Query, IsWanted, &str); 8] = [
            (self.query().with_search("and"), |_| true, "the pages of a search give each match once"),
            (self.query().with_search("even 004"), |n| n == 4, "every word of a search is needed"),
            (self.query().with_search("even 005"), |_| false, "the words are one record's"),
            (self.query().with_search("eve"), |_| false, "only a whole word matches"),
            (self.query().with_search("003"), |n| n == 3, "a row without words leaves the stored ones"),
            (self.query().with_flagged(), |n| n > 3, "the pages of flagged records give each once"),
            (self.query().with_flagged().with_id_prefix("00"), |n| (4..10).contains(&n), "a prefix holds too"),
            (
                self.query().with_search("螺").with_flagged().with_id_prefix("00"),
                |n| [5, 7, 9].contains(&n),
                "every condition of a search holds",
            ),
        ];
        for (query, is_wanted, expectation) in cases {
            let wanted = keys.iter().enumerate().filter(|(number, _)| is_wanted(*number)).map(|(_, key)| key.id());
            ensure(self.select(catalog, &query).await?.iter().eq(wanted), expectation)?;
        }
        let counts = catalog.counts(Some(&self.document)).await?;
        let records = (counts.of(Status::Extracted), counts.of(Status::Submitted), counts.flagged());
        ensure(records == (MANY - 1, 1, MANY - 4), "records are counted by status, and the open flagged ones")?;
        let events = (counts.pending_events(), counts.oldest_pending_event());
        ensure(self.store.outbox().is_none() || events == (2, Some(at(3))), "pending events are counted")?;
        Ok(self
            .store
            .commit(Commit { catalog: Some(row(&self.key("003"), 3, false, None)), ..self.with_events(3, 3, 0) })
            .await?)
    }

    pub(super) async fn stored_records_can_be_cataloged(&self) -> Checked {
        let Some(catalog) = self.store.catalog() else { return Ok(()) };
        let key = self.key("a");
        let is_cataloged =
            async || Ok::<_, StoreError>(catalog.uncataloged(Some(&self.document)).await?.records.is_empty());
        let has =
            async |word| Ok::<_, StoreError>(self.select(catalog, &self.query().with_search(word)).await? == ["a"]);
        self.store.commit(commit(&key, 1, "has no row")).await?;
        self.store.commit(cataloged(&key, 2, false, None)).await?;
        catalog.update(vec![row(&key, 1, false, Some(&["stale"]))]).await?;
        ensure(!is_cataloged().await?, "neither a row without words nor a stale one catalogs a record")?;
        catalog.update(vec![row(&key, 2, true, Some(&["first"]))]).await?;
        ensure(is_cataloged().await? && has("first").await?, "an update catalogs a record")?;
        ensure(self.select(catalog, &self.query().with_flagged()).await? == ["a"], "an update flags a record")?;
        self.store.commit(Commit { erases: true, ..cataloged(&key, 3, false, Some(&["second"])) }).await?;
        self.store.scrub().await?;
        ensure(has("second").await? && !has("first").await?, "new words replace the stored ones")?;
        self.store.commit(commit(&key, 4, "has no row")).await?;
        ensure(!is_cataloged().await? && !has("second").await?, "a commit without a row drops the words")
    }
}
