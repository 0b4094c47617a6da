//! Cosmos DB, AI Search and Entra ID, against servers on loopback. Every test's name has `azure` in it.
#![cfg(feature = "azure")]
#![expect(clippy::unwrap_used, reason = "a test cannot go on without its servers and files")]

mod account;
mod commands;
mod cost;
mod desk;
#[path = "../engine/documents.rs"]
#[expect(dead_code, reason = "these tests need one of the types")]
mod documents;
mod faults;
mod index;
mod outbox;
#[path = "../outbox/scenarios.rs"]
mod scenarios;
mod search;
mod sign_in;
mod store;
mod workers;
