//! `import`.

#[allow(dead_code, unused_imports)]
pub(crate) mod file;
#[allow(dead_code)]
mod keywords;
#[allow(dead_code)]
mod refs;

use crate::cli::Verdict;

#[derive(clap::Args)]
pub(crate) struct Args {}

impl Args {
    pub(crate) fn run(self) -> anyhow::Result<Verdict> {
        todo!()
    }
}
