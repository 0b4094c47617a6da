//! The engine of a type that is chosen by name at run time: what it is made of, and how it is set up. The layers above
//! add its methods, and [`Engine`](super::Engine) stands on it.

use std::any::type_name;
use std::fmt;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use super::check::Check;
use super::error::Error;
use super::hex;
use super::judging::Judge;
use super::key::{Key, Status};
use super::model::Model;
use super::record::Record;
use super::records::Records;
use super::source::{Decoder, Decoders};
use crate::any::{AnyContext, AnyDocument, Options, documents};
use crate::json::Json;
use crate::rules::Grounding;
use crate::schema::__private::{DIALECTS, schema};
use crate::shape::Root;
use crate::{Dialect, Report, Schema, SchemaError};

/// How long a claim lasts unless the caller says otherwise. A live worker renews it.
const LEASE: Duration = Duration::from_secs(15);

/// An [`Engine`](super::Engine) for a type that is chosen by name at run time, as a command line or a service does.
///
/// It has the same acts, with the same terms. Values go in and out as JSON text.
///
/// ```
/// use extract_core::engine::{DynEngine, model::Scripted, source::Input, store::Sqlite};
/// use extract_core::prelude::*;
///
/// #[derive(Extract)]
/// #[extract(document = "toll")]
/// struct Toll {
///     total: Decimal,
/// }
///
/// # tokio::runtime::Builder::new_current_thread().enable_time().build()?.block_on(async {
/// let engine = DynEngine::new("toll", Sqlite::in_memory()?)?.with_model(Scripted::new().reply(r#"{"total": 9.50}"#));
/// let record = engine.extract("toll-1", Input::text("Total 9.50"), "importer").await?;
/// assert!(serde_json::to_string(&record)?.contains(r#""status":"extracted","value":{"total":9.50}"#));
/// # Ok::<(), Box<dyn std::error::Error>>(()) })?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct DynEngine {
    pub(crate) judge: Judge,
    pub(crate) records: Records,
    pub(crate) model: Option<Arc<dyn Model>>,
    /// The stronger model.
    pub(crate) escalation: Option<Arc<dyn Model>>,
    pub(crate) max_attempts: Option<u32>,
    /// How many pages a part of a `long` list has, if the engine is not to find that out.
    pub(crate) part_pages: Option<NonZeroUsize>,
    /// The types among which it sorts files. Only an inbox's own engine has any.
    pub(crate) sorts_into: Vec<&'static Root>,
    pub(crate) checks: Vec<Arc<dyn Check>>,
    pub(crate) decoders: Decoders,
    pub(crate) narrows: bool,
    pub(crate) reasks: u8,
    pub(crate) lease: Duration,
    /// The share of clean records that is drawn for an audit.
    pub(crate) audit_share: f64,
}

/// The trusted state of a type's rules, for a [`DynEngine`]. Clones share it.
#[derive(Clone, Debug)]
pub struct DynContext {
    state: AnyContext,
    rust_type: (std::any::TypeId, &'static str),
    version: String,
}

impl DynContext {
    /// The state `context`. Records and audit entries keep its `version`, which is any text that names it.
    pub fn new<C: Send + Sync + 'static>(context: C, version: impl Into<String>) -> DynContext {
        let rust_type = (std::any::TypeId::of::<C>(), type_name::<C>());
        DynContext { state: AnyContext::new(Arc::new(context)), rust_type, version: version.into() }
    }

    /// A version for a context that has none of its own: a hash of the JSON that it was read from, however that is spaced.
    pub fn version_of(json: &[u8]) -> String {
        let hash = Json::parse(json).map_or_else(|_| hex::sha256(json), |json| hex::sha256(json.to_string()));
        hash.chars().take(16).collect()
    }
}

impl DynEngine {
    /// The most times that a reply is asked for again.
    pub const MAX_REASKS: u8 = 3;

    /// An engine for the type whose `document` is `name`, on a [`Store`](super::store::Store) or on its [`Records`].
    ///
    /// # Errors
    ///
    /// If the program has no such type or several, or the type needs a capability that the store lacks.
    pub fn new(name: &str, store: impl Into<Records>) -> Result<DynEngine, Error> {
        let engine = match Vec::from_iter(documents().into_iter().filter(|document| document.root.name == name))[..] {
            [document] => DynEngine::of(document, store.into()),
            [] => {
                let (name, names) = (name.escape_debug(), DynEngine::documents().join(", "));
                return Err(Error::usage_error(format!("there is no document type `{name}`; the types are: {names}")));
            }
            _ => return Err(Error::set_up(format!("several types are the document `{name}`; give each its own name"))),
        };
        engine.require_capabilities().map(|()| engine)
    }

    /// The names of the document types that are linked into this program, sorted.
    pub fn documents() -> Vec<&'static str> {
        let mut names: Vec<_> = documents().iter().map(|document| document.root.name).collect();
        names.dedup();
        names
    }

    pub(crate) fn of(document: &'static AnyDocument, records: Records) -> DynEngine {
        DynEngine {
            judge: Judge::new(document),
            records,
            model: None,
            escalation: None,
            max_attempts: None,
            part_pages: None,
            sorts_into: Vec::new(),
            checks: Vec::new(),
            decoders: Decoders::default(),
            narrows: false,
            reasks: 0,
            lease: LEASE,
            audit_share: 0.0,
        }
    }

    /// Extracts with `model`. Review needs none.
    #[must_use]
    pub fn with_model(self, model: impl Model + 'static) -> DynEngine {
        DynEngine { model: Some(Arc::new(model)), ..self }
    }

    /// Runs the rules on `context`. When the context changes, call this on a clone.
    ///
    /// # Errors
    ///
    /// If the type declares no context, or one of another Rust type.
    pub fn with_context(mut self, context: DynContext) -> Result<DynEngine, Error> {
        let (needed, (id, given)) = (self.judge.document.context_type(), context.rust_type);
        if needed.is_none_or(|(needed, _)| needed != id) {
            let needed = needed.map_or_else(|| String::from("no context"), |(_, name)| format!("a `{name}`"));
            return Err(Error::set_up(format!("the rules of `{}` need {needed}, not a `{given}`", self.document())));
        }
        self.judge.context = Some((context.state, context.version));
        Ok(self)
    }

    /// Runs `check` on each record whenever the gates run. It replaces an earlier check of the same name.
    #[must_use]
    pub fn with_check(mut self, check: impl Check + 'static) -> DynEngine {
        self.checks.retain(|earlier| earlier.name() != check.name());
        self.checks.push(Arc::new(check));
        self
    }

    /// Lets `decoder` read the files of a [`batch`](Self::batch), if no decoder that was given before does.
    #[must_use]
    pub fn with_decoder(mut self, decoder: impl Decoder + 'static) -> DynEngine {
        self.decoders.push(decoder);
        self
    }

    /// See [`Engine::with_narrowing`](super::Engine::with_narrowing).
    #[must_use]
    pub fn with_narrowing(self) -> DynEngine {
        DynEngine { narrows: true, ..self }
    }

    /// See [`Engine::with_reasks`](super::Engine::with_reasks).
    #[must_use]
    pub fn with_reasks(self, times: u8) -> DynEngine {
        DynEngine { reasks: times.min(DynEngine::MAX_REASKS), ..self }
    }

    /// See [`Engine::with_lease`](super::Engine::with_lease).
    #[must_use]
    pub fn with_lease(self, duration: Duration) -> DynEngine {
        DynEngine { lease: duration, ..self }
    }

    /// See [`Engine::with_audit`](super::Engine::with_audit).
    #[must_use]
    pub fn with_audit(self, share: f64) -> DynEngine {
        DynEngine { audit_share: share, ..self }
    }

    /// The name of its type.
    pub fn document(&self) -> &'static str {
        self.judge.root().name
    }

    /// The version of its type.
    pub fn version(&self) -> u32 {
        self.judge.root().version
    }

    /// Its type's JSON Schema.
    ///
    /// # Errors
    ///
    /// If the type is beyond the limits of the dialect's provider.
    pub fn schema(&self, dialect: Dialect) -> Result<Schema, SchemaError> {
        schema(self.judge.root(), dialect)
    }

    /// The dialects in which its type has a [`schema`](Self::schema), the full one first.
    pub fn dialects(&self) -> Vec<Dialect> {
        DIALECTS.iter().copied().filter(|dialect| self.schema(*dialect).is_ok()).collect()
    }

    /// Runs the three gates on `json`, and stores nothing. It gives their report and, if `json` has the type's shape, the
    /// value as wire text.
    ///
    /// There is no source, so `grounded` is skipped, and no record, so no [`Check`] runs.
    pub fn validate(&self, json: &[u8]) -> (Report, Option<String>) {
        let context = self.judge.context.as_ref().map(|(context, _)| context);
        let options = Options { context, grounding: Grounding::Skipped, ..Options::default() };
        let outcome = self.judge.document.run(json, &options);
        (outcome.report, outcome.value)
    }

    /// Whether it has a model to extract with.
    pub fn has_model(&self) -> bool {
        self.model.is_some()
    }

    /// Whether its type's rules need a context, and it has been given none.
    pub fn lacks_context(&self) -> bool {
        self.judge.require_context().is_err()
    }

    /// The store's records, for lists, trails, sources and copies.
    pub fn records(&self) -> &Records {
        &self.records
    }

    /// The key of this type's record for a document.
    pub fn key(&self, id: &str) -> Key {
        Key::new(self.document(), id)
    }

    /// A document's record, or its tombstone. Failed attempts alone make no record.
    pub async fn record(&self, id: &str) -> Result<Option<Record>, Error> {
        Ok(self.records.get(&self.key(id)).await?.filter(|record| record.status() != Status::Failed))
    }

    pub(crate) fn require_capabilities(&self) -> Result<(), Error> {
        if self.judge.root().key.is_empty() || self.records.store.key_index().is_some() {
            return Ok(());
        }
        Err(Error::set_up(format!(
            "`{}` declares a `key`, and this store cannot find duplicates; implement `KeyIndex` and `Store::key_index`",
            self.document()
        )))
    }
}

impl Records {
    /// Grants or renews the turn to deliver the store's events, for `duration`, unless another holder has it.
    ///
    /// Processes that deliver only in their turn send no event side by side, and none after the one that replaced it.
    pub async fn claim_delivery(&self, holder: &str, duration: Duration) -> Result<bool, Error> {
        Ok(self.store.claim(&delivery_key(), holder, duration).await?)
    }

    /// Ends the turn to deliver, if it is `holder`'s.
    pub async fn release_delivery(&self, holder: &str) -> Result<(), Error> {
        Ok(self.store.release(&delivery_key(), holder).await?)
    }
}

/// The turn to deliver is a lease on a key that no record has, as no type's name holds a space.
fn delivery_key() -> Key {
    Key::new("the outbox", "delivery")
}

impl fmt::Debug for DynEngine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("DynEngine");
        fields.field("document", &self.document());
        fields.field("model", &self.model.as_deref().map(Model::name)).finish_non_exhaustive()
    }
}
