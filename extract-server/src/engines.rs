//! The engines of the types that are served, each with its context of the moment.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use extract_core::engine::{self, DynContext, DynEngine, Inbox};

use crate::error::Error;

type CurrentContext = Arc<dyn Fn() -> DynContext + Send + Sync>;

/// What stands for the type of a record that has none: a file's own record, and pages that are of no type.
pub(crate) const UNTYPED: [&str; 2] = [Inbox::DOCUMENT, Inbox::OTHER];
/// A service runs unattended, so it must not go on paying for one document for ever.
const MAX_ATTEMPTS: u32 = 5;

#[derive(Clone, Default)]
pub(crate) struct Engines(BTreeMap<&'static str, (DynEngine, Option<CurrentContext>)>);

impl Engines {
    pub(crate) fn add(&mut self, engine: DynEngine) -> Result<(), Error> {
        let (name, attempts) = (engine.document(), engine.max_attempts().unwrap_or(MAX_ATTEMPTS));
        match self.0.insert(name, (engine.with_max_attempts(attempts), None)) {
            None => Ok(()),
            Some(_) => Err(Error::new(format!("two engines are for the type `{name}`; give the service one"))),
        }
    }

    pub(crate) fn set_context(&mut self, document: &str, current: CurrentContext) -> Result<(), Error> {
        let Some((engine, context)) = self.0.get_mut(document) else {
            return Err(Error::new(format!("the service has no engine for the type `{}`", document.escape_debug())));
        };
        *engine = engine.clone().with_context(current())?;
        *context = Some(current);
        Ok(())
    }

    /// The engine of a type, if that is served.
    pub(crate) fn get(&self, document: &str) -> Result<Option<Cow<'_, DynEngine>>, engine::Error> {
        Ok(match self.0.get(document) {
            None => None,
            Some((engine, None)) => Some(Cow::Borrowed(engine)),
            Some((engine, Some(current))) => Some(Cow::Owned(engine.clone().with_context(current())?)),
        })
    }

    /// The inbox of all types. It sorts with the model of the first that has one.
    pub(crate) fn inbox(&self) -> Result<Inbox, engine::Error> {
        let typed = self.0.keys().filter(|name| !UNTYPED.contains(name));
        let engines = typed.filter_map(|name| self.get(name).transpose()).map(|engine| engine.map(Cow::into_owned));
        let mut engines: Vec<DynEngine> = engines.collect::<Result<_, _>>()?;
        engines.sort_by_key(|engine| !engine.has_model());
        Inbox::new(engines)
    }

    /// Whether a record's key can name this type.
    pub(crate) fn knows(&self, document: &str) -> bool {
        self.0.contains_key(document) || UNTYPED.contains(&document)
    }

    /// Whether the type is served, and its engine has a model and the context that it needs.
    pub(crate) fn can_extract(&self, document: &str) -> bool {
        if document == Inbox::DOCUMENT {
            return self.all().any(DynEngine::has_model);
        }
        self.0.get(document).is_some_and(|(engine, _)| engine.has_model() && !engine.lacks_context())
    }

    /// Every engine, by its type's name. Its context may be out of date.
    pub(crate) fn all(&self) -> impl Iterator<Item = &DynEngine> {
        self.0.values().map(|(engine, _)| engine)
    }
}
