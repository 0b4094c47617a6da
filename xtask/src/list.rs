//! `list`: the project's document types.

use std::io::Write as _;

use extract_core::__private::Json;

use crate::project::Project;
use crate::verdict::Verdict;

/// Show the document types
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Print a line of JSON for each type
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(crate) fn run(self, project: &Project) -> anyhow::Result<Verdict> {
        let (documents, mut out) = (project.documents()?, std::io::stdout().lock());
        let width = documents.iter().map(|document| document.root.name.len()).max().unwrap_or_default();
        for document in documents {
            let (root, context) = (document.root, document.context_type().map(|(_, name)| name));
            let providers: Vec<&str> = root.providers.iter().map(|dialect| dialect.name()).collect();
            if self.json {
                let line = Json::object([
                    ("document", root.name.into()),
                    ("version", Json::Number(root.version.to_string())),
                    ("providers", Json::Array(providers.into_iter().map(Json::from).collect())),
                    ("locked", Json::Bool(root.locked)),
                    ("context", context.map_or(Json::Null, Json::from)),
                ]);
                writeln!(out, "{line}")?;
            } else {
                let mut notes: Vec<String> =
                    providers.into_iter().chain(root.locked.then_some("locked")).map(str::to_owned).collect();
                notes.extend(context.map(|name| format!("context {name}")));
                let notes = if notes.is_empty() { String::new() } else { format!("  ({})", notes.join(", ")) };
                writeln!(out, "{:width$}  v{}  {}{notes}", root.name, root.version, root.rust_path)?;
            }
        }
        Ok(Verdict::Passed)
    }
}
