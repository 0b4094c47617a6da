//! The engines of a store's types, each made when a record first needs it.

use std::collections::hash_map::{Entry, HashMap};

use extract_core::engine::{DynContext, DynEngine, Record, Records};

use super::context_args::ContextArgs;
use crate::project::Project;

/// The engine of the type `name`, with the project's checks and decoders, and the command's second reader.
pub(crate) fn engine(
    project: &Project,
    name: &str,
    records: Records,
    context: Option<DynContext>,
) -> anyhow::Result<DynEngine> {
    project.document(name)?;
    let engine = project.extensions.apply(DynEngine::new(name, records)?);
    let engine = project.extensions.learned().check(&engine)?.into_iter().fold(engine, DynEngine::with_check);
    Ok(context.into_iter().try_fold(engine, DynEngine::with_context)?)
}

pub(super) struct Engines<'a> {
    project: &'a Project,
    context: &'a ContextArgs,
    records: &'a Records,
    made: HashMap<String, DynEngine>,
}

impl<'a> Engines<'a> {
    pub(super) fn new(project: &'a Project, context: &'a ContextArgs, records: &'a Records) -> Engines<'a> {
        Engines { project, context, records, made: HashMap::new() }
    }

    pub(super) fn of(&mut self, record: &Record) -> anyhow::Result<&DynEngine> {
        let name = record.document();
        Ok(match self.made.entry(name.to_owned()) {
            Entry::Occupied(made) => made.into_mut(),
            Entry::Vacant(place) => {
                let context = self.context.read(self.project, name)?;
                place.insert(engine(self.project, name, self.records.clone(), context)?)
            }
        })
    }
}
