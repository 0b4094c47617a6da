//! The engine as a library and as commands, and its store.
#![cfg(feature = "engine")]

mod batch;
mod commands;
mod desk;
mod documents;
mod extraction;
mod format1;
mod manual;
mod privacy;
mod review;
mod run;
mod store;
mod workers;
