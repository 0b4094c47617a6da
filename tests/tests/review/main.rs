//! The `review` command, and its page in a real browser.
#![cfg(feature = "engine")]

mod browser;
mod chromium;
mod command;
#[path = "../engine/desk.rs"]
#[expect(dead_code, reason = "the engine's tests use the rest")]
mod desk;
#[path = "../engine/documents.rs"]
mod documents;
mod stock;
