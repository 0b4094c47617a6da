//! `copy`: records, with their trails, sources and files, from one store to another.

use std::io::{self, Write as _};
use std::path::PathBuf;

use extract_core::engine::store::Key;
use extract_core::engine::{Copied, Error};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use super::filter::OfType;
use super::json::write_line;
use super::store_args::{self, Purpose};
use super::words::short_id;
use crate::project::Project;
use crate::text::printable;
use crate::verdict::Verdict;

/// Copy records with their trails to another store. Running again copies only what is new
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The store to read
    from: PathBuf,
    /// The store to write
    to: PathBuf,
    #[command(flatten)]
    of_type: OfType,
    /// Print a line of JSON for each record
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Line<'a> {
    id: &'a str,
    document: &'a str,
    outcome: &'static str,
}

impl Args {
    pub(crate) async fn run(self, project: &Project) -> anyhow::Result<Verdict> {
        let from = &store_args::open(&self.from, Purpose::Read).await?;
        let query = self.of_type.query(project, from).await?;
        let to = &store_args::open(&self.to, Purpose::Create).await?;

        let bar = ProgressBar::new_spinner().with_style(ProgressStyle::with_template("{spinner} {pos} records")?);
        let (mut created, mut updated, mut current, mut conflicts) = (0_u64, 0_u64, 0_u64, 0_u64);
        let mut printed = Ok(());
        let report = |key: &Key, copied: Result<Copied, &Error>| {
            let (outcome, counter) = match copied {
                Ok(Copied::Created) => ("created", &mut created),
                Ok(Copied::Updated) => ("updated", &mut updated),
                Ok(_) => ("current", &mut current),
                Err(error) => {
                    bar.suspend(|| anstream::eprintln!("{} {}: {error}", short_id(key), printable(key.document())));
                    ("conflict", &mut conflicts)
                }
            };
            *counter += 1;
            bar.inc(1);
            if self.json && printed.is_ok() {
                let line = Line { id: key.id(), document: key.document(), outcome };
                printed = bar.suspend(|| write_line(&mut io::stdout(), &line));
            }
        };
        let copied = from.copy_all(to, query, report).await;
        bar.finish_and_clear();
        copied?;
        printed?;
        if !self.json {
            writeln!(
                io::stdout(),
                "{created} copied, {updated} updated, {current} already there, {conflicts} in conflict"
            )?;
        }
        Ok(Verdict::passed_if(conflicts == 0))
    }
}
