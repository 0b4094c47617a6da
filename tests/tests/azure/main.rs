//! Cosmos DB, AI Search and Entra ID, against servers on loopback. Every test's name has `azure` in it.
#![cfg(feature = "azure")]
#![expect(clippy::unwrap_used, reason = "a test cannot go on without its servers and files")]

mod account;
mod commands;
mod cost;
mod desk;
mod faults;
mod index;
mod search;
mod sign_in;
mod store;
mod workers;
