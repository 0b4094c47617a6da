//! Today's commands on the store and the sessions that release 0.1.0 recorded in `tests/release`.
#![cfg(all(feature = "release", unix))]

mod output;
mod session;

use std::collections::BTreeSet;

use serde_json::Value;

use session::{recorded, replay};

#[test]
fn the_releases_store_reads_as_it_did() {
    replay("reading");
}

#[test]
fn the_releases_store_takes_every_act_and_keeps_its_history() {
    replay("acts");
}

#[test]
fn the_commands_that_made_the_store_end_as_they_did() {
    replay("making");
}

#[test]
fn the_commands_without_a_store_keep_their_statuses_and_keys() {
    replay("commands");
}

#[test]
fn every_flag_of_the_release_is_taken() {
    replay("flags");
}

#[test]
fn the_releases_store_has_every_status_and_action() {
    let session = recorded("sessions/reading.txt");
    let lines = session.lines().filter_map(|line| serde_json::from_str::<Value>(line.strip_prefix("> ")?).ok());
    let shown: Vec<Value> = lines.filter(|line| line["trail"].is_array()).collect();
    let statuses: BTreeSet<_> = shown.iter().map(|line| line["status"].as_str().unwrap()).collect();
    let entries = shown.iter().flat_map(|line| line["trail"].as_array().unwrap());
    let actions: BTreeSet<_> = entries.map(|entry| entry["action"].as_str().unwrap()).collect();
    assert_eq!((statuses.len(), actions.len()), (4, 9), "{statuses:?} {actions:?}");
}
