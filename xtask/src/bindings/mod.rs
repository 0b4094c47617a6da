//! `bindings`: plain serde types for the documents' schemas, for a service that does not depend on this library.
//!
//! typify lays the types out, and boxes their cycles. It is given an `outline` of each schema, whose names cannot
//! collide and whose numbers are no floats; `finish` then puts the real names in.

mod finish;
mod outline;

use std::io::Write;

use anyhow::{Context, Result};
use typify::{TypeSpace, TypeSpaceSettings};

use crate::project::Project;
use crate::verdict::Verdict;
use outline::Outline;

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
        let outline = Outline::of(documents.iter().map(|document| document.root));
        let mut settings = TypeSpaceSettings::default();
        for (name, path) in &outline.natives {
            settings.with_replacement(name, path, std::iter::empty());
        }
        let mut space = TypeSpace::new(&settings);
        space.add_ref_types(outline.definitions()?).context("typify refused a schema")?;
        let module = finish::module(syn::parse2(space.to_stream())?, &outline)?;
        std::io::stdout().write_all(module.as_bytes())?;
        Ok(Verdict::Passed)
    }
}
