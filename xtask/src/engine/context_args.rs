//! `--context`, with the version that the audit trail keeps of it.

use extract_core::__private::{AnyContext, AnyDocument};
use extract_core::engine::__private::context_version;

use crate::context::ContextFile;
use crate::project::Project;

#[derive(clap::Args)]
pub(super) struct ContextArgs {
    #[command(flatten)]
    file: ContextFile,
    /// What the audit trail calls this state of the context. A hash of its JSON if absent
    #[arg(long, value_name = "TEXT", requires = "context")]
    context_version: Option<String>,
}

impl ContextArgs {
    pub(super) fn is_given(&self) -> bool {
        self.file.path().is_some()
    }

    /// The options as they were given, for a command that is suggested to the user.
    pub(super) fn options(&self) -> impl Iterator<Item = (&'static str, String)> {
        let file = self.file.path().map(|file| ("--context", file.to_string_lossy().into_owned()));
        file.into_iter().chain(self.context_version.clone().map(|version| ("--context-version", version)))
    }

    /// The context of `document`, and its version. It is an error if one is needed and not given.
    pub(super) fn read(
        &self,
        project: &Project,
        document: &'static AnyDocument,
    ) -> anyhow::Result<Option<(AnyContext, String)>> {
        Ok(self.file.read(project, document)?.map(|context| {
            (context.value, self.context_version.clone().unwrap_or_else(|| context_version(&context.json)))
        }))
    }
}
