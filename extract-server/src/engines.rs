//! The engines of the types that are served, each with its context of the moment.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use extract_core::engine::{self, DynContext, DynEngine};

use crate::error::Error;

type CurrentContext = Arc<dyn Fn() -> DynContext + Send + Sync>;

#[derive(Clone, Default)]
pub(crate) struct Engines(BTreeMap<&'static str, (DynEngine, Option<CurrentContext>)>);

impl Engines {
    pub(crate) fn add(&mut self, engine: DynEngine) -> Result<(), Error> {
        let name = engine.document();
        match self.0.insert(name, (engine, None)) {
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

    /// Whether the type is served, and its engine has a model and the context that it needs.
    pub(crate) fn can_extract(&self, document: &str) -> bool {
        self.0.get(document).is_some_and(|(engine, _)| engine.has_model() && !engine.lacks_context())
    }

    /// Every engine, by its type's name. Its context may be out of date.
    pub(crate) fn all(&self) -> impl Iterator<Item = &DynEngine> {
        self.0.values().map(|(engine, _)| engine)
    }
}
