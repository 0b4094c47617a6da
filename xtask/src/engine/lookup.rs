//! Finds the records that an id, or the start of one, names.

use anyhow::{bail, ensure};
use extract_core::engine::{Record, Records};

use super::filter::OfType;
use super::store_args::StoreArgs;
use super::words::is_hash;
use crate::project::Project;
use crate::text::printable;

/// Where to look for a record by its id.
#[derive(clap::Args)]
pub(super) struct Lookup {
    #[command(flatten)]
    pub(super) store: StoreArgs,
    #[command(flatten)]
    of_type: OfType,
}

impl Lookup {
    /// The records of the one document that has this id, or else whose id begins so: one for each type.
    pub(super) async fn find_all(&self, project: &Project, records: &Records, id: &str) -> anyhow::Result<Vec<Record>> {
        /// A slip of the finger must not pick a record, and a short id must not be taken for the start of another.
        const SHORTEST_PREFIX: usize = 6;
        ensure!(!id.is_empty(), "the id is empty");
        let mut listing = records.list(self.of_type.query(project, records).await?.with_id_prefix(id));
        let (mut exact, mut begun, mut ambiguous) = (Vec::new(), Vec::<Record>::new(), false);
        while let Some(record) = listing.next().await? {
            if record.id() == id {
                exact.push(record);
            } else if begun.first().is_none_or(|first| first.id() == record.id()) {
                begun.push(record);
            } else {
                ambiguous = true;
            }
        }
        let shown = printable(id);
        if !exact.is_empty() {
            return Ok(exact);
        }
        ensure!(!ambiguous, "no record has the id {shown}, and several ids begin with it; give more of it");
        ensure!(begun.iter().any(|record| is_hash(record.id())), "no record has the id {shown}; `records` lists them");
        ensure!(id.len() >= SHORTEST_PREFIX, "give {SHORTEST_PREFIX} characters of the id at the least");
        Ok(begun)
    }

    /// The one record that `id` names.
    pub(super) async fn find(&self, project: &Project, records: &Records, id: &str) -> anyhow::Result<Record> {
        match <[Record; 1]>::try_from(self.find_all(project, records, id).await?) {
            Ok([record]) => Ok(record),
            Err(several) => {
                let types: Vec<&str> = several.iter().map(Record::document).collect();
                bail!("the document has records of several types ({}); choose one with --document", types.join(", "))
            }
        }
    }
}
