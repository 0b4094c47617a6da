//! A document in, a checked record with its audit trail out.

#[cfg(feature = "azure")]
pub mod azure;
pub mod model;
pub mod source;
