//! `--context`: reads the trusted state that a type's rules need.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, bail};
use extract_core::__private::{AnyContext, AnyDocument, Json, without_bom};

use crate::project::Project;

#[derive(clap::Args)]
pub(crate) struct ContextFile {
    /// The trusted state that the type's rules need, as JSON
    #[arg(long, value_name = "FILE")]
    context: Option<PathBuf>,
}

/// The trusted state that `--context` names.
pub(crate) struct Context {
    pub(crate) value: AnyContext,
    /// The file's content.
    #[cfg_attr(not(feature = "engine"), allow(dead_code, reason = "only the audit trail reads it"))]
    pub(crate) json: Json,
}

impl ContextFile {
    pub(crate) fn path(&self) -> Option<&Path> {
        self.context.as_deref()
    }

    /// The context that `document` needs; `None` if it needs none.
    pub(crate) fn read(&self, project: &Project, document: &AnyDocument) -> anyhow::Result<Option<Context>> {
        let Some((id, rust_type)) = document.context_type() else { return Ok(None) };
        let name = document.root.name;
        let Some(read) = project.context_reader(id) else {
            bail!("the rules of `{name}` need a `{rust_type}`; add `.context::<{rust_type}>()` to `Xtask::new()`");
        };
        let path = self.path().with_context(|| {
            format!("the rules of `{name}` need a `{rust_type}`; give it as JSON with `--context FILE`")
        })?;
        let load = || -> anyhow::Result<Context> {
            let bytes = std::fs::read(path)?;
            let json = Json::parse(&bytes).context("it is not JSON in UTF-8")?;
            let value = read(without_bom(&bytes)).or_else(|error| {
                // serde quotes the value that it did not expect; only a field's name is safe to pass on.
                let text = error.to_string();
                if text.starts_with("missing field") {
                    bail!("it is no `{rust_type}`: {text}");
                }
                bail!(
                    "it is no `{rust_type}`: the value at line {}, column {} does not fit",
                    error.line(),
                    error.column()
                )
            })?;
            Ok(Context { value, json })
        };
        load().map(Some).with_context(|| format!("cannot read the context {}", path.display()))
    }
}
