//! `diff`.

use crate::cli::Verdict;

#[derive(clap::Args)]
pub(crate) struct Args {}

impl Args {
    pub(crate) fn run(self) -> anyhow::Result<Verdict> {
        todo!()
    }
}
