//! The syntax that the derive of `extract-core` and its commands must read in the same way.
//!
//! This crate is internal: any release may change it. Depend on `extract-core` instead.

pub mod case;
pub mod lock;
pub mod pattern;
