//! The engine as a library and as commands, and its store.
#![cfg(feature = "engine")]

mod store;
