//! The arguments that choose among a store's records.

use anyhow::Context as _;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use extract_core::engine::store::Query;
use extract_core::engine::{Error, Inbox, Listing, Record, Records, Status};

use crate::project::Project;
use crate::text::count;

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
    /// Only the records in this status; without it, all but failed ones and sorted files
    #[arg(long, value_parser = statuses())]
    status: Option<Status>,
    /// Only the open records with a finding that is not waived
    #[arg(long, conflicts_with = "status")]
    flagged: bool,
}

fn statuses() -> impl TypedValueParser<Value = Status> {
    use Status::{Erased, Extracted, Failed, Other, Queued, Rejected, Sorted, Submitted, Unpacked};
    let names = [Extracted, Submitted, Rejected, Erased, Failed, Queued, Unpacked, Sorted, Other].map(Status::name);
    PossibleValuesParser::new(names).try_map(|name| Status::from_name(&name).ok_or("there is no such status"))
}

/// The records that a [`Filter`] takes. A sorted file is left out unless it is asked for, as its parts are there.
pub(super) struct Filtered {
    listing: Listing,
    takes_files: bool,
}

impl Filtered {
    pub(super) fn new(records: &Records, query: Query) -> Filtered {
        let takes_files = query.status() == Some(Status::Sorted) || query.document() == Some(Inbox::DOCUMENT);
        Filtered { listing: records.list(query), takes_files }
    }

    pub(super) async fn next(&mut self) -> Result<Option<Record>, Error> {
        loop {
            let record = self.listing.next().await?;
            let is_sorted =
                |file: &Record| matches!(file.status(), Status::Sorted | Status::Erased) && !file.sorting().is_empty();
            if self.takes_files || !record.as_ref().is_some_and(is_sorted) {
                return Ok(record);
            }
        }
    }
}

impl Filter {
    pub(super) async fn query(&self, project: &Project, records: &Records) -> anyhow::Result<Query> {
        let query = self.status.into_iter().fold(self.of_type.query(project, records).await?, Query::with_status);
        Ok(if self.flagged { query.with_flagged() } else { query.without_failed() })
    }

    /// Says on standard error how many documents are left out because they have no value.
    pub(super) async fn note_failed(&self, project: &Project, records: &Records) -> anyhow::Result<()> {
        if self.status.is_some() {
            return Ok(());
        }
        let mut listing = records.list(self.of_type.query(project, records).await?.with_status(Status::Failed));
        let mut failed = 0;
        while listing.next().await?.is_some() {
            failed += 1;
        }
        if failed > 0 {
            anstream::eprintln!(
                "note: left out {} with no value; `records --status failed` lists them, and `show ID --reply` gives a \
                 reply to mend for `add`",
                count(failed, "failed document")
            );
        }
        Ok(())
    }
}
