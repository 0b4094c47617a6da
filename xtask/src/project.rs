//! The document types and context types of the project.

// Lands with the derive: `documents() -> Result<Vec<&'static AnyDocument>>`, `document(name) -> Result<&'static AnyDocument>`,
// `context(document, Option<&Path>) -> Result<Option<Context { value: AnyContext, json: Json }>>`.
#[derive(Debug, Default)]
pub(crate) struct Project;

impl Project {
    pub(crate) fn add_context<T>(&mut self) {}
}
