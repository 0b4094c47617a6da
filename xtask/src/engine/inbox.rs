//! `inbox`: files of unknown content, sorted into documents and extracted.

use super::batch_args::BatchArgs;
use crate::project::Project;
use crate::verdict::Verdict;

/// Ask which documents each file holds, and extract each into a record of its type
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The document types to look for, such as invoice,order. All of them if absent
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    types: Vec<String>,
    #[command(flatten)]
    batch: BatchArgs,
}

impl Args {
    pub(crate) async fn run(mut self, project: &Project) -> anyhow::Result<Verdict> {
        self.batch.inputs.take_all_kinds();
        self.batch.sort(project, &self.types).await
    }
}
