//! `--dates` and `--decimals`, and reading the file that `--source` names.

use std::path::Path;

use extract_core::Source;

/// How a source spells dates and amounts.
#[derive(Clone, clap::Args)]
pub(crate) struct Conventions {}

impl Conventions {
    /// States these conventions on `source`.
    pub(crate) fn apply(&self, source: Source) -> Source {
        source
    }

    /// Reads a source from a file.
    pub(crate) fn read(&self, _path: &Path) -> anyhow::Result<Source> {
        todo!()
    }
}
