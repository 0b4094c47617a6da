//! What `run` and `inbox` share: the options of a batch, running it, and printing how it goes.

use std::io::{self, Write as _};
use std::time::Duration;

use anyhow::{bail, ensure};
use extract_core::Timestamp;
use extract_core::engine::model::{ErrorKind as ModelFault, ModelError};
use extract_core::engine::store::Key;
use extract_core::engine::{Again, Batch, ErrorKind, Inbox, Job, Outcome, Record, Status, Stop, Summary};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use super::actor::Actor;
use super::extraction_args::ExtractionArgs;
use super::inputs::{InputArgs, Jobs};
use super::json::{Failure, write_line};
use super::words::{short_id, standing};
use crate::project::Project;
use crate::text::{count, printable};
use crate::verdict::Verdict;

/// How long Ctrl-C waits for the calls that are under way, and so paid for.
const GRACE: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
#[command(mut_arg("model", |model| model.required(true)))]
pub(super) struct BatchArgs {
    #[command(flatten)]
    pub(super) inputs: InputArgs,
    #[command(flatten)]
    pub(super) actor: Actor,
    /// Begin no more calls once this many tokens are used. The next run goes on from there
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    max_tokens: Option<u64>,
    /// Extract open records again: all if bare, or the stale ones, from before the type last changed
    #[arg(long, value_name = "WHICH", num_args = 0..=1, require_equals = true, default_missing_value = "all")]
    again: Option<Which>,
    /// Print a line of JSON for each document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pub(super) extraction: ExtractionArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Which {
    Stale,
    All,
    AllAndErased,
}

/// What the closing lines and the exit status need, beside the [`Summary`].
#[derive(Default)]
struct Tally {
    to_review: u64,
    wrong_shape: u64,
    unanswered: u64,
}

/// A line of `--json`.
#[derive(Serialize)]
struct Line<'a> {
    input: Option<&'a str>,
    outcome: &'static str,
    #[serde(flatten)]
    record: Option<&'a Record>,
    #[serde(flatten)]
    failure: Option<Failure<'a>>,
    warnings: &'a [String],
}

impl BatchArgs {
    /// Sorts each file among the types `names`, or among all if there are none, and extracts its parts.
    pub(super) async fn sort(&self, project: &Project, names: &[String]) -> anyhow::Result<Verdict> {
        ensure!(!self.inputs.selects_pages(), "a file is sorted whole, so that no page is left out; drop --pages");
        let (actor, jobs) = (self.actor.name()?, self.inputs.jobs()?);
        let inbox = Inbox::new(self.extraction.engines(project, names).await?)?;
        self.run(inbox.batch(&actor), Inbox::DOCUMENT, jobs).await
    }

    /// Runs `batch`, whose jobs are of the type `document` unless they say otherwise.
    pub(super) async fn run(&self, batch: Batch, document: &str, jobs: Jobs) -> anyhow::Result<Verdict> {
        let again = match self.again {
            None => Again::Never,
            Some(Which::Stale) => Again::Stale,
            Some(Which::All) => Again::All,
            Some(Which::AllAndErased) => Again::AllAndErased,
        };
        let stop = Stop::new();
        let batch = self.extraction.batch(batch).with_again(again).with_stop(stop.clone());
        let batch = self.max_tokens.into_iter().fold(batch, Batch::with_max_tokens);

        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} documents, {eta} left")?;
        let bar = ProgressBar::new(jobs.len() as u64).with_style(style);
        bar.enable_steady_tick(Duration::from_millis(500));
        let interrupts = tokio::spawn(stop_on_ctrl_c(stop.clone(), bar.clone()));
        let (mut tally, mut printed) = (Tally::default(), Ok(()));
        let report = |job: &Job, outcome: &Outcome| {
            tally.add(outcome, job.document().unwrap_or(document));
            // A container or a sorted file adds documents that were not counted at the start.
            bar.set_length(bar.length().unwrap_or(0).max(bar.position() + 1));
            bar.inc(1);
            if printed.is_ok() {
                printed =
                    self.print(&bar, job, job.document().unwrap_or(document), outcome).inspect_err(|_| stop.finish());
            }
        };
        let summary = batch.run(jobs, report).await;
        interrupts.abort();
        bar.finish_and_clear();
        printed?;
        self.close(&summary?, &tally)
    }

    fn print(&self, bar: &ProgressBar, job: &Job, document: &str, outcome: &Outcome) -> io::Result<()> {
        let name = printable(job.name().or(job.id()).unwrap_or_default());
        for warning in job.warnings() {
            bar.suspend(|| anstream::eprintln!("warning: {name}: {warning}"));
        }
        if let Outcome::Failed(error) = outcome {
            let has_record = error.model().is_some() || error.kind() == ErrorKind::Limit || job.document().is_some();
            let key = job.id().filter(|_| has_record).map(|id| Key::new(document, id));
            let id = key.map(|key| format!(" ({})", short_id(&key))).unwrap_or_default();
            bar.suspend(|| anstream::eprintln!("failed[{}] {name}{id}: {error}", error.code()));
        }
        if self.again.is_some() && matches!(outcome, Outcome::Skipped(record) if record.status() == Status::Erased) {
            bar.suspend(|| {
                anstream::eprintln!("note: {name}: the record is erased; --again=all-and-erased extracts it")
            });
        }
        match outcome {
            _ if self.json => bar.suspend(|| write_line(&mut io::stdout(), &Line::new(job, document, outcome))),
            Outcome::Extracted(record) | Outcome::Other(record) => {
                bar.suspend(|| writeln!(io::stdout(), "{}", standing(record)))
            }
            _ => Ok(()),
        }
    }

    fn close(&self, summary: &Summary, tally: &Tally) -> anyhow::Result<Verdict> {
        let submitted =
            if self.extraction.submit { format!("; {} submitted", summary.submitted()) } else { String::new() };
        if self.json {
            anstream::eprintln!("{summary}{submitted}");
        } else {
            writeln!(io::stdout(), "{summary}{submitted}")?;
            if tally.to_review > 0 {
                let (store, context) =
                    (arguments(self.extraction.store.option()), arguments(self.extraction.context.options()));
                writeln!(io::stdout(), "to list them: cargo xtask records --flagged{store}")?;
                writeln!(io::stdout(), "to review them: cargo xtask review --flagged{store}{context}")?;
            }
        }
        if tally.wrong_shape > 0 {
            anstream::eprintln!(
                "note: {} got a reply of the wrong shape, and will be paid for again by the next run; to mend one, give \
                 `show ID --reply` to `add`, or else `reject` it",
                count(tally.wrong_shape, "document")
            );
        }
        if let Some(error) = summary.fatal() {
            let wait = error.model().and_then(ModelError::retry_after);
            let when = wait.and_then(|wait| Timestamp::now().checked_add(wait).ok());
            let when = when.map(|when| format!("; go on after {when:.0}")).unwrap_or_default();
            bail!("the run stopped early, and running it again does what is missing{when}\ncause: {error}");
        }
        ensure!(
            !summary.is_over_budget(),
            "stopped at the budget of --max-tokens; finished work is kept, and running again does the rest"
        );
        ensure!(summary.is_complete(), "interrupted; finished work is kept, and running again does the rest");
        if tally.unanswered > 0 {
            bail!("the provider gave no answer for {}; run again", count(tally.unanswered, "document"));
        }
        Ok(Verdict::passed_if(summary.failed() == 0))
    }
}

impl<'a> Line<'a> {
    fn new(job: &'a Job, document: &'a str, outcome: &'a Outcome) -> Line<'a> {
        let (outcome, record, error) = match outcome {
            Outcome::Extracted(record) => (if record.is_flagged() { "flagged" } else { "clean" }, Some(record), None),
            Outcome::Skipped(record) => ("skipped", Some(record), None),
            Outcome::Other(record) => ("other", Some(record), None),
            Outcome::Failed(error) => ("failed", None, Some(error)),
            _ => ("unknown", None, None),
        };
        let failure = error.map(|error| Failure { id: job.id(), document, error });
        Line { input: job.name().or(job.id()), outcome, record, failure, warnings: job.warnings() }
    }
}

impl Tally {
    fn add(&mut self, outcome: &Outcome, document: &str) {
        match outcome {
            Outcome::Extracted(record) | Outcome::Skipped(record) => {
                self.to_review += u64::from(record.status() == Status::Extracted && record.is_flagged());
            }
            Outcome::Failed(error) => {
                let kind = error.model().map(|error| error.kind());
                self.unanswered += u64::from(matches!(kind, Some(ModelFault::Transport | ModelFault::RateLimited)));
                self.wrong_shape += u64::from(kind == Some(ModelFault::WrongShape) && document != Inbox::DOCUMENT);
            }
            _ => {}
        }
    }
}

/// Options as a shell takes them, each after a space.
fn arguments(options: impl IntoIterator<Item = (&'static str, String)>) -> String {
    options
        .into_iter()
        .filter_map(|(name, value)| Some(format!(" {name} {}", shlex::try_quote(&value).ok()?)))
        .collect()
}

async fn stop_on_ctrl_c(stop: Stop, bar: ProgressBar) {
    if tokio::signal::ctrl_c().await.is_ok() {
        stop.finish();
        let seconds = GRACE.as_secs();
        bar.suspend(|| anstream::eprintln!("waiting up to {seconds} s for the calls under way; Ctrl-C gives them up"));
        let _ = tokio::time::timeout(GRACE, tokio::signal::ctrl_c()).await;
        stop.abandon();
    }
}
