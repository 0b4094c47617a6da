//! `--store`, and the one place that opens a store.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, ensure};
use extract_core::engine::Records;
use extract_core::engine::store::Sqlite;

const DEFAULT_STORE: &str = "records.db";

/// `--store`.
#[derive(clap::Args)]
pub(super) struct StoreArgs {
    /// A SQLite file of records or, with the feature `azure`, a Cosmos DB container's URL
    #[arg(long, value_name = "PATH", default_value = DEFAULT_STORE)]
    store: PathBuf,
}

/// What to do if there is no store yet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Missing {
    Create,
    /// A mistyped path must not look like a store without records.
    Refuse,
}

impl StoreArgs {
    /// Opens a store that exists.
    pub(super) async fn open(&self) -> anyhow::Result<Records> {
        open(&self.store, Missing::Refuse).await
    }

    pub(super) async fn open_or_create(&self) -> anyhow::Result<Records> {
        open(&self.store, Missing::Create).await
    }

    /// The option, for a command that is suggested to the user; none for the default store.
    pub(super) fn option(&self) -> Option<(&'static str, String)> {
        (self.store != Path::new(DEFAULT_STORE)).then(|| ("--store", self.store.to_string_lossy().into_owned()))
    }
}

pub(super) async fn open(location: &Path, missing: Missing) -> anyhow::Result<Records> {
    #[cfg(feature = "azure")]
    if let Some(url) = location.to_str().filter(|location| location.contains("://")) {
        return super::azure::store(url).await;
    }
    // A URL may hold a key, so it is not repeated.
    ensure!(
        !location.to_string_lossy().contains("://"),
        "a store's URL needs the feature `azure` of extract-xtask; or give the path of a SQLite file"
    );
    let shown = location.display();
    ensure!(
        missing == Missing::Create || location.exists(),
        "there is no store at {shown}; `run` makes one, and --store names another"
    );
    Ok(Records::new(Sqlite::open(location).with_context(|| format!("cannot open the store {shown}"))?))
}
