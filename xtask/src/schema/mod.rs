//! `schema`.

use crate::cli::Verdict;

#[derive(clap::Args)]
pub(crate) struct Args {}

impl Args {
    pub(crate) fn run(self, _project: &crate::project::Project) -> anyhow::Result<Verdict> {
        todo!()
    }
}
