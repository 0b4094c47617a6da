//! The arguments that choose among a store's records.

use anyhow::Context as _;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use extract_core::engine::store::Query;
use extract_core::engine::{Listing, Record, Records, Status};

use crate::project::Project;

/// `--document`.
#[derive(clap::Args)]
pub(super) struct OfType {
    /// Only the records of this type
    #[arg(long, value_name = "NAME")]
    pub(super) document: Option<String>,
}

impl OfType {
    /// A mistyped name must not look like a type without records. One that only the store still knows is taken.
    pub(super) async fn query(&self, project: &Project, records: &Records) -> anyhow::Result<Query> {
        let Some(name) = self.document.as_deref() else { return Ok(Query::new()) };
        let query = Query::new().with_document(name);
        if let Err(unknown) = project.document(name)
            && records.list(query.clone()).next().await?.is_none()
        {
            return Err(unknown).context("--document names nothing in the store");
        }
        Ok(query)
    }
}

/// Which records a command takes.
#[derive(clap::Args)]
pub(super) struct Filter {
    #[command(flatten)]
    of_type: OfType,
    /// Only the records in this status; without it, all but failed ones
    #[arg(long, value_parser = statuses())]
    status: Option<Status>,
    /// Only the open records with a finding that is not waived
    #[arg(long, conflicts_with = "status")]
    flagged: bool,
}

fn statuses() -> impl TypedValueParser<Value = Status> {
    let names = [Status::Extracted, Status::Submitted, Status::Erased, Status::Failed].map(Status::name);
    PossibleValuesParser::new(names).try_map(|name| Status::from_name(&name).ok_or("there is no such status"))
}

/// The records that a [`Filter`] lets through.
pub(super) struct Selection<'a> {
    filter: &'a Filter,
    listing: Listing,
}

impl Filter {
    pub(super) async fn select(&self, project: &Project, records: &Records) -> anyhow::Result<Selection<'_>> {
        let mut query = self.of_type.query(project, records).await?;
        if let Some(status) = self.status.or(self.flagged.then_some(Status::Extracted)) {
            query = query.with_status(status);
        }
        Ok(Selection { filter: self, listing: records.list(query) })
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
