//! `copy`: records, with their trails and sources, from one store to another.

use std::io::{self, Write as _};
use std::path::PathBuf;

use extract_core::__private::Json;
use extract_core::engine::{Copied, ErrorKind};
use futures_util::stream::{self, TryStreamExt as _};
use indicatif::{ProgressBar, ProgressStyle};

use super::filter::OfType;
use super::store_args::{self, Missing};
use super::words::short_id;
use crate::project::Project;
use crate::text::printable;
use crate::verdict::Verdict;

/// Records under way at once, which hides the round trips to a remote store.
const CONCURRENCY: usize = 8;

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

impl Args {
    pub(crate) async fn run(self, project: &Project) -> anyhow::Result<Verdict> {
        let from = &store_args::open(&self.from, Missing::Refuse).await?;
        let query = self.of_type.query(project, from).await?;
        let to = &store_args::open(&self.to, Missing::Create).await?;
        let listed = stream::try_unfold(from.list(query), async |mut listing| {
            anyhow::Ok(listing.next().await?.map(|record| (record.key().clone(), listing)))
        });
        let copies = listed.map_ok(async |key| Ok((from.copy_to(to, &key).await, key))).try_buffered(CONCURRENCY);
        let mut copies = std::pin::pin!(copies);

        let bar = ProgressBar::new_spinner().with_style(ProgressStyle::with_template("{spinner} {pos} records")?);
        let (mut created, mut updated, mut current, mut conflicts) = (0, 0, 0, 0);
        while let Some((copied, key)) = copies.try_next().await? {
            let (outcome, counter) = match copied {
                Ok(Copied::Created) => ("created", &mut created),
                Ok(Copied::Updated) => ("updated", &mut updated),
                Ok(_) => ("current", &mut current),
                Err(error) if error.kind() == ErrorKind::Conflict => {
                    bar.suspend(|| {
                        anstream::eprintln!("{} {}: {error}", short_id(key.id()), printable(key.document()))
                    });
                    ("conflict", &mut conflicts)
                }
                Err(error) => return Err(error.into()),
            };
            *counter += 1_u64;
            bar.inc(1);
            if self.json {
                let members = [("id", key.id()), ("document", key.document()), ("outcome", outcome)];
                bar.suspend(|| {
                    writeln!(io::stdout(), "{}", Json::object(members.map(|(key, text)| (key, text.into()))))
                })?;
            }
        }
        bar.finish_and_clear();
        if !self.json {
            writeln!(
                io::stdout(),
                "{created} copied, {updated} updated, {current} already there, {conflicts} in conflict"
            )?;
        }
        Ok(Verdict::passed_if(conflicts == 0))
    }
}
