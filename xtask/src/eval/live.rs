//! Asks a model for the replies that are not recorded, with the request that `run` would send.

use std::num::NonZeroUsize;

use anyhow::Context as _;
use extract_core::engine::source::Input;
use extract_core::engine::store::Sqlite;
use extract_core::engine::{DynEngine, Error, Records};
use futures_util::{StreamExt as _, stream};
use indicatif::ProgressBar;

use super::Judge;
use super::replies::Reply;
use super::score::Scored;
use super::set::{Case, Origin};
use crate::engine::block_on;
use crate::engine::engines::engine;
use crate::engine::model_args::ModelArgs;

#[derive(clap::Args)]
#[group(id = "live")]
pub(super) struct Args {
    /// Ask this model for each reply that --replies does not have
    #[arg(long, value_name = "PROVIDER:MODEL")]
    model: Option<String>,
    /// Offer each grounded date only the dates that the source prints
    #[arg(long, requires = "model")]
    narrow: bool,
    /// How many documents are asked at once
    #[arg(long, value_name = "N", default_value = "1", requires = "model")]
    concurrency: NonZeroUsize,
    #[command(flatten)]
    settings: ModelArgs,
}

impl Args {
    pub(super) fn is_wanted(&self) -> bool {
        self.model.is_some()
    }

    /// Gives `keep` each reply with its score, in the order of `cases`.
    pub(super) fn ask(
        &self,
        judge: &Judge<'_>,
        cases: &[&Case],
        keep: &mut impl FnMut(&Reply, Scored) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let Some(name) = self.model.as_deref().filter(|_| !cases.is_empty()) else { return Ok(()) };
        if let Some(case) = cases.iter().find(|case| !case.has_source()) {
            anyhow::bail!("line {} of the set has no `text`, `file` or `lines` to give the model", case.line);
        }
        // Only the first two steps of an extraction are taken, so nothing is written to this store.
        let engine = engine(judge.project, judge.gates.document.root.name, Records::new(Sqlite::in_memory()?), None)?;
        let engine = engine.with_model(self.settings.build(name)?);
        let engine = if self.narrow { engine.with_narrowing() } else { engine };
        let progress = ProgressBar::new(cases.len() as u64);
        let asked = stream::iter(cases).map(|case| self.ask_one(&engine, judge, case, &progress));
        let mut answers = asked.buffered(self.concurrency.get());
        let outcome = block_on(async {
            let (mut replied, mut last_error) = (false, None);
            while let Some((reply, scored)) = answers.next().await.transpose()? {
                keep(&reply, scored)?;
                progress.inc(1);
                match reply {
                    Reply::Text(_) => replied = true,
                    Reply::Failed(kind) => last_error = Some(kind),
                }
            }
            // No wrong document is accepted from a server that is down, and that must not read as a good result.
            let unreachable = !replied && last_error.as_deref() == Some("transport");
            anyhow::ensure!(!unreachable, "the model could not be reached for any document");
            Ok(())
        });
        progress.finish_and_clear();
        outcome
    }

    async fn ask_one(
        &self,
        engine: &DynEngine,
        judge: &Judge<'_>,
        case: &Case,
        progress: &ProgressBar,
    ) -> anyhow::Result<(Reply, Scored)> {
        let warn = |warning: &dyn std::fmt::Display| {
            progress.suspend(|| anstream::eprintln!("warning: line {} of the set: {warning}", case.line));
        };
        let input = match &case.origin {
            Some(Origin::File(path)) => {
                let input = judge.project.extensions.open(path).and_then(|file| file.decode());
                input.with_context(|| format!("cannot read {}", path.display()))?
            }
            Some(Origin::Inline(source)) => Input::from(source.clone()),
            None => Input::text(""),
        };
        let input = input.map_source(|source| judge.conventions.apply(source));
        input.warnings().iter().for_each(|warning| warn(warning));
        let source = input.source().clone();
        let replied = match engine.prepare(input) {
            Ok(prepared) => engine.ask(prepared).await?.reply().map(str::to_owned).map_err(Error::clone),
            Err(error) => Err(error),
        };
        let reply = match replied {
            Ok(text) => Reply::Text(text),
            Err(error) if error.is_fatal() => return Err(error.into()),
            Err(error) => {
                warn(&error);
                Reply::Failed(error.code().to_owned())
            }
        };
        let scored = judge.score_in(case, Some(&source), &reply);
        Ok((reply, scored))
    }
}
