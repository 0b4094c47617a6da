//! The arguments that choose among a store's records.

use extract_core::engine::store::Query;
use extract_core::engine::{Listing, Record, Records, Status};

/// `--document`.
#[derive(clap::Args)]
pub(super) struct OfType {
    /// Only the records of this type
    #[arg(long, value_name = "NAME")]
    pub(super) document: Option<String>,
}

impl OfType {
    pub(super) fn query(&self) -> Query {
        self.document.as_deref().map_or_else(Query::new, |name| Query::new().with_document(name))
    }
}

/// Which records a command takes.
#[derive(clap::Args)]
pub(super) struct Filter {
    #[command(flatten)]
    of_type: OfType,
    /// Only the records in this status: extracted, submitted, erased, or failed (documents that never got a value)
    #[arg(long, value_parser = |name: &str| Status::from_name(name).ok_or("give extracted, submitted, erased or failed"))]
    status: Option<Status>,
    /// Only the open records with a finding that is not waived
    #[arg(long, conflicts_with = "status")]
    flagged: bool,
}

/// The records that a [`Filter`] lets through.
pub(super) struct Selection<'a> {
    filter: &'a Filter,
    listing: Listing,
}

impl Filter {
    pub(super) fn select(&self, records: &Records) -> Selection<'_> {
        let (query, status) = (self.of_type.query(), self.status.or(self.flagged.then_some(Status::Extracted)));
        Selection {
            filter: self,
            listing: records.list(status.into_iter().fold(query, |query, status| query.with_status(status))),
        }
    }
}

impl Selection<'_> {
    pub(super) async fn next(&mut self) -> anyhow::Result<Option<Record>> {
        while let Some(record) = self.listing.next().await? {
            let is_record = record.status() != Status::Failed || self.filter.status.is_some();
            if is_record && (!self.filter.flagged || record.is_flagged()) {
                return Ok(Some(record));
            }
        }
        Ok(None)
    }
}
