//! Today's commands on the stores and the sessions that the releases recorded in `tests/release` and `tests/release2`.
#![cfg(all(feature = "release", unix))]

mod output;
mod session;

use std::collections::BTreeSet;

use serde_json::Value;

use session::{FIRST, SECOND, recorded, replay};

#[test]
fn the_releases_store_reads_as_it_did() {
    replay(&FIRST, "reading");
    replay(&SECOND, "reading");
}

#[test]
fn the_releases_store_takes_every_act_and_keeps_its_history() {
    replay(&FIRST, "acts");
    replay(&SECOND, "acts");
}

#[test]
fn the_commands_that_made_the_store_end_as_they_did() {
    replay(&FIRST, "making");
    replay(&SECOND, "making");
}

#[test]
fn the_commands_without_a_store_keep_their_statuses_and_keys() {
    replay(&FIRST, "commands");
    replay(&SECOND, "commands");
}

#[test]
fn every_flag_of_the_release_is_taken() {
    replay(&FIRST, "flags");
    replay(&SECOND, "flags");
}

#[test]
fn the_routes_keep_their_statuses_and_keys() {
    replay(&SECOND, "routes");
}

#[test]
fn the_releases_stores_have_their_statuses_and_actions() {
    for (release, expected) in [(FIRST, (4, 9)), (SECOND, (8, 18))] {
        let session = recorded(&release, "sessions/reading.txt");
        let lines = session.lines().filter_map(|line| serde_json::from_str::<Value>(line.strip_prefix("> ")?).ok());
        let shown: Vec<Value> = lines.filter(|line| line["trail"].is_array()).collect();
        let statuses: BTreeSet<_> = shown.iter().map(|line| line["status"].as_str().unwrap()).collect();
        let entries = shown.iter().flat_map(|line| line["trail"].as_array().unwrap());
        let actions: BTreeSet<_> = entries.map(|entry| entry["action"].as_str().unwrap()).collect();
        assert_eq!((statuses.len(), actions.len()), expected, "{statuses:?} {actions:?}");
    }
}
