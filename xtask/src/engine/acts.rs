//! A reviewer's acts: `amend`, `waive`, `submit`, `reopen` and `erase`.

use std::io::{self, Write as _};

use anyhow::{Context as _, bail, ensure};
use extract_core::__private::Json;
use extract_core::engine::__private::{AnyEngine, is_within};
use extract_core::engine::{Error, ErrorKind, Record, Records};

use super::actor::Actor;
use super::context_args::ContextArgs;
use super::engines::Engines;
use super::line;
use super::lookup::Lookup;
use super::words::{short_id, standing};
use crate::project::Project;
use crate::text::printable;
use crate::verdict::Verdict;

/// What every act takes.
#[derive(clap::Args)]
struct Act {
    #[command(flatten)]
    lookup: Lookup,
    #[command(flatten)]
    actor: Actor,
    /// Fail with a conflict unless the record is still at this revision
    #[arg(long, value_name = "N")]
    revision: Option<u64>,
    /// Print a line of JSON for each record
    #[arg(long)]
    json: bool,
}

impl Act {
    async fn open(&self) -> anyhow::Result<(Records, String)> {
        Ok((self.lookup.store.open().await?, self.actor.name()?))
    }

    fn revision(&self, record: &Record) -> u64 {
        self.revision.unwrap_or(record.revision())
    }

    fn allow(&self, records: usize) -> anyhow::Result<()> {
        ensure!(records == 1 || self.revision.is_none(), "--revision is that of one record, and there are {records}");
        Ok(())
    }

    /// Prints the record as the act left it. A rejection is a verdict, and any other error is trouble.
    fn report(&self, before: &Record, outcome: Result<Record, Error>) -> anyhow::Result<Verdict> {
        let (verdict, text) = match outcome {
            Ok(record) if self.json => (Verdict::Passed, Json::object(line::record(&record)).to_string()),
            Ok(record) => (Verdict::Passed, standing(&record)),
            Err(error) if error.kind() != ErrorKind::Rejected => {
                return Err(anyhow::Error::new(error).context(short_id(before.id()).into_owned()));
            }
            Err(error) if self.json => {
                let mut members = line::failure(Some(before.id()), before.document(), &error);
                members.push(("status", before.status().name().into()));
                (Verdict::Failed, Json::object(members).to_string())
            }
            Err(error) => (Verdict::Failed, format!("{}: {error}", short_id(before.id()))),
        };
        writeln!(io::stdout(), "{text}")?;
        Ok(verdict)
    }
}

/// Set one value of a record, or remove an item of a list
#[derive(clap::Args)]
pub(crate) struct Amend {
    /// The record's id, or the start of it
    id: String,
    /// Which value, such as /lines/0/amount; /lines/- adds an item
    pointer: String,
    /// The new value, such as 19.90, null or '"2026-04-13"'. It must pass gate 2, and needs no grounding
    #[arg(value_name = "JSON", allow_negative_numbers = true, required_unless_present = "remove")]
    value: Option<String>,
    /// Remove the list's item at the pointer, such as /lines/2
    #[arg(long, conflicts_with = "value")]
    remove: bool,
    #[command(flatten)]
    context: ContextArgs,
    #[command(flatten)]
    act: Act,
}

impl Amend {
    pub(crate) async fn run(self, project: &Project) -> anyhow::Result<Verdict> {
        let (records, actor) = self.act.open().await?;
        let record = self.act.lookup.find(project, &records, &self.id).await?;
        let (mut engines, revision) = (Engines::new(project, &self.context, &records), self.act.revision(&record));
        let (pointer, value) = match self.value {
            Some(value) => (self.pointer.as_str(), value),
            None => without_item(&record, &self.pointer)?,
        };
        let amended = engines.of(&record)?.amend(record.id(), revision, &actor, pointer, &value).await;
        self.act.report(&record, amended)
    }
}

/// The pointer of the list that holds `item`, and that list's JSON without it.
fn without_item<'a>(record: &Record, item: &'a str) -> anyhow::Result<(&'a str, String)> {
    let value = line::parsed(record.value());
    let found = item.rsplit_once('/').and_then(|(list, index)| {
        value.pointer(item)?;
        Some((list, value.pointer(list)?.as_array()?, index.parse::<usize>().ok()?))
    });
    let (list, items, index) = found.with_context(|| {
        format!(
            "the record, which is {}, has no list's item at {}; name one as /lines/0",
            record.status(),
            printable(item)
        )
    })?;
    // An amended list needs no grounding, so these findings would vanish unseen. A rule is run again.
    let mut open = record.findings().iter().filter(|finding| !finding.is_waived() && finding.rule().is_none());
    let in_another_item = |path: &str| path != list && is_within(path, list) && !is_within(path, item);
    if let Some(finding) = open.find(|finding| in_another_item(finding.path())) {
        bail!("removing an item vouches for the rest of its list; first amend or waive this:\n  {finding}");
    }
    let mut items = items.to_vec();
    items.remove(index);
    Ok((list, Json::Array(items).to_string()))
}

/// Let one finding pass, until the values under its rule change
#[derive(clap::Args)]
pub(crate) struct Waive {
    /// The record's id, or the start of it
    id: String,
    /// The finding's path, such as /total_amount; '' for the whole document
    pointer: String,
    /// The finding's code
    code: String,
    /// Why, for the audit trail
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    reason: String,
    #[command(flatten)]
    context: ContextArgs,
    #[command(flatten)]
    act: Act,
}

impl Waive {
    pub(crate) async fn run(self, project: &Project) -> anyhow::Result<Verdict> {
        let (records, actor) = self.act.open().await?;
        let record = self.act.lookup.find(project, &records, &self.id).await?;
        let engine = if self.context.is_given() {
            Engines::new(project, &self.context, &records).of(&record)?.clone()
        } else {
            AnyEngine::new(project.document(record.document())?, records)
        };
        let revision = self.act.revision(&record);
        self.act
            .report(&record, engine.waive(record.id(), revision, &actor, &self.pointer, &self.code, &self.reason).await)
    }
}

/// Run the rules again on the current context, and freeze the records that pass
#[derive(clap::Args)]
pub(crate) struct Submit {
    /// Each record's id, or the start of it
    #[arg(required = true, value_name = "ID")]
    ids: Vec<String>,
    #[command(flatten)]
    context: ContextArgs,
    #[command(flatten)]
    act: Act,
}

impl Submit {
    pub(crate) async fn run(self, project: &Project) -> anyhow::Result<Verdict> {
        self.act.allow(self.ids.len())?;
        let (records, actor) = self.act.open().await?;
        let (mut engines, mut found, mut passed) = (Engines::new(project, &self.context, &records), Vec::new(), true);
        // A mistyped id stops the command before it has done a part.
        for id in &self.ids {
            found.push(self.act.lookup.find(project, &records, id).await?);
        }
        for record in &found {
            let submission = engines.of(record)?.submit(record.id(), self.act.revision(record), &actor).await;
            let submitted = submission.map(|submission| submission.record().clone());
            passed &= self.act.report(record, submitted)? == Verdict::Passed;
        }
        Ok(Verdict::passed_if(passed))
    }
}

/// Open a submitted record to change again
#[derive(clap::Args)]
pub(crate) struct Reopen {
    /// The record's id, or the start of it
    id: String,
    #[command(flatten)]
    act: Act,
}

impl Reopen {
    pub(crate) async fn run(self, project: &Project) -> anyhow::Result<Verdict> {
        let (records, actor) = self.act.open().await?;
        let record = self.act.lookup.find(project, &records, &self.id).await?;
        self.act.report(&record, records.reopen(record.key(), self.act.revision(&record), &actor).await)
    }
}

/// Remove documents' sources, prompts, replies and values for good, under every type
#[derive(clap::Args)]
pub(crate) struct Erase {
    /// Each document's id, or the start of it
    #[arg(required = true, value_name = "ID")]
    ids: Vec<String>,
    #[command(flatten)]
    act: Act,
}

impl Erase {
    pub(crate) async fn run(self, project: &Project) -> anyhow::Result<Verdict> {
        let (records, actor) = self.act.open().await?;
        let mut found = Vec::new();
        for id in &self.ids {
            found.extend(self.act.lookup.find_all(project, &records, id).await?);
        }
        found.sort_by(|a, b| a.key().cmp(b.key()));
        found.dedup_by(|a, b| a.key() == b.key());
        self.act.allow(found.len())?;
        let mut outcomes = Vec::new();
        for record in &found {
            outcomes.push(records.erase_unscrubbed(record.key(), self.act.revision(record), &actor).await);
        }
        // Nothing is called erased while its bytes are still there.
        records.scrub().await?;
        for (record, outcome) in found.iter().zip(outcomes) {
            self.act.report(record, outcome)?;
        }
        Ok(Verdict::Passed)
    }
}
