//! `import`: prints a JSON Schema as a module of `#[derive(Extract)]` types.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use extract_schema::import::{Imported, document_name, import};

use crate::schema_file;
use crate::text::excerpt;
use crate::verdict::Verdict;

/// Print a JSON Schema as a module of document types
///
/// The schema is made strict. Each change, and each keyword that has no equivalent, is listed on standard error.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// A JSON Schema, a request that holds one, or an Azure field schema; `-` for standard input
    file: PathBuf,
    /// The document's name [default: the name or title in the file, or else the file's name]
    #[arg(long, value_parser = document_name)]
    name: Option<String>,
}

impl Args {
    pub(crate) fn run(self) -> Result<Verdict> {
        let file = schema_file::read(&self.file)?;
        let Imported { module, notices } =
            import(&file, self.name, &self.file).with_context(|| excerpt(&self.file.display().to_string()))?;
        let notices: String = notices.iter().flat_map(|notice| ["note: ", notice, "\n"]).collect();
        std::io::stderr().write_all(notices.as_bytes())?;
        std::io::stdout().write_all(module.as_bytes())?;
        Ok(Verdict::Passed)
    }
}
