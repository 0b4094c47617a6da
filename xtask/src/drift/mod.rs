//! `export` and `check`: the files in `schemas/`, and how they differ from the code or from a revision.
//!
//! Both commands start from one `survey`, so `check` passes exactly when `export` would touch nothing.

mod against;
mod changes;
mod check;
mod earlier;
mod export;
mod facts;
mod files;
mod lock;
mod migrations;
mod renames;
mod survey;

use anyhow::Result;

use crate::project::Project;
use crate::verdict::Verdict;
use crate::workspace::Workspace;
use survey::Survey;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Write each document type's schemas and lock into schemas/ of its crate
    Export {
        /// Print a line of JSON for each file that is written or removed
        #[arg(long)]
        json: bool,
    },
    /// Compare the document types with schemas/, and say what each change breaks
    Check {
        /// Compare with schemas/ of this git revision, and fail if a contract changed and its version did not rise
        #[arg(long, value_name = "GIT_REF")]
        against: Option<String>,
        /// Also open a witness of each break of records with today's type, and fail if one does not open
        #[arg(long, requires = "against")]
        migrations: bool,
        /// Print a line of JSON for each change
        #[arg(long)]
        json: bool,
    },
}

impl Command {
    pub(crate) fn run(self, project: &Project) -> Result<Verdict> {
        let types = project.documents()?;
        let workspace = Workspace::find()?;
        let survey = Survey::new(&workspace, &types)?;
        match self {
            Command::Export { json } => export::run(&survey, json),
            Command::Check { against: None, json, .. } => check::run(&survey, json),
            Command::Check { against: Some(revision), migrations, json } => {
                against::run(&survey, &against::Options { revision: &revision, migrations, json })
            }
        }
    }
}
