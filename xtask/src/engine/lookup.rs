//! The arguments that say where to look for a record by its id.

use anyhow::{anyhow, bail};
use extract_core::engine::{ErrorKind, Record, Records};

use super::filter::OfType;
use super::store_args::StoreArgs;
use crate::project::Project;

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
        let found =
            records.find(self.of_type.query(project, records).await?, id).await.map_err(|error| match error.kind() {
                ErrorKind::NotFound => anyhow!("{error}; `records` lists them"),
                _ => error.into(),
            });
        let mut found = found?;
        // A sorted file shares its id with its only part, which is then meant, or with a record that its parts replaced.
        if let Some(file) = found.iter().find(|record| !record.sorting().is_empty()).cloned() {
            let is_part = |record: &Record| file.sorting().iter().any(|part| part.key() == *record.key());
            let has_part = found.iter().any(is_part);
            found.retain(|record| !(record.is_replaced() || has_part && record.key() == file.key()));
        }
        Ok(found)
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
