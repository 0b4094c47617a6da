//! Schemas, as functions of a shape.

use crate::shape::Root;

/// What the crate's root exports.
pub(crate) mod public {
    pub use super::{Dialect, Schema, SchemaError};
}

#[doc(hidden)]
pub mod __private {
    pub use super::{instructions, schema};
}

/// Whose rules a schema follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Dialect {
    Full,
    OpenAi,
    Anthropic,
    Gemini,
    LlamaCpp,
    Basic,
}

impl Dialect {
    /// Its name in commands and file names.
    pub const fn name(self) -> &'static str {
        ["full", "openai", "anthropic", "gemini", "llama_cpp", "basic"][self as usize]
    }
}

/// A JSON Schema.
#[derive(Clone, Debug)]
pub struct Schema(String);

impl Schema {
    /// The schema as compact JSON.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// A type is past a provider's limits.
#[derive(Clone, Debug)]
pub struct SchemaError;

impl std::fmt::Display for SchemaError {
    fn fmt(&self, _: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        todo!()
    }
}

impl std::error::Error for SchemaError {}

/// The schema of a document.
pub fn schema(_root: &'static Root, _dialect: Dialect) -> Result<Schema, SchemaError> {
    todo!()
}

/// The declared schema, with each `grounded` date narrowed to these dates.
pub fn narrowed(_root: &'static Root, _dialect: Dialect, _dates: &[jiff::civil::Date]) -> Result<Schema, SchemaError> {
    todo!()
}

/// The prompt, and a guide to the fields.
pub fn instructions(_root: &'static Root) -> String {
    todo!()
}
