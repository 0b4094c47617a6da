//! `drift`.

use crate::cli::Verdict;

#[derive(clap::Subcommand)]
pub(crate) enum Command {}

impl Command {
    pub(crate) fn run(self, _project: &crate::project::Project) -> anyhow::Result<Verdict> {
        todo!()
    }
}
