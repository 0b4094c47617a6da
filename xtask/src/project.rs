//! The document types and context types of the project.

use std::any::TypeId;
use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context as _, bail};
use extract_core::__private::{AnyContext, AnyDocument, documents};
#[cfg(feature = "engine")]
use extract_core::engine::DynContext;

/// What the project's xtask binary has linked in and named.
#[derive(Debug, Default)]
pub(crate) struct Project {
    contexts: HashMap<TypeId, ContextReader>,
    #[cfg(feature = "engine")]
    pub(crate) extensions: crate::extensions::Extensions,
}

/// Reads one type of context from JSON.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ContextReader {
    pub(crate) for_gates: fn(&[u8]) -> serde_json::Result<AnyContext>,
    /// It is also given the context's version.
    #[cfg(feature = "engine")]
    pub(crate) for_engine: fn(&[u8], String) -> serde_json::Result<DynContext>,
}

impl Project {
    pub(crate) fn add_context<T: serde::de::DeserializeOwned + Send + Sync + 'static>(&mut self) {
        let reader = ContextReader {
            for_gates: |json| Ok(AnyContext::new(Arc::new(serde_json::from_slice::<T>(json)?))),
            #[cfg(feature = "engine")]
            for_engine: |json, version| Ok(DynContext::new(serde_json::from_slice::<T>(json)?, version)),
        };
        self.contexts.insert(TypeId::of::<T>(), reader);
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

    /// How to read the context type with this id, if the binary has named it.
    pub(crate) fn context_reader(&self, id: TypeId) -> Option<ContextReader> {
        self.contexts.get(&id).copied()
    }
}
