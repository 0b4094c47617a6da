//! The document types and context types of the project.

use std::any::TypeId;
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context as _, bail};
use extract_core::__private::{AnyContext, AnyDocument, Json, documents, without_bom};

/// What the project's xtask binary has linked in and named.
#[derive(Debug, Default)]
pub(crate) struct Project {
    contexts: HashMap<TypeId, ReadContext>,
}

type ReadContext = fn(&[u8]) -> serde_json::Result<AnyContext>;

/// The trusted state that `--context` names.
pub(crate) struct Context {
    pub(crate) value: AnyContext,
    /// The file's content.
    #[cfg_attr(not(feature = "engine"), allow(dead_code, reason = "only the audit trail reads it"))]
    pub(crate) json: Json,
}

impl Project {
    pub(crate) fn add_context<T: serde::de::DeserializeOwned + Send + Sync + 'static>(&mut self) {
        self.contexts
            .insert(TypeId::of::<T>(), |json| Ok(AnyContext::new(Arc::new(serde_json::from_slice::<T>(json)?))));
    }

    /// Every document type, by name.
    pub(crate) fn documents(&self) -> anyhow::Result<Vec<&'static AnyDocument>> {
        let documents = documents();
        if documents.is_empty() {
            bail!(
                "no document type is linked into this binary. Put `#[extract(document = \"name\")]` on a root struct, and \
                 name its crate in the xtask's source with `use my_doctypes as _;`, or the linker leaves it out"
            );
        }
        // Names are file names too, and some file systems are blind to case.
        let mut seen = HashMap::new();
        for document in &documents {
            if let Some(other) = seen.insert(document.root.name.to_ascii_lowercase(), document.root) {
                let (first, second, name) = (other.rust_path, document.root.rust_path, document.root.name);
                bail!("`{first}` and `{second}` are both the document `{name}`; give one of them another name");
            }
        }
        Ok(documents)
    }

    /// The document type with this name.
    pub(crate) fn document(&self, name: &str) -> anyhow::Result<&'static AnyDocument> {
        let documents = self.documents()?;
        documents.iter().copied().find(|document| document.root.name == name).with_context(|| {
            let names: Vec<&str> = documents.iter().map(|document| document.root.name).collect();
            format!("there is no document type `{name}`; the types are: {}", names.join(", "))
        })
    }

    /// The context that `document` needs, from `path`; `None` if it needs none.
    pub(crate) fn context(&self, document: &AnyDocument, path: Option<&Path>) -> anyhow::Result<Option<Context>> {
        let Some((id, rust_type)) = document.context_type() else { return Ok(None) };
        let name = document.root.name;
        let Some(read) = self.contexts.get(&id) else {
            bail!("the rules of `{name}` need a `{rust_type}`; add `.context::<{rust_type}>()` to `Xtask::new()`");
        };
        let path = path.with_context(|| {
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
