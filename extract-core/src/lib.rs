//! Declare a document type once: get the strict JSON Schema for a model call and the validators for its reply.

mod const_text;
#[cfg(feature = "engine")]
pub mod engine;
mod format;
pub mod ground;
mod json;
mod leaf;
mod lock;
mod number;
mod pattern;
mod report;
mod schema;
mod shape;

pub use ground::Source;
pub use report::{Finding, Rejection, Report, Severity, Skipped};
pub use schema::public::*;

/// What generated code and `extract-xtask` call. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::const_text::ConstText;
    pub use crate::format::Format;
    pub use crate::json::*;
    pub use crate::leaf::*;
    pub use crate::lock::__private as lock;
    pub use crate::number::Number;
    pub use crate::pattern::*;
    pub use crate::schema::__private as schema;
    pub use crate::shape::*;
}
