//! The engines of a store's types, each made when a record first needs it.

use std::collections::hash_map::{Entry, HashMap};

use extract_core::engine::__private::AnyEngine;
use extract_core::engine::{Record, Records};

use super::context_args::ContextArgs;
use crate::project::Project;

pub(super) struct Engines<'a> {
    project: &'a Project,
    context: &'a ContextArgs,
    records: &'a Records,
    made: HashMap<String, AnyEngine>,
}

impl<'a> Engines<'a> {
    pub(super) fn new(project: &'a Project, context: &'a ContextArgs, records: &'a Records) -> Engines<'a> {
        Engines { project, context, records, made: HashMap::new() }
    }

    pub(super) fn of(&mut self, record: &Record) -> anyhow::Result<&AnyEngine> {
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
