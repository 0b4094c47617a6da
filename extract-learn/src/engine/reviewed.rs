//! The examples that a store holds.

use extract_core::engine::store::Query;
use extract_core::engine::{Action, DynEngine, Entry, Error, Status};

use crate::learner::Example;

/// The records of the engine's type that a person has submitted, as examples in today's version of the type.
///
/// Automatic submits are left out. So are those of the first release that nobody amended, waived or reopened, as it did
/// not note who submitted. Only the records that were drawn for an audit certify: the others were not reviewed by chance.
///
/// # Errors
///
/// If the store fails, or a record cannot be brought to today's version.
pub async fn reviewed_examples(engine: impl Into<DynEngine>) -> Result<Vec<Example>, Error> {
    let (engine, mut examples) = (engine.into(), Vec::new());
    let records = engine.records();
    let mut listing = records.list(Query::new().with_document(engine.document()).with_status(Status::Submitted));
    while let Some(record) = listing.next().await? {
        let trail = records.trail(record.key()).await?;
        if !is_reviewed(&trail) {
            continue;
        }
        let Some(source) = records.source(record.key()).await? else { continue };
        let example = Example::new(source, engine.value(&record)?);
        let extraction = trail.iter().rfind(|entry| entry.action() == Action::Extract);
        let reply = extraction.filter(|entry| entry.version() == engine.version()).and_then(Entry::reply);
        let example = reply.into_iter().fold(example, Example::with_reply);
        examples.push(if record.audit().is_some() { example } else { example.for_training_only() });
    }
    Ok(examples)
}

fn is_reviewed(trail: &[Entry]) -> bool {
    let is_by_person = |entry: &Entry| matches!(entry.action(), Action::Amend | Action::Waive | Action::Reopen);
    let submit = trail.iter().rfind(|entry| entry.action() == Action::Submit);
    submit.and_then(Entry::is_automatic).map_or_else(|| trail.iter().any(is_by_person), |is_automatic| !is_automatic)
}
