//! Gets the replies that are not recorded, through the pipeline of `run` and on a store in memory.

use std::cell::Cell;
use std::num::NonZeroUsize;

use anyhow::{Context as _, ensure};
use extract_core::engine::source::Input;
use extract_core::engine::store::{Key, Sqlite};
use extract_core::engine::{Action, Batch, DynContext, DynEngine, Inbox, Job, Outcome, Records};
use futures_util::{StreamExt as _, stream};
use indicatif::ProgressBar;

use super::Judge;
use super::replies::{Facts, Reply, Said};
use super::score::{PARTS_DISAGREE, Scored};
use super::set::{self, Case, Origin};
use crate::context::ContextFile;
use crate::engine::block_on;
use crate::engine::engines::engine;
use crate::engine::model_args::AskingArgs;

/// The id of the one file in each store, and who works on it.
const ID: &str = "eval";

#[derive(clap::Args)]
#[group(id = "live")]
#[command(mut_arg("model", |model| model.help("Ask this model for each reply that --replies does not have")))]
#[command(mut_arg("narrow", |narrow| narrow.requires("model")))]
pub(super) struct Args {
    /// How many documents are asked at once
    #[arg(long, value_name = "N", default_value = "1", requires = "model")]
    concurrency: NonZeroUsize,
    /// Let the model find each document's pages in its file, and score those too
    #[arg(long, requires = "model")]
    split: bool,
    /// Begin no more calls once this many tokens are used
    #[arg(long, value_name = "N", requires = "model", value_parser = clap::value_parser!(u64).range(1..))]
    max_tokens: Option<u64>,
    #[command(flatten)]
    asking: AskingArgs,
}

/// What the files of one run share.
struct Run<'a> {
    judge: &'a Judge<'a>,
    /// Makes an engine on an empty store, so that no document is taken for another's duplicate.
    engine: &'a dyn Fn() -> anyhow::Result<DynEngine>,
    splits: bool,
    tokens_left: Cell<Option<u64>>,
    progress: ProgressBar,
}

impl Args {
    pub(super) fn is_wanted(&self) -> bool {
        self.asking.has_model()
    }

    /// Gives `keep` each reply with its score, in the order of `cases`. Those that are split from one file come together.
    pub(super) fn ask(
        &self,
        judge: &Judge<'_>,
        context: &ContextFile,
        cases: &[&Case],
        keep: &mut impl FnMut(&Reply, Scored) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        if cases.is_empty() || !self.is_wanted() {
            return Ok(());
        }
        if let Some(case) = cases.iter().find(|case| !case.has_source()) {
            anyhow::bail!("line {} of the set has no `text`, `file` or `lines` to give the model", case.line);
        }
        let (project, document) = (judge.project, judge.gates.document);
        let context: Option<DynContext> =
            context.read_by(project, document, |reader, json| (reader.for_engine)(json, ID.to_owned()))?;
        let equip = self.asking.equipment()?;
        let run = Run {
            judge,
            engine: &|| {
                engine(project, document.root.name, Records::new(Sqlite::in_memory()?), context.clone()).map(&equip)
            },
            splits: self.split,
            tokens_left: Cell::new(self.max_tokens),
            progress: ProgressBar::new(cases.len() as u64),
        };
        let files = self.by_file(cases);
        let mut answers = stream::iter(&files).map(|cases| run.ask(cases)).buffered(self.concurrency.get());
        let outcome = block_on(async {
            let (mut replied, mut last_error, mut is_complete) = (false, None, true);
            while let Some(answered) = answers.next().await.transpose()? {
                is_complete &= !answered.is_empty();
                for (reply, scored) in answered {
                    keep(&reply, scored)?;
                    run.progress.inc(1);
                    match reply.said {
                        Said::Text(_) => replied = true,
                        Said::Failed(kind) => last_error = Some(kind),
                    }
                }
            }
            ensure!(
                is_complete,
                "stopped at the budget of --max-tokens; give the file of --save as --replies to go on"
            );
            // No wrong document is accepted from a server that is down, and that must not read as a good result.
            let unreachable = !replied && last_error.as_deref() == Some("transport");
            ensure!(!unreachable, "the model could not be reached for any document");
            Ok(())
        });
        run.progress.finish_and_clear();
        outcome
    }

    /// The cases that one extraction answers.
    fn by_file<'a>(&self, cases: &[&'a Case]) -> Vec<Vec<&'a Case>> {
        let (mut files, mut places) = (Vec::<Vec<&Case>>::new(), std::collections::HashMap::new());
        for case in cases {
            let place = match &case.origin {
                Some(Origin::File(path)) if self.split => *places.entry(path).or_insert(files.len()),
                _ => files.len(),
            };
            match files.get_mut(place) {
                Some(file) => file.push(case),
                None => files.push(vec![case]),
            }
        }
        files
    }
}

impl Run<'_> {
    /// Gives nothing if the budget ends first.
    async fn ask(&self, cases: &[&Case]) -> anyhow::Result<Vec<(Reply, Scored)>> {
        let Some(first) = cases.first().filter(|_| self.tokens_left.get() != Some(0)) else { return Ok(Vec::new()) };
        let warn = |warning: &dyn std::fmt::Display| {
            self.progress.suspend(|| anstream::eprintln!("warning: line {} of the set: {warning}", first.line));
        };
        let input = self.input(first)?.map_source(|source| self.judge.conventions.apply(source));
        input.warnings().iter().for_each(|warning| warn(warning));
        let (source, engine) = (input.source().clone(), (self.engine)()?);
        let batch = if self.splits { Inbox::new([engine.clone()])?.batch(ID) } else { engine.batch(ID) };
        let batch = self.tokens_left.get().into_iter().fold(batch.with_concurrency(1), Batch::with_max_tokens);
        let (job, mut failure) = (Job::new(ID, move || std::future::ready(Ok(input.clone()))), None);
        let report = |_: &Job, outcome: &Outcome| {
            if let Outcome::Failed(error) = outcome {
                failure = Some(error.code());
                if !error.is_fatal() {
                    warn(error);
                }
            }
        };
        let summary = batch.run([job], report).await?;
        if let Some(error) = summary.fatal() {
            return Err(error.clone().into());
        }
        let mut tokens = summary.usage().total_tokens();
        self.tokens_left.set(self.tokens_left.get().map(|left| left.saturating_sub(tokens)));
        if !summary.is_complete() {
            return Ok(Vec::new());
        }
        let mut answered = Vec::new();
        for (case, left) in cases.iter().zip((1..=cases.len() as u64).rev()) {
            let (key, split) = self.record_of(&engine, case).await?;
            let (said, parts_disagree) = reply_in(engine.records(), &key).await?;
            let is_other = split.is_some() && key.document() == Inbox::OTHER;
            let why = failure.filter(|_| !is_other).unwrap_or(Inbox::OTHER);
            // The documents of one file share its tokens evenly.
            let share = tokens / left;
            tokens -= share;
            let facts = Facts { tokens: Some(share), parts_disagree, split };
            let reply = Reply { said: said.unwrap_or_else(|| Said::Failed(why.to_owned())), facts };
            let scored = self.judge.score_in(case, Some(&source), &reply);
            answered.push((reply, scored));
        }
        Ok(answered)
    }

    fn input(&self, case: &Case) -> anyhow::Result<Input> {
        let pages = case.pages.filter(|_| !self.splits);
        match &case.origin {
            Some(Origin::File(path)) => {
                let file = self.judge.project.extensions.open(path);
                let file =
                    file.map(|file| pages.iter().fold(file, |file, (first, last)| file.with_pages(*first..=*last)));
                file.and_then(|file| file.decode()).with_context(|| format!("cannot read {}", path.display()))
            }
            Some(Origin::Inline(source)) => Ok(Input::from(set::within(source, pages))),
            None => Ok(Input::text("")),
        }
    }

    /// The key of the case's record, and that record's pages if a split chose them. Of several parts that share the
    /// case's pages, one that would be posted counts.
    async fn record_of(&self, engine: &DynEngine, case: &Case) -> anyhow::Result<(Key, Option<(u32, u32)>)> {
        let (records, (first, last)) = (engine.records(), case.pages.unwrap_or((1, u32::MAX)));
        let (file, mut parts) = (records.get(&Key::new(Inbox::DOCUMENT, ID)).await?, Vec::new());
        for part in file.iter().flat_map(|file| file.sorting()) {
            let (start, end) = part.pages().into_inner();
            if start <= last && first <= end {
                let record = records.get(&part.key()).await?.filter(|record| record.value().is_some());
                let is_stopped = record.is_none_or(|record| record.findings().iter().any(|found| found.blocks()));
                parts.push(((part.document() == Inbox::OTHER, is_stopped), (part.key(), Some((start, end)))));
            }
        }
        Ok(parts.into_iter().min_by_key(|(rank, _)| *rank).map_or((engine.key(ID), None), |(_, part)| part))
    }
}

/// The reply that stands after all attempts, and the places on which its parts differed.
async fn reply_in(records: &Records, key: &Key) -> anyhow::Result<(Option<Said>, Vec<String>)> {
    let trail = records.trail(key).await?;
    let last = |action: Action| trail.iter().rfind(|entry| entry.action() == action);
    let Some(entry) = last(Action::Extract).or_else(|| last(Action::ExtractFailed)) else {
        return Ok((None, Vec::new()));
    };
    let text = entry.call().and_then(|call| call.answers().last()?.reply()).map(|text| Said::Text(text.to_owned()));
    // What the other parts come to after one has failed is no reply.
    let text =
        text.filter(|_| entry.failure().is_none() || entry.call().is_some_and(|call| !call.messages().is_empty()));
    let differing = entry.findings().iter().filter(|finding| finding.code() == PARTS_DISAGREE);
    let said = text.or_else(|| Some(Said::Failed(entry.failure()?.to_owned())));
    Ok((said, differing.map(|finding| finding.path().to_owned()).collect()))
}
