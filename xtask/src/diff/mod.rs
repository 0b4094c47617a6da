//! `diff`: prints what changed between two JSON Schema files, and what that breaks.

mod print;

use std::path::{Path, PathBuf};

use anyhow::Result;
use extract_schema::diff::{Change, compare};

pub(crate) use print::Printer;

use crate::schema_file;
use crate::verdict::Verdict;

/// Compare two JSON Schema files, and say what each change breaks
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The schema as it was
    old: PathBuf,
    /// The schema as it is
    new: PathBuf,
    /// Print a line of JSON for each change
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(crate) fn run(self) -> Result<Verdict> {
        let (old, new) = (schema_file::read(&self.old)?.schema, schema_file::read(&self.new)?.schema);
        let changes = compare((&old, &self.old.display().to_string()), (&new, &self.new.display().to_string()))?;
        let mut printer = Printer::new(self.json);
        let document = document_name(&self.new);
        printer.changes(&document, "changed", &changes)?;
        if changes.is_empty() {
            printer.text(&format!("{document}: no change"))?;
        }
        Ok(Verdict::passed_if(!changes.iter().any(Change::alters_contract)))
    }
}

fn document_name(file: &Path) -> String {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    name.trim_end_matches(".json").trim_end_matches(".schema").to_owned()
}
