//! The arguments that the record commands share: which store, which record, who acts, and on what context.

use std::collections::hash_map::{Entry, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, bail, ensure};
use extract_core::__private::{AnyContext, AnyDocument};
use extract_core::engine::__private::{AnyEngine, context_version};
use extract_core::engine::store::{Query, Sqlite};
use extract_core::engine::{Record, Records};

use super::words::printable;
use crate::project::Project;

const DEFAULT_STORE: &str = "records.db";

/// `--store`.
#[derive(clap::Args)]
pub(crate) struct StoreArgs {
    /// The store of records: a SQLite file or, with the feature `azure`, the URL of a Cosmos DB container
    #[arg(long, value_name = "PATH", default_value = DEFAULT_STORE)]
    store: PathBuf,
}

/// What to do if there is no store yet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Missing {
    Create,
    /// A mistyped path must not look like a store without records.
    Refuse,
}

impl StoreArgs {
    /// The store as the user named it.
    pub(crate) fn location(&self) -> &Path {
        &self.store
    }

    /// Opens a store that exists.
    pub(crate) async fn open(&self) -> anyhow::Result<Records> {
        open(&self.store, Missing::Refuse).await
    }

    /// The store's location, unless it is the default.
    pub(crate) fn given(&self) -> Option<&Path> {
        Some(self.location()).filter(|location| *location != Path::new(DEFAULT_STORE))
    }

    /// ` --store PATH` for a command that is suggested to the user; nothing for the default store.
    pub(crate) fn as_argument(&self) -> String {
        let quoted =
            |location: &Path| Some(format!(" --store {}", shlex::try_quote(&location.to_string_lossy()).ok()?));
        self.given().and_then(quoted).unwrap_or_default()
    }
}

/// The one place that turns a location into a store.
pub(crate) async fn open(location: &Path, missing: Missing) -> anyhow::Result<Records> {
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

/// Where to look for a record by its id.
#[derive(clap::Args)]
pub(crate) struct Lookup {
    #[command(flatten)]
    pub(crate) store: StoreArgs,
    /// The record's type, where one document has records of several
    #[arg(long, value_name = "NAME")]
    document: Option<String>,
}

impl Lookup {
    /// The records of the one document that has this id, or else whose id begins so: one for each type.
    pub(crate) async fn find_all(&self, records: &Records, id: &str) -> anyhow::Result<Vec<Record>> {
        /// A slip of the finger must not pick a record, and a short id must not be taken for the start of another.
        const SHORTEST_PREFIX: usize = 6;
        ensure!(!id.is_empty(), "the id is empty");
        let mut listing = records.list(of_type(self.document.as_deref()).with_id_prefix(id));
        let (mut exact, mut begun, mut ambiguous) = (Vec::new(), Vec::<Record>::new(), false);
        while let Some(record) = listing.next().await? {
            if record.id() == id {
                exact.push(record);
            } else if begun.first().is_none_or(|first| first.id() == record.id()) {
                begun.push(record);
            } else {
                ambiguous = true;
            }
        }
        let shown = printable(id);
        if !exact.is_empty() {
            return Ok(exact);
        }
        let is_hash = |record: &Record| super::words::is_hash(record.id());
        ensure!(!ambiguous, "no record has the id {shown}, and several ids begin with it; give more of it");
        ensure!(begun.iter().any(is_hash), "no record has the id {shown}; `records` lists them");
        ensure!(id.len() >= SHORTEST_PREFIX, "give {SHORTEST_PREFIX} characters of the id at the least");
        Ok(begun)
    }

    /// The one record that `id` names.
    pub(crate) async fn find(&self, records: &Records, id: &str) -> anyhow::Result<Record> {
        match <[Record; 1]>::try_from(self.find_all(records, id).await?) {
            Ok([record]) => Ok(record),
            Err(several) => {
                let types: Vec<&str> = several.iter().map(Record::document).collect();
                bail!("the document has records of several types ({}); choose one with --document", types.join(", "))
            }
        }
    }
}

/// The records of the type that `--document` names, or all.
pub(crate) fn of_type(document: Option<&str>) -> Query {
    document.map_or_else(Query::new, |name| Query::new().with_document(name))
}

/// `--actor`.
#[derive(clap::Args)]
pub(crate) struct Actor {
    /// Who does this, for the audit trail. The system's user if absent
    #[arg(long, value_name = "NAME")]
    actor: Option<String>,
}

impl Actor {
    pub(crate) fn name(&self) -> anyhow::Result<String> {
        let from_environment = || ["USER", "USERNAME"].into_iter().find_map(|name| std::env::var(name).ok());
        let name = self.actor.clone().or_else(|| whoami::username().ok()).or_else(from_environment);
        name.context("the system's user has no name; give --actor")
    }
}

/// `--context` and its version.
#[derive(clap::Args)]
pub(crate) struct ContextArgs {
    /// The trusted state that the type's rules need, as JSON
    #[arg(long, value_name = "FILE")]
    context: Option<PathBuf>,
    /// What the audit trail calls this state of the context. A hash of its JSON if absent
    #[arg(long, value_name = "TEXT", requires = "context")]
    context_version: Option<String>,
}

impl ContextArgs {
    pub(crate) fn is_given(&self) -> bool {
        self.context.is_some()
    }

    /// The options as they were given, for a command that is suggested to the user.
    pub(crate) fn options(&self) -> impl Iterator<Item = (&'static str, String)> {
        let file = self.context.as_ref().map(|file| ("--context", file.to_string_lossy().into_owned()));
        file.into_iter().chain(self.context_version.clone().map(|version| ("--context-version", version)))
    }

    /// The context of `document`, and its version. It is an error if one is needed and not given.
    pub(crate) fn read(
        &self,
        project: &Project,
        document: &'static AnyDocument,
    ) -> anyhow::Result<Option<(AnyContext, String)>> {
        Ok(project.context(document, self.context.as_deref())?.map(|context| {
            (context.value, self.context_version.clone().unwrap_or_else(|| context_version(&context.json)))
        }))
    }
}

/// The engines of a store's types, each made when a record first needs it.
pub(crate) struct Engines<'a> {
    project: &'a Project,
    context: &'a ContextArgs,
    records: &'a Records,
    made: HashMap<String, AnyEngine>,
}

impl<'a> Engines<'a> {
    pub(crate) fn new(project: &'a Project, context: &'a ContextArgs, records: &'a Records) -> Engines<'a> {
        Engines { project, context, records, made: HashMap::new() }
    }

    /// The engine of `record`'s type.
    pub(crate) fn of(&mut self, record: &Record) -> anyhow::Result<&AnyEngine> {
        Ok(match self.made.entry(record.document().to_owned()) {
            Entry::Occupied(made) => made.into_mut(),
            Entry::Vacant(place) => {
                let mut engine = AnyEngine::new(self.project.document(record.document())?, self.records.clone());
                engine.context = self.context.read(self.project, engine.document)?;
                place.insert(engine)
            }
        })
    }
}
