//! Mixed files, long lists, and the limits on what a run may spend.
#![cfg(feature = "engine")]

mod commands;
mod costs;
#[path = "../engine/desk.rs"]
#[expect(dead_code, reason = "these tests need a part of it")]
mod desk;
#[path = "../engine/documents.rs"]
mod documents;
mod ledger;
mod long;
mod post;
mod resort;
mod sorting;
