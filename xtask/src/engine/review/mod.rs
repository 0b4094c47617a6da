//! `review`: a store's records as one HTML file, in the review app's own views and only to be read.

mod images;
mod page;

use std::collections::BTreeSet;
use std::io::{self, Write as _};
use std::path::PathBuf;

use anyhow::Context as _;
use extract_core::Form;
use extract_core::engine::{Record, Status};
use extract_review::{Original, Printed, RecordView, Step, Summary};
use serde_json::{Value, json};

use super::context_args::ContextArgs;
use super::filter::Filter;
use super::store_args::StoreArgs;
use super::versions::OlderRecords;
use crate::project::Project;
use crate::text::{count, printable};
use crate::verdict::Verdict;
use images::Images;
use page::Page;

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
    /// What the page's command begins with
    #[arg(long, value_name = "TEXT", default_value = "cargo xtask")]
    command: String,
    /// The most that images may add to the page. Flagged records get theirs first
    #[arg(long, value_name = "MIB", default_value_t = 64)]
    images: u16,
}

impl Args {
    pub(crate) async fn run(self, project: &Project) -> anyhow::Result<Verdict> {
        let store = self.store.open_to_read().await?;
        let (mut listing, mut records) = (store.list(self.filter.query(project, &store).await?), Vec::new());
        while let Some(record) = listing.next().await? {
            records.push(record);
        }
        let mut older = OlderRecords::new(&store);
        records.iter().for_each(|record| older.meet(record));
        older.note();
        records.sort_by(|a, b| (rank(a), a.name(), a.key()).cmp(&(rank(b), b.name(), b.key())));

        let cannot_write = || format!("cannot write {}", self.out.display());
        let (session, formats) = (self.session(project, &records)?, project.extensions.formats());
        let mut page = Page::begin(&self.out).with_context(cannot_write)?;
        let mut images = Images::new(usize::from(self.images) << 20);
        page.data("session", &session).with_context(cannot_write)?;
        for record in &records {
            let (trail, source) = (store.trail(record.key()).await?, store.source(record.key()).await?);
            let original = Original::of(&store, record, &formats).await?;
            let mut printed = Printed::new(record, source.as_ref(), original.as_ref());
            let drawn = original.map(|original| images.draw(&original, &mut printed)).unwrap_or_default();
            let mut write = || {
                page.data("summary", &Summary::new(record, Vec::new()))?;
                page.data("record", &RecordView::new(record, &trail))?;
                page.data("history", &Step::all(&trail))?;
                page.data("printed", &printed)?;
                page.data("images", &drawn)
            };
            write().with_context(cannot_write)?;
        }
        page.finish().with_context(cannot_write)?;

        if images.left_out > 0 {
            let images = count(images.left_out, "image");
            anstream::eprintln!("warning: {images} left out, past {} MiB; raise --images", self.images);
        }
        let flagged = records.iter().filter(|record| record.status() == Status::Extracted && record.is_flagged());
        let all = count(records.len() as u64, "record");
        writeln!(io::stdout(), "wrote {}: {all}, {} flagged", self.out.display(), flagged.count())?;
        self.filter.note_failed(project, &store).await?;
        Ok(Verdict::Passed)
    }

    /// The forms of the records' types, and the command that opens the records for editing.
    fn session(&self, project: &Project, records: &[Record]) -> anyhow::Result<Value> {
        let open = records.iter().filter(|record| record.status() == Status::Extracted);
        for name in open.map(Record::document).collect::<BTreeSet<_>>() {
            // The records of a type that this build lacks can still be looked at.
            if !project.document(name).is_ok_and(|found| found.context_type().is_some()) {
                continue;
            }
            if self.context.is_given() {
                self.context.read(project, name)?;
            } else {
                anstream::eprintln!("warning: editing `{}` needs --context FILE; give it here", printable(name));
            }
        }
        let mut command = format!("{} serve", self.command);
        for (option, value) in self.store.option().into_iter().chain(self.context.options()) {
            command = format!("{command} {option}={}", shlex::try_quote(&value)?);
        }
        let names = records.iter().map(Record::document).collect::<BTreeSet<_>>();
        Ok(json!({"command": command, "may": {}, "forms": Vec::from_iter(names.into_iter().filter_map(Form::of))}))
    }
}

/// Those that need a person most come first.
fn rank(record: &Record) -> u8 {
    match record.status() {
        Status::Extracted if record.is_blocked() => 0,
        Status::Extracted if record.is_flagged() => 1,
        Status::Extracted => 2,
        Status::Submitted => 3,
        _ => 4,
    }
}
