//! Locks, `export`, `check`, and builds that fail on drift.

#[cfg(feature = "projects")]
mod builds;
mod commands;
mod fingerprints;
mod folder;
#[cfg(feature = "projects")]
mod revisions;
#[cfg(feature = "projects")]
mod scratch;
