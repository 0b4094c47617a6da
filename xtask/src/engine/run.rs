//! `run`: a batch of documents through a model, into the store.

use std::io::{self, Write as _};
use std::time::Duration;

use anyhow::{bail, ensure};
use extract_core::__private::Json;
use extract_core::engine::__private::AnyEngine;
use extract_core::engine::model::ErrorKind as ModelFault;
use extract_core::engine::{Again, Job, Outcome, Status, Stop, Summary};
use indicatif::{ProgressBar, ProgressStyle};

use super::actor::Actor;
use super::context_args::ContextArgs;
use super::inputs::InputArgs;
use super::line;
use super::model_args::{ModelArgs, seconds};
use super::store_args::StoreArgs;
use super::words::{short_id, standing};
use crate::project::Project;
use crate::text::{count, printable};
use crate::verdict::Verdict;

/// How long Ctrl-C waits for the calls that are under way, and so paid for.
const GRACE: Duration = Duration::from_secs(10);

/// Extract documents into records. Running again does only what is missing
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The document type
    name: String,
    #[command(flatten)]
    inputs: InputArgs,
    /// The provider (openai, azure, anthropic, gemini, ollama or chat) and its model
    #[arg(long, value_name = "PROVIDER:MODEL")]
    model: String,
    #[command(flatten)]
    store: StoreArgs,
    #[command(flatten)]
    context: ContextArgs,
    #[command(flatten)]
    actor: Actor,
    /// The most documents under way at once. It is lowered while the provider throttles
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u16).range(1..=512))]
    concurrency: u16,
    /// Extract open records again: all if bare, or the stale ones, from before the type last changed
    #[arg(long, value_name = "WHICH", num_args = 0..=1, require_equals = true, default_missing_value = "all")]
    again: Option<Which>,
    /// Offer each grounded date only the dates that the document prints
    #[arg(long)]
    narrow: bool,
    /// Ask again this many times, 3 at the most, after a reply of the wrong shape
    #[arg(long, value_name = "N", default_value_t = 0)]
    #[arg(value_parser = clap::value_parser!(u8).range(..=i64::from(AnyEngine::MAX_REASKS)))]
    reask: u8,
    /// Submit each record that has no finding
    #[arg(long)]
    submit: bool,
    /// How long this worker's claims on documents outlive it, if it dies [default: 15]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    lease: Option<Duration>,
    /// Print a line of JSON for each document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    model_args: ModelArgs,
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
    submitted: u64,
    to_review: u64,
    unanswered: u64,
}

impl Args {
    pub(crate) async fn run(self, project: &Project) -> anyhow::Result<Verdict> {
        // Every argument is judged before a store is made for it.
        let document = project.document(&self.name)?;
        let context = self.context.read(project, document)?;
        let (model, actor, jobs) = (self.model_args.build(&self.model)?, self.actor.name()?, self.inputs.jobs()?);
        let mut engine = AnyEngine::new(document, self.store.open_or_create().await?);
        (engine.model, engine.context, engine.narrow, engine.reasks) = (Some(model), context, self.narrow, self.reask);
        engine.lease = self.lease.unwrap_or(engine.lease);

        let again = match self.again {
            None => Again::Never,
            Some(Which::Stale) => Again::Stale,
            Some(Which::All) => Again::All,
            Some(Which::AllAndErased) => Again::AllAndErased,
        };
        let stop = Stop::new();
        let batch = engine.batch(&actor).with_concurrency(self.concurrency.into()).with_again(again);
        let batch = if self.submit { batch.with_submit() } else { batch }.with_stop(stop.clone());

        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} documents, {eta} left")?;
        let bar = ProgressBar::new(jobs.len() as u64).with_style(style);
        bar.enable_steady_tick(Duration::from_millis(500));
        let interrupts = tokio::spawn(stop_on_ctrl_c(stop.clone(), bar.clone()));
        let (mut tally, mut printed) = (Tally::default(), Ok(()));
        let report = |job: &Job, outcome: &Outcome| {
            tally.add(outcome);
            bar.inc(1);
            if printed.is_ok() {
                printed = self.print(&bar, job, outcome).inspect_err(|_| stop.finish());
            }
        };
        let summary = batch.run(jobs, report).await;
        interrupts.abort();
        bar.finish_and_clear();
        printed?;
        self.close(&summary?, &tally)
    }

    fn print(&self, bar: &ProgressBar, job: &Job, outcome: &Outcome) -> io::Result<()> {
        let name = printable(job.name().or(job.id()).unwrap_or_default());
        for warning in job.warnings() {
            bar.suspend(|| anstream::eprintln!("warning: {name}: {warning}"));
        }
        if let Outcome::Failed(error) = outcome {
            let id = job.id().filter(|_| error.model().is_some()).map(short_id);
            let id = id.map(|id| format!(" ({id})")).unwrap_or_default();
            bar.suspend(|| anstream::eprintln!("failed[{}] {name}{id}: {error}", error.code()));
        }
        if self.again.is_some() && matches!(outcome, Outcome::Skipped(record) if record.status() == Status::Erased) {
            bar.suspend(|| {
                anstream::eprintln!("note: {name}: the record is erased; --again=all-and-erased extracts it")
            });
        }
        let text = match outcome {
            _ if self.json => self.line(job, outcome).to_string(),
            Outcome::Extracted(record) => standing(record),
            _ => return Ok(()),
        };
        bar.suspend(|| writeln!(io::stdout(), "{text}"))
    }

    fn line(&self, job: &Job, outcome: &Outcome) -> Json {
        let (word, members) = match outcome {
            Outcome::Extracted(record) => (if record.is_flagged() { "flagged" } else { "clean" }, line::record(record)),
            Outcome::Skipped(record) => ("skipped", line::record(record)),
            Outcome::Failed(error) => ("failed", line::failure(job.id(), &self.name, error)),
            _ => ("unknown", Vec::new()),
        };
        let warnings = Json::Array(job.warnings().iter().map(line::text).collect());
        let head = [("input", line::optional(job.name().or(job.id()))), ("outcome", word.into())];
        Json::object(head.into_iter().chain(members).chain([("warnings", warnings)]))
    }

    fn close(&self, summary: &Summary, tally: &Tally) -> anyhow::Result<Verdict> {
        let submitted = if self.submit { format!("; {} submitted", tally.submitted) } else { String::new() };
        if self.json {
            anstream::eprintln!("{summary}{submitted}");
        } else {
            writeln!(io::stdout(), "{summary}{submitted}")?;
            if tally.to_review > 0 {
                let (store, context) = (arguments(self.store.option()), arguments(self.context.options()));
                writeln!(io::stdout(), "to list them: cargo xtask records --flagged{store}")?;
                writeln!(io::stdout(), "to review them: cargo xtask review --flagged{store}{context}")?;
            }
        }
        if let Some(error) = summary.fatal() {
            bail!("the run stopped early, and running it again does what is missing\ncause: {error}");
        }
        ensure!(summary.is_complete(), "interrupted; finished work is kept, and running again does the rest");
        if tally.unanswered > 0 {
            bail!("the provider gave no answer for {}; run again", count(tally.unanswered, "document"));
        }
        Ok(Verdict::passed_if(summary.failed() == 0))
    }
}

impl Tally {
    fn add(&mut self, outcome: &Outcome) {
        match outcome {
            Outcome::Extracted(record) | Outcome::Skipped(record) => {
                self.submitted += u64::from(record.status() == Status::Submitted);
                self.to_review += u64::from(record.status() == Status::Extracted && record.is_flagged());
            }
            Outcome::Failed(error) => {
                let kind = error.model().map(|error| error.kind());
                self.unanswered += u64::from(matches!(kind, Some(ModelFault::Transport | ModelFault::RateLimited)));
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
