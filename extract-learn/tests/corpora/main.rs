//! The reader on real documents with public labels. `--nocapture` shows the figures of docs/learn.md.

#![allow(clippy::unwrap_used)]

#[cfg(feature = "engine")]
mod invoices;
mod receipts;

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

fn data(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/data").join(path)
}

fn lines<T: DeserializeOwned>(path: &str) -> Vec<T> {
    std::fs::read_to_string(data(path)).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
