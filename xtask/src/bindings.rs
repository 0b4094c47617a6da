//! `bindings`: prints plain serde types for the documents, for a service that does not depend on this library.

use std::io::Write;

use anyhow::Result;

use crate::project::Project;
use crate::verdict::Verdict;

/// Print plain serde types for a service that reads accepted records; they check no constraint
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The document types [default: all]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
}

impl Args {
    pub(crate) fn run(self, project: &Project) -> Result<Verdict> {
        let documents = match self.names.as_slice() {
            [] => project.documents()?,
            names => names.iter().map(|name| project.document(name)).collect::<Result<_>>()?,
        };
        let module = extract_schema::bindings::module(documents.iter().map(|document| document.root))?;
        std::io::stdout().write_all(module.as_bytes())?;
        Ok(Verdict::Passed)
    }
}
