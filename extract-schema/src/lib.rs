//! Work on JSON Schemas: comparing two, importing one as document types, and writing plain serde types for one.
//!
//! It takes values and gives values. Arguments, files and printing belong to `extract-xtask`. This crate is internal:
//! any release may change it.
//!
//! Its functions recurse over a schema. For the deepest schemas within the limits, a build without optimization needs
//! a larger stack than a thread has by default.

pub mod bindings;
pub mod diff;
pub mod import;
mod rust_source;
pub mod schema_file;
pub mod text;
