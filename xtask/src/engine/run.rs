//! `run`: a batch of documents of one type through a model, into the store.

use anyhow::Context as _;

use super::batch_args::BatchArgs;
use crate::project::Project;
use crate::verdict::Verdict;

/// Extract documents into records. Running again does only what is missing
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The document type
    name: String,
    /// First ask which pages of each file are one document, and make a record of each
    #[arg(long)]
    split: bool,
    #[command(flatten)]
    batch: BatchArgs,
}

impl Args {
    pub(crate) async fn run(self, project: &Project) -> anyhow::Result<Verdict> {
        project.document(&self.name)?;
        let names = std::slice::from_ref(&self.name);
        if self.split {
            return self.batch.sort(project, names).await;
        }
        let (actor, jobs) = (self.batch.actor.name()?, self.batch.inputs.jobs()?);
        let engines = self.batch.extraction.engines(project, names).await?;
        let engine = engines.first().context("there is no document type")?;
        self.batch.run(engine.batch(&actor), &self.name, jobs).await
    }
}
