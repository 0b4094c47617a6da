//! `--context`, with the version that the audit trail keeps of it. A command that takes it runs the gates, and so takes
//! `--learned` too.

use extract_core::engine::DynContext;

use crate::context::ContextFile;
use crate::project::Project;

#[derive(clap::Args)]
pub(super) struct ContextArgs {
    #[command(flatten)]
    file: ContextFile,
    /// What the audit trail calls this state of the context. A hash of its JSON if absent
    #[arg(long, value_name = "TEXT", requires = "context")]
    context_version: Option<String>,
    #[command(flatten)]
    _learned: crate::learned::LearnedArgs,
}

impl ContextArgs {
    pub(super) fn is_given(&self) -> bool {
        self.file.path().is_some()
    }

    /// The file, unless `--context-version` names one state of it.
    #[cfg(feature = "serve")]
    pub(super) fn changing_file(&self) -> Option<&std::path::Path> {
        self.file.path().filter(|_| self.context_version.is_none())
    }

    /// The options as they were given, for a command that is suggested to the user.
    pub(super) fn options(&self) -> impl Iterator<Item = (&'static str, String)> {
        let file = self.file.path().map(|file| ("--context", file.to_string_lossy().into_owned()));
        file.into_iter().chain(self.context_version.clone().map(|version| ("--context-version", version)))
    }

    /// The context of the type `name`. It is an error if one is needed and not given.
    pub(super) fn read(&self, project: &Project, name: &str) -> anyhow::Result<Option<DynContext>> {
        self.file.read_by(project, project.document(name)?, |reader, json| {
            (reader.for_engine)(json, self.context_version.clone().unwrap_or_else(|| DynContext::version_of(json)))
        })
    }
}
