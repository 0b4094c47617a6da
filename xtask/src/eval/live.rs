//! Asks a model for the replies that are not recorded, with the request that `run` would send.

use std::num::NonZeroUsize;

use anyhow::Context as _;
use extract_core::engine::__private::request;
use extract_core::engine::Error;
use extract_core::engine::model::Model;
use extract_core::engine::source::Input;
use futures_util::{StreamExt as _, stream};
use indicatif::ProgressBar;

use super::Judge;
use super::replies::Reply;
use super::score::Scored;
use super::set::{Case, Origin};
use crate::engine::block_on;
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
        let (model, progress) = (self.settings.build(name)?, ProgressBar::new(cases.len() as u64));
        let asked = stream::iter(cases).map(|case| self.ask_one(&*model, judge, case, &progress));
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
        model: &dyn Model,
        judge: &Judge<'_>,
        case: &Case,
        progress: &ProgressBar,
    ) -> anyhow::Result<(Reply, Scored)> {
        let warn = |warning: &dyn std::fmt::Display| {
            progress.suspend(|| anstream::eprintln!("warning: line {} of the set: {warning}", case.line));
        };
        let input = match &case.origin {
            Some(Origin::File(path)) => Input::read(path).with_context(|| format!("cannot read {}", path.display()))?,
            Some(Origin::Inline(source)) => Input::from(source.clone()),
            None => Input::text(""),
        };
        let input = input.map_source(|source| judge.conventions.apply(source));
        input.warnings().iter().for_each(|warning| warn(warning));
        let reply = match request(judge.document.root, model, &input, self.narrow) {
            Ok(request) => model.call(&request).await.map_err(Error::from),
            Err(error) => Err(error),
        };
        let reply = match reply {
            Ok(response) => Reply::Text(response.text().to_owned()),
            Err(error) if error.__is_fatal() => return Err(error.into()),
            Err(error) => {
                warn(&error);
                Reply::Failed(error.code().to_owned())
            }
        };
        let scored = judge.score_in(case, Some(input.source()), &reply);
        Ok((reply, scored))
    }
}
