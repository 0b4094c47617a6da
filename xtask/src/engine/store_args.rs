//! `--store`, and the one place that opens a store.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, ensure};
use extract_core::engine::Records;
use extract_core::engine::store::Sqlite;

const DEFAULT_STORE: &str = "records.db";

/// `--store`.
#[derive(clap::Args)]
pub(super) struct StoreArgs {
    /// A SQLite file of records, a postgres:// URL (feature `postgres`), or a Cosmos DB container's URL (feature `azure`)
    #[arg(long, value_name = "PATH", default_value = DEFAULT_STORE)]
    store: PathBuf,
}

/// What a command wants with a store. Only `Create` makes a missing one, so that a mistyped path is an error and does
/// not look like an empty store.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Create,
    Change,
    /// A store of an earlier release is not migrated, so that looking at it or backing it up locks nobody out.
    Read,
}

impl StoreArgs {
    /// Opens a store that exists.
    pub(super) async fn open(&self) -> anyhow::Result<Records> {
        open(&self.store, Purpose::Change).await
    }

    pub(super) async fn open_to_read(&self) -> anyhow::Result<Records> {
        open(&self.store, Purpose::Read).await
    }

    pub(super) async fn open_or_create(&self) -> anyhow::Result<Records> {
        open(&self.store, Purpose::Create).await
    }

    /// The option, for a command that is suggested to the user; none for the default store. It has no password.
    pub(super) fn option(&self) -> Option<(&'static str, String)> {
        (self.store != Path::new(DEFAULT_STORE)).then(|| ("--store", without_password(&self.store.to_string_lossy())))
    }
}

pub(crate) async fn open(location: &Path, purpose: Purpose) -> anyhow::Result<Records> {
    let text = location.to_string_lossy();
    if is_postgres(&text) {
        return postgres(&text, purpose).await;
    }
    #[cfg(feature = "azure")]
    if let Some(url) = location.to_str().filter(|location| location.contains("://")) {
        return super::azure::store(url).await;
    }
    // A URL may hold a key, so it is not repeated.
    ensure!(
        !text.contains("://"),
        "the URL of a Cosmos DB container needs the feature `azure` of extract-xtask; or give a postgres:// URL, or the \
         path of a SQLite file"
    );
    let shown = location.display();
    ensure!(
        purpose == Purpose::Create || location.exists(),
        "there is no store at {shown}; `run` makes one, and --store names another"
    );
    let store =
        if purpose == Purpose::Read { Sqlite::open_without_migrating(location) } else { Sqlite::open(location) };
    Ok(Records::new(store.with_context(|| format!("cannot open the store {shown}"))?))
}

/// It also takes a mistyped URL and libpq's `host=… password=…`, which must be refused and not become a file's name.
fn is_postgres(location: &str) -> bool {
    let scheme = location.split_once(':').map(|(scheme, _)| scheme.to_ascii_lowercase());
    matches!(scheme.as_deref(), Some("postgres" | "postgresql"))
        || location.split(' ').any(|setting| setting.starts_with("password="))
}

#[cfg(feature = "postgres")]
async fn postgres(url: &str, purpose: Purpose) -> anyhow::Result<Records> {
    use extract_postgres::Postgres;
    let store = match purpose {
        Purpose::Create => Postgres::connect(url).await.map(Some),
        Purpose::Change | Purpose::Read => Postgres::connect_existing(url).await,
    };
    let store = store.context("cannot open the store")?;
    store.map(Records::new).context("there is no store in this database; `run` makes one, and --store names another")
}

#[cfg(not(feature = "postgres"))]
async fn postgres(_: &str, _: Purpose) -> anyhow::Result<Records> {
    anyhow::bail!("a PostgreSQL store needs the feature `postgres` of extract-xtask; or give the path of a SQLite file")
}

fn without_password(location: &str) -> String {
    let Some((scheme, rest)) = location.split_once("://") else { return location.to_owned() };
    let (user, rest) = match rest.rsplit_once('@') {
        Some((credentials, rest)) => (format!("{}@", credentials.split(':').next().unwrap_or_default()), rest),
        None => (String::new(), rest),
    };
    let (place, options) = rest.split_once('?').unwrap_or((rest, ""));
    // An option's name may be percent-encoded too.
    let is_shown =
        |option: &&str| option.split_once('=').is_some_and(|(name, _)| name != "password" && !name.contains('%'));
    let options = Vec::from_iter(options.split('&').filter(is_shown)).join("&");
    format!("{scheme}://{user}{place}{}{options}", if options.is_empty() { "" } else { "?" })
}
