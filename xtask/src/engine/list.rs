//! `records`: a store's records as a table, JSON Lines or CSV.

use std::io::{self, BufWriter, Write};

use extract_core::__private::Json;
use extract_core::Severity;
use extract_core::engine::{Listing, Record, Records, Status};

use super::export::Columns;
use super::line;
use super::store_args::{StoreArgs, of_type};
use super::words::{count, printable, short_id};
use crate::cli::Verdict;

/// List or export the records
#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    store: StoreArgs,
    #[command(flatten)]
    filter: Filter,
    /// Print a JSON line for each record
    #[arg(long)]
    json: bool,
    /// Print CSV, with a column for each field
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

/// Which records a command takes.
#[derive(clap::Args)]
pub(crate) struct Filter {
    /// Only the records of this type
    #[arg(long, value_name = "NAME")]
    document: Option<String>,
    /// Only the records in this status: extracted, submitted, erased, or failed (documents that never got a value)
    #[arg(long, value_parser = |name: &str| Status::from_name(name).ok_or("give extracted, submitted, erased or failed"))]
    status: Option<Status>,
    /// Only the open records with a finding that is not waived
    #[arg(long, conflicts_with = "status")]
    flagged: bool,
}

/// The records that a [`Filter`] lets through.
pub(crate) struct Selection<'a> {
    filter: &'a Filter,
    listing: Listing,
}

impl Filter {
    pub(crate) fn select(&self, records: &Records) -> Selection<'_> {
        let (query, status) =
            (of_type(self.document.as_deref()), self.status.or(self.flagged.then_some(Status::Extracted)));
        Selection {
            filter: self,
            listing: records.list(status.into_iter().fold(query, |query, status| query.with_status(status))),
        }
    }
}

impl Selection<'_> {
    pub(crate) async fn next(&mut self) -> anyhow::Result<Option<Record>> {
        while let Some(record) = self.listing.next().await? {
            let is_record = record.status() != Status::Failed || self.filter.status.is_some();
            if is_record && (!self.filter.flagged || record.is_flagged()) {
                return Ok(Some(record));
            }
        }
        Ok(None)
    }
}

impl Args {
    pub(crate) async fn run(self) -> anyhow::Result<Verdict> {
        let (records, mut out) = (self.store.open().await?, BufWriter::new(io::stdout().lock()));
        let mut selection = self.filter.select(&records);
        if self.json {
            while let Some(record) = selection.next().await? {
                writeln!(out, "{}", Json::object(line::record(&record)))?;
            }
        } else if self.csv {
            // The header needs every record's keys. Reading twice keeps memory flat, and document data off the disk.
            let columns = Columns::of(selection).await?;
            columns.write(self.filter.select(&records), &mut out).await?;
        } else {
            table(selection, &mut out).await?;
        }
        out.flush()?;
        Ok(Verdict::Passed)
    }
}

async fn table(mut selection: Selection<'_>, out: &mut impl Write) -> anyhow::Result<()> {
    /// Rows that are measured together. Columns only ever widen.
    const BLOCK: usize = 1000;
    let mut rows = vec![["ID", "DOCUMENT", "STATUS", "FINDINGS", "NAME"].map(str::to_owned)];
    let (mut widths, mut is_empty) = ([0; 5], true);
    loop {
        let record = selection.next().await?;
        if let Some(record) = &record {
            rows.push(row(record));
            is_empty = false;
        } else if is_empty {
            anstream::eprintln!("no records");
            return Ok(());
        }
        if record.is_none() || rows.len() >= BLOCK {
            for (column, cell) in rows.iter().flat_map(|row| row.iter().enumerate()) {
                widths[column] = widths[column].max(cell.chars().count());
            }
            for row in rows.drain(..) {
                let cells = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}"));
                writeln!(out, "{}", cells.collect::<Vec<_>>().join("  ").trim_end())?;
            }
        }
        if record.is_none() {
            return Ok(());
        }
    }
}

fn row(record: &Record) -> [String; 5] {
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
    let (id, name) = (short_id(record.id()), printable(record.name().unwrap_or_default()));
    [id.into(), printable(record.document()).into(), record.status().to_string(), findings, name.into()]
}
