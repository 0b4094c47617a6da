//! The engine of one document type.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;
use std::time::Duration;

use super::acts::{Submission, WaiverRequest};
use super::batch::Batch;
use super::check::Check;
use super::dynamic::DynEngine;
use super::error::{Error, ErrorKind};
use super::key::Key;
use super::model::Model;
use super::record::{Record, RecordedFinding};
use super::records::Records;
use super::source::{Decoder, Input, InputFile};
use crate::__private::AnyContext;
use crate::Document;

/// Extracts documents of type `T` into records, and takes them through review. Clones are cheap, and share the store
/// and the model. Its methods need a Tokio runtime with a timer.
///
/// Each write names its `actor` for the audit trail, and the `revision` that the actor read. If the record has changed
/// since, it fails with [`ErrorKind::Conflict`].
pub struct Engine<T> {
    dynamic: DynEngine,
    document: PhantomData<fn() -> T>,
}

impl<T: Document> Engine<T> {
    /// An engine on a [`Store`](super::store::Store), or on the [`Records`] of one.
    pub fn new(store: impl Into<Records>) -> Engine<T> {
        Engine { dynamic: DynEngine::of(T::__ANY, store.into()), document: PhantomData }
    }

    /// Extracts with `model`. Review needs none.
    #[must_use]
    pub fn with_model(self, model: impl Model + 'static) -> Engine<T> {
        Engine { dynamic: self.dynamic.with_model(model), ..self }
    }

    /// Runs the rules on `context`. Records and audit entries keep its `version`, which is any text that names it.
    /// When the context changes, call this on a clone.
    #[must_use]
    pub fn with_context(mut self, context: impl Into<Arc<T::Context>>, version: impl Into<String>) -> Engine<T>
    where
        T::Context: Sized + Send + Sync + 'static,
    {
        self.dynamic.judge.context = Some((AnyContext::new(context.into()), version.into()));
        self
    }

    /// Runs `check` on each record whenever the gates run. It replaces an earlier check of the same name.
    #[must_use]
    pub fn with_check(self, check: impl Check + 'static) -> Engine<T> {
        Engine { dynamic: self.dynamic.with_check(check), ..self }
    }

    /// Lets `decoder` read the files of a [`batch`](Self::batch), if no decoder that was given before does.
    #[must_use]
    pub fn with_decoder(self, decoder: impl Decoder + 'static) -> Engine<T> {
        Engine { dynamic: self.dynamic.with_decoder(decoder), ..self }
    }

    /// Offers each `grounded` date only the dates that the source prints, as [`Document::schema_for`] does.
    #[must_use]
    pub fn with_narrowing(self) -> Engine<T> {
        Engine { dynamic: self.dynamic.with_narrowing(), ..self }
    }

    /// Asks again after a reply of the wrong shape, this many times and three at the most. The model hears where the
    /// shape is wrong, and never of a rule.
    #[must_use]
    pub fn with_reasks(self, times: u8) -> Engine<T> {
        Engine { dynamic: self.dynamic.with_reasks(times), ..self }
    }

    /// Asks `model` when the engine's own model fails at a document, or gives a value with a finding that another reading
    /// could mend. It gets the same request, and hears of neither the first reply nor a rule. Its value replaces the
    /// first, which stands if it fails. A record that a person has touched is left alone.
    #[must_use]
    pub fn with_escalation(self, model: impl Model + 'static) -> Engine<T> {
        Engine { dynamic: self.dynamic.with_escalation(model), ..self }
    }

    /// Makes this many attempts at one document at the most, over all runs and by either model. After that, extracting it
    /// fails with [`ErrorKind::Limit`]. An attempt includes its re-asks and its parts, and an outage is none.
    #[must_use]
    pub fn with_max_attempts(self, attempts: u32) -> Engine<T> {
        Engine { dynamic: self.dynamic.with_max_attempts(attempts), ..self }
    }

    /// Asks for a `long` list this many pages at a time. Without this, or with 0, a document is asked for whole first.
    /// Either way, pages that are too much for the model are halved, down to one.
    #[must_use]
    pub fn with_part_pages(self, pages: usize) -> Engine<T> {
        Engine { dynamic: self.dynamic.with_part_pages(pages), ..self }
    }

    /// Lets a dead worker's claim on a document last this long, and a second at the least; 15 seconds otherwise. A live
    /// worker renews its claim for as long as the model takes.
    #[must_use]
    pub fn with_lease(self, duration: Duration) -> Engine<T> {
        Engine { dynamic: self.dynamic.with_lease(duration), ..self }
    }

    /// Draws this share of the clean records, from 0 to 1, for a person to check. A drawn record has the warning `audit`,
    /// so only a person submits it, and its [`Audit`](super::Audit) then says what they changed.
    ///
    /// Each record's lot comes from the operating system's random bytes. It is cast once and never shown, so neither a
    /// document's sender nor another run can steer it.
    #[must_use]
    pub fn with_audit(self, share: f64) -> Engine<T> {
        Engine { dynamic: self.dynamic.with_audit(share), ..self }
    }

    /// The store's records, for lists, trails, sources and copies.
    pub fn records(&self) -> &Records {
        &self.dynamic.records
    }

    /// The key of the record of type `T` for a document.
    pub fn key(&self, id: &str) -> Key {
        self.dynamic.key(id)
    }

    /// Asks the model, runs the gates, and writes the record with its audit entry. Findings of gate 3 do not stop it.
    ///
    /// It always asks; a [`batch`](Self::batch) skips what is done. Amendments of an earlier record are kept, with the
    /// warning `model_disagrees` where the model answers otherwise.
    ///
    /// # Errors
    ///
    /// If the model gives no value of the right shape, the attempt goes into the trail and any record stays as it was.
    /// A submitted, rejected or erased record is refused, and so is a document that another worker holds.
    pub async fn extract(&self, id: &str, input: impl Into<Input>, actor: &str) -> Result<Record, Error> {
        self.dynamic.extract(id, input.into(), actor).await
    }

    /// Makes a record without a model, from a value that was typed in, taken from an e-invoice or mended from a failed
    /// reply. The value is grounded in `input` as a model's would be, and a later extraction leaves it as it is.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Rejected`] if `json` does not pass gate 2, and [`ErrorKind::WrongStatus`] unless the document is new
    /// or has only failed attempts.
    pub async fn add(&self, id: &str, input: impl Into<Input>, actor: &str, json: &str) -> Result<Record, Error> {
        self.dynamic.add(id, input.into(), actor, json).await
    }

    /// Puts a file in the queue, and returns once it is safe in the store. Its id is its hash. A [`batch`](Self::batch)
    /// of [`Job::queued`](super::Job::queued) extracts it.
    ///
    /// Bytes that have a record already give that record, and nothing is written. Only a document that last failed for
    /// the provider's fault is queued anew.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Usage`] if the store [keeps no files](super::store::Store::file_store).
    pub async fn enqueue(&self, file: InputFile, actor: &str) -> Result<Record, Error> {
        self.dynamic.enqueue(file, actor).await
    }

    /// Prepares a run over many documents.
    pub fn batch(&self, actor: &str) -> Batch {
        self.dynamic.batch(actor)
    }

    /// A document's record, or its tombstone. Failed attempts alone make no record.
    pub async fn record(&self, id: &str) -> Result<Option<Record>, Error> {
        self.dynamic.record(id).await
    }

    /// A record's value, read as [`Document::open`] does. Only a submitted record's has passed the rules.
    pub fn value(&self, record: &Record) -> Result<T, Error> {
        if record.document() != T::NAME {
            return Err(Error::usage_error(format!("the record is not of the type `{}`", T::NAME)));
        }
        self.dynamic.judge.require_known_version(record)?;
        let text = record.value().ok_or_else(|| Error::new(ErrorKind::WrongStatus, "the record has no value"))?;
        T::open(text, record.version()).map_err(|rejection| {
            let findings = rejection.report().findings().iter().map(RecordedFinding::from).collect();
            Error::new(ErrorKind::Rejected, "the type no longer takes the stored value").with_findings(findings)
        })
    }

    /// Sets the value at `pointer` to `json`, and runs the gates again. The result must pass gate 2. A pointer
    /// that ends in `/-` adds an item to a list.
    ///
    /// The actor vouches for the leaf at `pointer`, even if its value stays, so that it needs no grounding. Of an object
    /// or a list, the actor vouches only for the leaves that change.
    pub async fn amend(
        &self,
        id: &str,
        revision: u64,
        actor: &str,
        pointer: &str,
        json: &str,
    ) -> Result<Record, Error> {
        self.dynamic.amend(id, revision, actor, pointer, json).await
    }

    /// Removes the list's item at `pointer`, and runs the gates again. The other items keep their findings and waivers.
    pub async fn remove_item(&self, id: &str, revision: u64, actor: &str, pointer: &str) -> Result<Record, Error> {
        self.dynamic.remove_item(id, revision, actor, pointer).await
    }

    /// Applies a JSON Patch (RFC 6902) as one revision, or not at all, and runs the gates again. The actor vouches for
    /// leaves as in [`amend`](Self::amend). An item that moves takes its findings and waivers along.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Usage`] if the patch is malformed, names no place or fails a `test`, and [`ErrorKind::Rejected`] if
    /// the result does not pass gate 2.
    pub async fn patch(&self, id: &str, revision: u64, actor: &str, patch: &str) -> Result<Record, Error> {
        self.dynamic.patch(id, revision, actor, patch).await
    }

    /// Lets the finding with this `pointer` and `code` pass, until the values under its rule change. Where several fit,
    /// use [`waive_finding`](Self::waive_finding).
    pub async fn waive(
        &self,
        id: &str,
        revision: u64,
        actor: &str,
        pointer: &str,
        code: &str,
        reason: &str,
    ) -> Result<Record, Error> {
        self.waive_finding(id, revision, actor, &WaiverRequest::new(pointer, code, reason)).await
    }

    /// Lets one finding pass, until the values under its rule change.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Usage`] if no finding fits the request or several do, or if the one that fits can never be waived.
    pub async fn waive_finding(
        &self,
        id: &str,
        revision: u64,
        actor: &str,
        request: &WaiverRequest,
    ) -> Result<Record, Error> {
        self.dynamic.waive(id, revision, actor, request).await
    }

    /// The hard gate: runs the rules again on the current context, and only then freezes the record as submitted.
    /// Submitting twice is submitting once.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Rejected`] if a finding blocks. The record then has today's findings, and the trail the attempt.
    pub async fn submit(&self, id: &str, revision: u64, actor: &str) -> Result<Submission, Error> {
        self.dynamic.submit(id, revision, actor).await
    }

    /// Runs today's gates on a stored value, and gives the record with their findings. If those have changed, they are
    /// written, unless the record is submitted.
    pub async fn recheck(&self, id: &str, actor: &str) -> Result<Record, Error> {
        self.dynamic.recheck(id, actor).await
    }

    /// Sets an open or a failed document aside, as junk or as a duplicate, until it is reopened.
    pub async fn reject(&self, id: &str, revision: u64, actor: &str, reason: &str) -> Result<Record, Error> {
        self.dynamic.reject(id, revision, actor, reason).await
    }

    /// Opens a submitted or a rejected record to change again.
    pub async fn reopen(&self, id: &str, revision: u64, actor: &str) -> Result<Record, Error> {
        self.dynamic.reopen(id, revision, actor).await
    }

    /// Removes the source, files, prompts, replies and values, in any status, and leaves a tombstone. See
    /// [`Records::erase`] for the parts of a file.
    pub async fn erase(&self, id: &str, revision: u64, actor: &str) -> Result<Record, Error> {
        self.dynamic.erase(id, revision, actor).await
    }
}

impl<T> From<Engine<T>> for DynEngine {
    fn from(engine: Engine<T>) -> DynEngine {
        engine.dynamic
    }
}

impl<T> Clone for Engine<T> {
    fn clone(&self) -> Engine<T> {
        Engine { dynamic: self.dynamic.clone(), document: PhantomData }
    }
}

impl<T> fmt::Debug for Engine<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Engine");
        fields.field("document", &self.dynamic.document());
        fields.field("model", &self.dynamic.model.as_deref().map(Model::name)).finish_non_exhaustive()
    }
}
