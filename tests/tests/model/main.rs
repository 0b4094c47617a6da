//! Model calls over real HTTP on loopback, and the documents that go into them.
#![cfg(feature = "engine")]
#![allow(clippy::unwrap_used, clippy::panic, reason = "a test's set-up fails by panicking")]

mod calling;
mod commands;
mod endings;
mod faults;
mod file_limits;
mod inputs;
mod layouts;
mod ollama;
mod pdf;
mod pdf_writer;
#[cfg(feature = "data")]
mod real_pdfs;
#[cfg(feature = "data")]
mod recordings;
mod requests;
mod secrecy;
mod settings;
mod setup;
