//! `records`: a store's records as a table, JSON Lines or CSV.

use std::io::{self, BufWriter, Write};

use extract_core::Severity;
use extract_core::engine::Record;

use super::columns::Columns;
use super::filter::{Filter, Filtered};
use super::json::write_line;
use super::store_args::StoreArgs;
use super::versions::OlderRecords;
use super::words::short_id;
use crate::project::Project;
use crate::table::Table;
use crate::text::count;
use crate::verdict::Verdict;

/// List or export the records
#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    store: StoreArgs,
    #[command(flatten)]
    filter: Filter,
    /// Print a line of JSON for each record
    #[arg(long)]
    json: bool,
    /// Print CSV, with a column for each field
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

impl Args {
    pub(crate) async fn run(self, project: &Project) -> anyhow::Result<Verdict> {
        let (records, mut out) = (self.store.open_to_read().await?, BufWriter::new(io::stdout().lock()));
        let query = self.filter.query(project, &records).await?;
        let mut listing = Filtered::new(&records, query.clone());
        let mut older = OlderRecords::new(&records);
        if self.json {
            while let Some(record) = listing.next().await? {
                older.meet(&record);
                write_line(&mut out, &record)?;
            }
        } else if self.csv {
            // The header needs every record's keys. Reading twice keeps memory flat, and document data off the disk.
            let columns = Columns::of(listing, &mut older).await?;
            columns.write(Filtered::new(&records, query), &mut out).await?;
        } else {
            table(listing, &mut out).await?;
        }
        out.flush()?;
        older.note();
        self.filter.note_failed(project, &records).await?;
        Ok(Verdict::Passed)
    }
}

async fn table(mut listing: Filtered, out: &mut impl Write) -> anyhow::Result<()> {
    /// Rows that are measured together.
    const BLOCK: usize = 1000;
    let Some(first) = listing.next().await? else {
        anstream::eprintln!("no records");
        return Ok(());
    };
    let heading = ["ID", "DOCUMENT", "STATUS", "FINDINGS", "NAME"].map(str::to_owned);
    let (mut table, mut rows) = (Table::default(), vec![heading.to_vec(), row(&first)]);
    while let Some(record) = listing.next().await? {
        if rows.len() == BLOCK {
            table.write(out, &std::mem::take(&mut rows))?;
        }
        rows.push(row(&record));
    }
    Ok(table.write(out, &rows)?)
}

fn row(record: &Record) -> Vec<String> {
    let open = || record.findings().iter().filter(|finding| !finding.is_waived());
    let errors = open().filter(|finding| finding.severity() == Severity::Error).count() as u64;
    let (warnings, waived) = (open().count() as u64 - errors, (record.findings().len() - open().count()) as u64);
    let parts = [
        (errors, count(errors, "error")),
        (warnings, count(warnings, "warning")),
        (waived, format!("{waived} waived")),
    ];
    let parts: Vec<String> = parts.into_iter().filter(|(number, _)| *number > 0).map(|(_, words)| words).collect();
    let findings = if parts.is_empty() { record.failure().unwrap_or("-").to_owned() } else { parts.join(", ") };
    let (id, name) = (short_id(record.key()), record.name().unwrap_or_default());
    vec![id.into(), record.document().into(), record.status().to_string(), findings, name.into()]
}
