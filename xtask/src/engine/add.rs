//! `add`: a record without a model.

use std::path::PathBuf;

use anyhow::Context as _;

use super::actor::Actor;
use super::acts::{Report, read_json};
use super::context_args::ContextArgs;
use super::engines::engine;
use super::inputs::Reading;
use super::store_args::StoreArgs;
use crate::project::Project;
use crate::text::printable;
use crate::verdict::Verdict;

/// Make a record from a value that you give. It is grounded in the document as a model's would be
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The document type
    name: String,
    /// The document
    file: PathBuf,
    /// The value, as JSON; - for standard input
    #[arg(long, value_name = "FILE")]
    value: PathBuf,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    store: StoreArgs,
    #[command(flatten)]
    context: ContextArgs,
    #[command(flatten)]
    actor: Actor,
    /// Print the record as a line of JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(crate) async fn run(self, project: &Project) -> anyhow::Result<Verdict> {
        // Every argument is judged before a store is made for it.
        let (context, actor) = (self.context.read(project, &self.name)?, self.actor.name()?);
        let value = read_json(&self.value)?;
        let shown = self.file.to_string_lossy();
        let input = project.extensions.open(&self.file).and_then(|file| self.reading.decode(file));
        let input = input.with_context(|| format!("cannot read {}", printable(&shown)))?;
        for warning in input.warnings() {
            anstream::eprintln!("warning: {}: {warning}", printable(&shown));
        }
        let engine = engine(project, &self.name, self.store.open_or_create().await?, context)?;
        let key = engine.key(input.hash());
        let added = engine.add(key.id(), input, &actor, &value).await;
        Report { key: &key, status: None, is_new: None, json: self.json }.print(added)
    }
}
