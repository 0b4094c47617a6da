//! Types that have changed: opening their older data, and what the commands say about the change.

mod commands;
#[allow(dead_code, reason = "other tests use the rest of it")]
#[path = "../drift/folder.rs"]
mod folder;
mod project;
mod renames;
mod steps;
#[cfg(feature = "projects")]
mod witnesses;

use extract_core::Document;

/// The wire form of data that was written under `version`.
#[track_caller]
fn opened<T: Document>(json: &str, version: u32) -> String {
    T::open(json, version).unwrap_or_else(|rejection| panic!("{json}: {rejection}")).to_json()
}

/// The code and the path of each finding that keeps such data from opening.
#[track_caller]
fn refused<T: Document>(json: &str, version: u32) -> Vec<String> {
    let Err(rejection) = T::open(json, version) else { panic!("{json} opens") };
    rejection.report().findings().iter().map(|finding| format!("{} {}", finding.code(), finding.path())).collect()
}
