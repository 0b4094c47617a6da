//! `recheck`: today's gates on what is stored.

use std::collections::BTreeMap;
use std::io::{self, Write as _};

use anyhow::ensure;
use extract_core::engine::{ErrorKind, Record, Status};
use serde::Serialize;

use super::actor::Actor;
use super::context_args::ContextArgs;
use super::engines::Engines;
use super::filter::OfType;
use super::json::write_line;
use super::store_args::StoreArgs;
use super::words::{short_id, standing};
use crate::project::Project;
use crate::text::{count, printable, with_causes};
use crate::verdict::Verdict;

/// Run today's gates on the stored records; submitted ones are only reported
#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    of_type: OfType,
    #[command(flatten)]
    store: StoreArgs,
    #[command(flatten)]
    context: ContextArgs,
    #[command(flatten)]
    actor: Actor,
    /// Print a line of JSON for each record
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Line<'a> {
    #[serde(flatten)]
    record: &'a Record,
    changed: bool,
}

impl Args {
    pub(crate) async fn run(self, project: &Project) -> anyhow::Result<Verdict> {
        self.of_type.document.as_deref().map(|name| project.document(name)).transpose()?;
        let (records, actor) = (self.store.open().await?, self.actor.name()?);
        let (mut engines, mut unknown) = (Engines::new(project, &self.context, &records), BTreeMap::new());
        let (mut checked, mut changed, mut blocked, mut unchecked) = (0, 0, 0, 0);
        let mut listing = records.list(self.of_type.query(project, &records).await?);
        while let Some(stored) = listing.next().await? {
            if !matches!(stored.status(), Status::Extracted | Status::Submitted) {
                continue;
            }
            if unknown.contains_key(stored.document()) {
                unchecked += 1;
                continue;
            }
            let record = match engines.of(&stored) {
                Ok(engine) => engine.recheck(stored.id(), &actor).await,
                Err(error) => {
                    unknown.insert(stored.document().to_owned(), error);
                    unchecked += 1;
                    continue;
                }
            };
            let record = match record {
                Ok(record) => record,
                Err(error) if error.kind() == ErrorKind::Store => return Err(error.into()),
                Err(error) => {
                    anstream::eprintln!("not checked: {}: {error}", short_id(stored.key()));
                    unchecked += 1;
                    continue;
                }
            };
            let differs = record.findings() != stored.findings();
            checked += 1;
            changed += u64::from(differs);
            blocked += u64::from(record.is_blocked());
            if self.json {
                write_line(&mut io::stdout(), &Line { record: &record, changed: differs })?;
            } else if differs || record.is_blocked() {
                writeln!(io::stdout(), "{}", standing(&record))?;
            }
        }
        if !self.json {
            writeln!(
                io::stdout(),
                "{} checked: {blocked} blocked, {changed} with other findings than before",
                count(checked, "record")
            )?;
        }
        for (document, error) in &unknown {
            anstream::eprintln!("not checked: the records of {}: {}", printable(document), with_causes(error));
        }
        ensure!(unchecked == 0, "{} could not be checked", count(unchecked, "record"));
        Ok(Verdict::passed_if(blocked == 0))
    }
}
