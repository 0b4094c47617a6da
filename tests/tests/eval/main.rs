//! `eval`, run as a user runs it.

mod folder;
mod input;
#[cfg(feature = "engine")]
mod live;
mod scoring;
