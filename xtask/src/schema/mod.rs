//! `schema`: prints a document's schema, its instructions, or who enforces each of its constraints.

mod explain;

use std::io::{self, Write as _};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use extract_core::__private::schema::{DIALECTS, instructions, schema};
use extract_core::Dialect;

use crate::project::Project;
use crate::verdict::Verdict;

/// Print a document type's JSON Schema
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The document type
    name: String,
    /// Whose rules the schema follows [default: full]
    #[arg(long, value_parser = dialects())]
    dialect: Option<Dialect>,
    /// Show who enforces each constraint: the provider, or only the check of the reply
    #[arg(long)]
    explain: bool,
    /// Print the prompt and the guide to the fields
    #[arg(long, conflicts_with_all = ["explain", "dialect", "json"])]
    instructions: bool,
    /// Print JSON Lines: the schema on one line, or with --explain a line a constraint
    #[arg(long)]
    json: bool,
}

pub(crate) fn dialects() -> impl TypedValueParser<Value = Dialect> {
    PossibleValuesParser::new(DIALECTS.iter().map(|dialect| dialect.name())).try_map(|name| name.parse::<Dialect>())
}

impl Args {
    pub(crate) fn run(self, project: &Project) -> anyhow::Result<Verdict> {
        let root = project.document(&self.name)?.root;
        let mut out = io::stdout().lock();
        if self.instructions {
            writeln!(out, "{}", instructions(root))?;
        } else if self.explain {
            let explanation = explain::Explanation::of(root, self.dialect);
            if self.json { explanation.write_lines(&mut out) } else { explanation.write_table(&mut out) }?;
        } else {
            let schema = schema(root, self.dialect.unwrap_or(Dialect::Full))?;
            if self.json { writeln!(out, "{schema}") } else { writeln!(out, "{schema:#}") }?;
        }
        Ok(Verdict::Passed)
    }
}
