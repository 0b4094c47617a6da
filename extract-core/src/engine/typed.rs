//! The engine of one document type.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;
use std::time::Duration;

use super::any::AnyEngine;
use super::model::Model;
use super::source::Input;
use super::store::Key;
use super::{Batch, Error, ErrorKind, Record, RecordedFinding, Records, Status, Submission};
use crate::__private::AnyContext;
use crate::Document;

/// Extracts documents of type `T` into records, and takes them through review. Clones are cheap, and share the store
/// and the model. Its methods need a Tokio runtime with a timer.
///
/// Each write names its `actor` for the audit trail, and the `revision` that the actor read. If the record has changed
/// since, it fails with [`ErrorKind::Conflict`].
pub struct Engine<T> {
    any: AnyEngine,
    document: PhantomData<fn() -> T>,
}

impl<T: Document> Engine<T> {
    /// An engine on a [`Store`](super::store::Store), or on the [`Records`] of one.
    pub fn new(store: impl Into<Records>) -> Engine<T> {
        Engine { any: AnyEngine::new(T::__ANY, store.into()), document: PhantomData }
    }

    /// Extracts with `model`. Review needs none.
    #[must_use]
    pub fn with_model(mut self, model: impl Model + 'static) -> Engine<T> {
        self.any.model = Some(Arc::new(model));
        self
    }

    /// Runs the rules on `context`. Records and audit entries keep its `version`, which is any text that names it.
    /// When the context changes, call this on a clone.
    #[must_use]
    pub fn with_context(mut self, context: impl Into<Arc<T::Context>>, version: impl Into<String>) -> Engine<T>
    where
        T::Context: Sized + Send + Sync + 'static,
    {
        self.any.context = Some((AnyContext::new(context.into()), version.into()));
        self
    }

    /// Offers each `grounded` date only the dates that the source prints, as [`Document::schema_for`] does.
    #[must_use]
    pub fn with_narrowing(mut self) -> Engine<T> {
        self.any.narrow = true;
        self
    }

    /// Asks again after a reply of the wrong shape, this many times and three at the most. The model hears where the
    /// shape is wrong, and never of a rule.
    #[must_use]
    pub fn with_reasks(mut self, times: u8) -> Engine<T> {
        self.any.reasks = times;
        self
    }

    /// Lets a dead worker's claim on a document last this long, and a second at the least; 15 seconds otherwise. A live
    /// worker renews its claim for as long as the model takes.
    #[must_use]
    pub fn with_lease(mut self, duration: Duration) -> Engine<T> {
        self.any.lease = duration;
        self
    }

    /// The store's records, for lists, trails, sources and copies.
    pub fn records(&self) -> &Records {
        &self.any.records
    }

    /// The key of the record of type `T` for a document.
    pub fn key(&self, id: &str) -> Key {
        self.any.key(id)
    }

    /// Asks the model, runs the gates, and writes the record with its audit entry. Findings of gate 3 do not stop it.
    ///
    /// It always asks; a [`batch`](Self::batch) skips what is done. Amendments of an earlier record are kept, with the
    /// warning `model_disagrees` where the model answers otherwise.
    ///
    /// # Errors
    ///
    /// If the model gives no value of the right shape, the attempt goes into the trail and any record stays as it was.
    /// A submitted or an erased record is refused, and so is a document that another worker holds.
    pub async fn extract(&self, id: &str, input: impl Into<Input>, actor: &str) -> Result<Record, Error> {
        self.any.extract(id, input.into(), actor).await
    }

    /// Prepares a run over many documents.
    pub fn batch(&self, actor: &str) -> Batch {
        self.any.batch(actor)
    }

    /// A document's record, or its tombstone. Failed attempts alone make no record.
    pub async fn record(&self, id: &str) -> Result<Option<Record>, Error> {
        Ok(self.records().get(&self.key(id)).await?.filter(|record| record.status() != Status::Failed))
    }

    /// A record's value, read as [`Document::open`] does. Only a submitted record's has passed the rules.
    pub fn value(&self, record: &Record) -> Result<T, Error> {
        if record.document() != T::NAME {
            return Err(Error::new(ErrorKind::Usage, format!("the record is not of the type `{}`", T::NAME)));
        }
        self.any.require_known_version(record)?;
        let text = record.value().ok_or_else(|| Error::new(ErrorKind::WrongStatus, "the record has no value"))?;
        T::open(text, record.version()).map_err(|rejection| {
            let findings = rejection.report().findings().iter().map(RecordedFinding::from).collect();
            Error::new(ErrorKind::Rejected, "the type no longer takes the stored value").with_findings(findings)
        })
    }

    /// Sets the value at `pointer` to `json`, and runs the gates again. The result must pass gate 2; the new value
    /// needs no grounding. A pointer that ends in `/-` adds an item to a list.
    pub async fn amend(
        &self,
        id: &str,
        revision: u64,
        actor: &str,
        pointer: &str,
        json: &str,
    ) -> Result<Record, Error> {
        self.any.amend(id, revision, actor, pointer, json).await
    }

    /// Lets the finding with this `pointer` and `code` pass, until the values under its rule change.
    pub async fn waive(
        &self,
        id: &str,
        revision: u64,
        actor: &str,
        pointer: &str,
        code: &str,
        reason: &str,
    ) -> Result<Record, Error> {
        self.any.waive(id, revision, actor, pointer, code, reason).await
    }

    /// The hard gate: runs the rules again on the current context, and only then freezes the record as submitted.
    /// Submitting twice is submitting once.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Rejected`] if a finding blocks. The record then has today's findings, and the trail the attempt.
    pub async fn submit(&self, id: &str, revision: u64, actor: &str) -> Result<Submission, Error> {
        self.any.submit(id, revision, actor).await
    }

    /// Runs today's gates on a stored value, and gives the record with their findings. If those have changed, they are
    /// written, unless the record is submitted.
    pub async fn recheck(&self, id: &str, actor: &str) -> Result<Record, Error> {
        self.any.recheck(id, actor).await
    }

    /// Opens a submitted record to change again.
    pub async fn reopen(&self, id: &str, revision: u64, actor: &str) -> Result<Record, Error> {
        self.records().reopen(&self.key(id), revision, actor).await
    }

    /// Removes the source, prompts, replies and values, in any status, and leaves a tombstone.
    pub async fn erase(&self, id: &str, revision: u64, actor: &str) -> Result<Record, Error> {
        self.records().erase(&self.key(id), revision, actor).await
    }
}

impl<T> Clone for Engine<T> {
    fn clone(&self) -> Engine<T> {
        Engine { any: self.any.clone(), document: PhantomData }
    }
}

impl<T> fmt::Debug for Engine<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Engine");
        fields.field("document", &self.any.document.root.name);
        fields.field("model", &self.any.model.as_deref().map(Model::name)).finish_non_exhaustive()
    }
}
