//! `review`: a store's records as one HTML file, each value beside its source.
//!
//! This side writes data alone. The page's scripts draw one record at a time, and word the commands, since those hold
//! what the reviewer types.

mod page;
mod record;
mod source;

use std::collections::BTreeSet;
use std::io::{self, Write as _};
use std::path::PathBuf;

use anyhow::Context as _;
use extract_core::engine::{Record, Status};
use serde_json::{Value, json};

use super::context_args::ContextArgs;
use super::filter::Filter;
use super::store_args::StoreArgs;
use super::versions::OlderRecords;
use crate::project::Project;
use crate::text::{count, printable};
use crate::verdict::Verdict;
use page::Page;
use source::Sources;

/// Write an HTML page that shows each value beside its source, for a reviewer
#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    store: StoreArgs,
    #[command(flatten)]
    filter: Filter,
    #[command(flatten)]
    context: ContextArgs,
    /// The file to write
    #[arg(long, value_name = "FILE", default_value = "review.html")]
    out: PathBuf,
    /// What the page's commands begin with
    #[arg(long, value_name = "TEXT", default_value = "cargo xtask")]
    command: String,
    /// The most that images may add to the page. Flagged records get theirs first
    #[arg(long, value_name = "MIB", default_value_t = 64)]
    images: u16,
}

impl Args {
    pub(crate) async fn run(self, project: &Project) -> anyhow::Result<Verdict> {
        let store = self.store.open().await?;
        let (mut listing, mut records) = (store.list(self.filter.query(project, &store).await?), Vec::new());
        while let Some(record) = listing.next().await? {
            records.push(record);
        }
        let mut older = OlderRecords::new(&store);
        records.iter().for_each(|record| older.meet(record));
        older.note();
        records.sort_by(|a, b| (standing(a), a.name(), a.key()).cmp(&(standing(b), b.name(), b.key())));

        let cannot_write = || format!("cannot write {}", self.out.display());
        let settings = self.settings(project, &records)?;
        let mut page = Page::begin(&self.out).with_context(cannot_write)?;
        let mut sources = Sources::new(&store, usize::from(self.images) << 20);
        page.data("settings", &settings).with_context(cannot_write)?;
        for record in &records {
            let source = sources.of(record).await?;
            page.data("record", &record::describe(record, standing(record).1)).with_context(cannot_write)?;
            page.data("source", &source).with_context(cannot_write)?;
        }
        page.finish().with_context(cannot_write)?;

        if sources.images_left_out > 0 {
            let images = count(sources.images_left_out, "image");
            anstream::eprintln!("warning: {images} left out, past {} MiB; raise --images", self.images);
        }
        let flagged = records.iter().filter(|record| record.status() == Status::Extracted && record.is_flagged());
        let all = count(records.len() as u64, "record");
        writeln!(io::stdout(), "wrote {}: {all}, {} flagged", self.out.display(), flagged.count())?;
        self.filter.note_failed(project, &store).await?;
        Ok(Verdict::Passed)
    }

    /// What the page needs to word a command.
    fn settings(&self, project: &Project, records: &[Record]) -> anyhow::Result<Value> {
        let open = records.iter().filter(|record| record.status() == Status::Extracted);
        let mut with_context = Vec::new();
        for name in open.map(Record::document).collect::<BTreeSet<_>>() {
            // The records of a type that this build lacks can still be looked at.
            if !project.document(name).is_ok_and(|found| found.context_type().is_some()) {
                continue;
            }
            if self.context.is_given() {
                self.context.read(project, name)?;
            } else {
                anstream::eprintln!(
                    "warning: the commands for `{}` need --context FILE; give it here",
                    printable(name)
                );
            }
            with_context.push(name);
        }
        Ok(json!({
            "command": self.command,
            "store": Vec::from_iter(self.store.option()),
            "context": Vec::from_iter(self.context.options()),
            "withContext": with_context,
        }))
    }
}

/// A record's rank in the list, and the word for it.
fn standing(record: &Record) -> (u8, &'static str) {
    match record.status() {
        Status::Extracted if record.is_blocked() => (0, "blocked"),
        Status::Extracted if record.is_flagged() => (1, "warned"),
        Status::Extracted => (2, "clean"),
        Status::Submitted => (3, "submitted"),
        other => (4, other.name()),
    }
}
