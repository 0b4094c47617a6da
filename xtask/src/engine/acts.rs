//! A reviewer's acts on a record: `amend`, `patch`, `waive`, `submit`, `reject`, `reopen` and `erase`.

use std::io::{self, Write as _};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, ensure};
use extract_core::engine::store::Key;
use extract_core::engine::{Error, ErrorKind, Record, Records, Status, Submission, WaiverRequest};
use serde::Serialize;

use super::actor::Actor;
use super::context_args::ContextArgs;
use super::engines::{Engines, engine};
use super::json::{Failure, write_line};
use super::lookup::Lookup;
use super::words::{short_id, standing};
use crate::project::Project;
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

    fn report<'a>(&self, before: &'a Record) -> Report<'a> {
        Report { key: before.key(), status: Some(before.status()), is_new: None, json: self.json }
    }
}

/// How to print the outcome of an act on one record.
pub(super) struct Report<'a> {
    pub(super) key: &'a Key,
    /// Where the record stood before the act.
    pub(super) status: Option<Status>,
    /// For a submit, whether this one submitted it.
    pub(super) is_new: Option<bool>,
    pub(super) json: bool,
}

/// A line of `--json`.
#[derive(Serialize)]
struct Line<T> {
    #[serde(flatten)]
    members: T,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    new: Option<bool>,
}

impl Report<'_> {
    /// Prints the record as the act left it. A rejection is a verdict, and any other error is trouble.
    pub(super) fn print(&self, outcome: Result<Record, Error>) -> anyhow::Result<Verdict> {
        let out = &mut io::stdout();
        match &outcome {
            Ok(record) if self.json => write_line(out, &Line { members: record, status: None, new: self.is_new })?,
            Ok(record) => writeln!(out, "{}", standing(record))?,
            Err(error) if error.kind() != ErrorKind::Rejected => {
                return Err(anyhow::Error::new(error.clone()).context(short_id(self.key).into_owned()));
            }
            Err(error) if self.json => {
                let members = Failure { id: Some(self.key.id()), document: self.key.document(), error };
                write_line(out, &Line { members, status: self.status.map(Status::name), new: None })?;
            }
            Err(error) => writeln!(out, "{}: {error}", short_id(self.key))?,
        }
        Ok(Verdict::passed_if(outcome.is_ok()))
    }
}

/// The text of a JSON file, or of standard input for `-`.
pub(super) fn read_json(path: &Path) -> anyhow::Result<String> {
    /// It is past the limits of a patch and of a value, so the engine names the one that applies.
    const MAX_MIB: u64 = 64;
    let read = || -> anyhow::Result<String> {
        let file: Box<dyn io::Read> =
            if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(std::fs::File::open(path)?) };
        let text = io::read_to_string(io::Read::take(file, MAX_MIB << 20))?;
        ensure!((text.len() as u64) < MAX_MIB << 20, "it is larger than {MAX_MIB} MiB");
        Ok(text)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// Set one value of a record, or remove an item of a list
#[derive(clap::Args)]
pub(crate) struct Amend {
    /// The record's id, or the start of it
    id: String,
    /// Which value, such as /lines/0/amount; /lines/- adds an item
    pointer: String,
    /// The new value, such as 19.90, null or '"2026-04-13"'. It must fit the type, and need not be printed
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
        let (engine, id) = (engines.of(&record)?, record.id());
        self.act.report(&record).print(match &self.value {
            Some(value) => engine.amend(id, revision, &actor, &self.pointer, value).await,
            None => engine.remove_item(id, revision, &actor, &self.pointer).await,
        })
    }
}

/// Apply a JSON Patch (RFC 6902) to a record, as one revision or not at all
#[derive(clap::Args)]
pub(crate) struct Patch {
    /// The record's id, or the start of it
    id: String,
    /// The patch, such as [{"op": "move", "from": "/lines/2", "path": "/lines/0"}]; - for standard input
    file: PathBuf,
    #[command(flatten)]
    context: ContextArgs,
    #[command(flatten)]
    act: Act,
}

impl Patch {
    pub(crate) async fn run(self, project: &Project) -> anyhow::Result<Verdict> {
        let patch = read_json(&self.file)?;
        let (records, actor) = self.act.open().await?;
        let record = self.act.lookup.find(project, &records, &self.id).await?;
        let (mut engines, revision) = (Engines::new(project, &self.context, &records), self.act.revision(&record));
        self.act.report(&record).print(engines.of(&record)?.patch(record.id(), revision, &actor, &patch).await)
    }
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
    /// The finding's rule, where several findings have that pointer and code; '' for the one without a rule
    #[arg(long, value_name = "NAME")]
    rule: Option<String>,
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
        let context = if self.context.is_given() { self.context.read(project, record.document())? } else { None };
        let engine = engine(project, record.document(), records, context)?;
        let request = WaiverRequest::new(self.pointer, self.code, self.reason);
        let request = self.rule.into_iter().fold(request, WaiverRequest::with_rule);
        self.act.report(&record).print(engine.waive(record.id(), self.act.revision(&record), &actor, &request).await)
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
            let report = Report { is_new: submission.as_ref().ok().map(Submission::is_new), ..self.act.report(record) };
            passed &= report.print(submission.map(|submission| submission.record().clone()))? == Verdict::Passed;
        }
        Ok(Verdict::passed_if(passed))
    }
}

/// Set a document aside, as junk or as a duplicate. It is then neither submitted nor extracted
#[derive(clap::Args)]
pub(crate) struct Reject {
    /// The record's id, or the start of it
    id: String,
    /// Why, for the audit trail
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    reason: String,
    #[command(flatten)]
    act: Act,
}

impl Reject {
    pub(crate) async fn run(self, project: &Project) -> anyhow::Result<Verdict> {
        let (records, actor) = self.act.open().await?;
        let record = self.act.lookup.find(project, &records, &self.id).await?;
        let rejected = records.reject(record.key(), self.act.revision(&record), &actor, &self.reason).await;
        self.act.report(&record).print(rejected)
    }
}

/// Open a submitted or a rejected record to change again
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
        self.act.report(&record).print(records.reopen(record.key(), self.act.revision(&record), &actor).await)
    }
}

/// Remove documents' files, sources, prompts, replies and values for good, under every type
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
            // Erasing a file or a part changes the records of its kin.
            let revision = self.act.revision(&records.get(record.key()).await?.unwrap_or_else(|| record.clone()));
            outcomes.push(records.erase_unscrubbed(record.key(), revision, &actor).await);
        }
        // Nothing is called erased while its bytes are still there.
        records.scrub().await?;
        for (record, outcome) in found.iter().zip(outcomes) {
            self.act.report(record).print(outcome)?;
            for part in record.sorting() {
                if let Some(part) = records.get(&part.key()).await? {
                    self.act.report(&part).print(Ok(part.clone()))?;
                }
            }
        }
        Ok(Verdict::Passed)
    }
}
