//! The `review` command. The tests in a browser are in `tests/browser`.
#![cfg(feature = "engine")]

mod command;
#[path = "../engine/desk.rs"]
#[expect(dead_code, reason = "the engine's tests use the rest")]
mod desk;
#[path = "../engine/documents.rs"]
#[expect(dead_code, reason = "these tests need some of the types")]
mod documents;
mod stock;
