//! Finding records: by a query, a page at a time, or by the start of an id.

use std::fmt;

use serde::Serialize;

use super::Records;
use crate::engine::error::{Error, ErrorKind};
use crate::engine::key::{Key, Status};
use crate::engine::record::Record;
use crate::engine::store::{Page, Query, RecordRow};

/// A slip of the finger must not pick a record.
const SHORTEST_PREFIX: usize = 6;

impl Records {
    /// The records that match `query`, in any status unless it says otherwise. They are read a page at a time.
    pub fn list(&self, query: Query) -> Listing {
        Listing { records: self.clone(), query, rows: Vec::new().into_iter(), cursor: None, ended: false }
    }

    /// One page of the records that match `query`: the first, or the one after the page whose
    /// [`next`](RecordPage::next) was `after`. The store chooses their order and about how many a page has.
    pub async fn page(&self, query: &Query, after: Option<&str>) -> Result<RecordPage, Error> {
        let mut page = RecordPage { records: Vec::new(), next: after.map(str::to_owned) };
        loop {
            let stored = self.stored_page(query, page.next.as_deref()).await?;
            for row in &stored.records {
                page.records.extend(self.matching(query, row).await?);
            }
            page.next = stored.next;
            if !page.records.is_empty() || page.next.is_none() {
                return Ok(page);
            }
        }
    }

    /// The records of one document among those that match `query`: one for each type that it was read as.
    ///
    /// `id` is the document's id or, if that is a file's hash, at least its first six characters. A part of a
    /// file is named by that and its pages, as in `5f3a9c#3-5`.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::NotFound`] if it names no document, and [`ErrorKind::Usage`] if it could name several.
    pub async fn find(&self, query: Query, id: &str) -> Result<Vec<Record>, Error> {
        if id.is_empty() {
            return Err(Error::usage_error("the id is empty"));
        }
        let (start, pages) = split_part_id(id);
        let mut listing = self.list(query.with_id_prefix(start));
        let (mut exact, mut begun, mut is_ambiguous) = (Vec::new(), Vec::<Record>::new(), false);
        while let Some(record) = listing.next().await? {
            if record.id() == id {
                exact.push(record);
            } else if split_part_id(record.id()).1 != pages {
                // A file and its parts begin alike.
            } else if begun.first().is_none_or(|first| first.id() == record.id()) {
                begun.push(record);
            } else {
                is_ambiguous = true;
            }
        }
        let missing = format!("no record has the id {}", id.escape_debug());
        if !exact.is_empty() {
            Ok(exact)
        } else if is_ambiguous {
            Err(Error::usage_error(format!("{missing}, and several ids begin with it; give more of it")))
        } else if !begun.iter().any(|record| Key::new("", split_part_id(record.id()).0).is_hash()) {
            // A short id of the caller's own must not be taken for the start of another.
            Err(Error::new(ErrorKind::NotFound, missing))
        } else if start.len() < SHORTEST_PREFIX {
            Err(Error::usage_error(format!("give {SHORTEST_PREFIX} characters of the id at the least")))
        } else {
            Ok(begun)
        }
    }

    async fn stored_page(&self, query: &Query, cursor: Option<&str>) -> Result<Page, Error> {
        let Some(catalog) = self.store.catalog().filter(|_| query.is_flagged() || !query.words().is_empty()) else {
            return Ok(self.store.list(query, cursor).await?);
        };
        if cursor.is_none() {
            self.complete_catalog(catalog, query.document()).await?;
        }
        Ok(catalog.select(query, cursor).await?)
    }

    /// The row's record, if it also meets the conditions that the store has not applied.
    async fn matching(&self, query: &Query, row: &RecordRow) -> Result<Option<Record>, Error> {
        if query.omits_failed && query.status().is_none() && row.status() == Status::Failed {
            return Ok(None);
        }
        let record = Record::from_row(row)?;
        if query.is_flagged() && !record.is_flagged() {
            return Ok(None);
        }
        if query.words().is_empty() || self.store.catalog().is_some() {
            return Ok(Some(record));
        }
        let words = self.words(&record).await?;
        Ok(query.words().iter().all(|word| words.0.binary_search(word).is_ok()).then_some(record))
    }
}

/// The id of a file's part, such as `5f3a9c#3-5`, as the file's id and the pages. Any other id has no pages.
fn split_part_id(id: &str) -> (&str, &str) {
    let is_hex = |start: &str| !start.is_empty() && start.bytes().all(|byte| byte.is_ascii_hexdigit());
    id.split_once('#').filter(|(start, _)| is_hex(start)).unwrap_or((id, ""))
}

/// Some of the records that match a query. It serializes as `{"records": [...], "next": ...}`.
#[derive(Clone, Debug, Serialize)]
pub struct RecordPage {
    records: Vec<Record>,
    next: Option<String>,
}

impl RecordPage {
    /// Its records. Only the last page may have none.
    pub fn records(&self) -> &[Record] {
        &self.records
    }

    /// What to give [`Records::page`] for the next page; `None` on the last.
    pub fn next(&self) -> Option<&str> {
        self.next.as_deref()
    }
}

/// The records that match a query.
pub struct Listing {
    records: Records,
    query: Query,
    rows: std::vec::IntoIter<RecordRow>,
    cursor: Option<String>,
    ended: bool,
}

impl Listing {
    /// The next record, or `None` after the last.
    pub async fn next(&mut self) -> Result<Option<Record>, Error> {
        while let Some(row) = self.next_row().await? {
            if let Some(record) = self.records.matching(&self.query, &row).await? {
                return Ok(Some(record));
            }
        }
        Ok(None)
    }

    async fn next_row(&mut self) -> Result<Option<RecordRow>, Error> {
        while self.rows.len() == 0 && !self.ended {
            let page = self.records.stored_page(&self.query, self.cursor.as_deref()).await?;
            self.ended = page.next.is_none();
            self.cursor = page.next;
            self.rows = page.records.into_iter();
        }
        Ok(self.rows.next())
    }
}

impl fmt::Debug for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Listing").field("query", &self.query).finish_non_exhaustive()
    }
}
