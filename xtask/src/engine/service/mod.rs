//! The commands of the HTTP service.

use crate::project::Project;
use crate::verdict::Verdict;

#[derive(clap::Subcommand)]
pub(crate) enum Command {}

impl Command {
    pub(crate) fn run(self, _: &Project) -> anyhow::Result<Verdict> {
        match self {}
    }
}
