//! One document from its claim to its record.

use std::pin::pin;
use std::sync::Arc;

use futures_util::future::{Either, select};
use jiff::Timestamp;
use tracing::Instrument as _;
use tracing::field::Empty;

use super::any::AnyEngine;
use super::ask::{self, Asked};
use super::lease::Lease;
use super::model::{Model, Usage};
use super::records::Change;
use super::review::require_open;
use super::source::Input;
use super::store::{Key, StoreError, StoreErrorKind};
use super::{Action, Error, ErrorKind, Record, Status, Stop, value};
use crate::Source;

/// How often a paid reply is merged again into a record that a reviewer changed at the same moment.
const MERGES: usize = 5;

/// One document to extract, and the terms.
pub(super) struct Task<'a> {
    pub(super) id: &'a str,
    pub(super) name: Option<&'a str>,
    pub(super) actor: &'a str,
    /// Whether a document that has this record needs a call.
    pub(super) wanted: &'a (dyn Fn(&Record) -> bool + Sync),
    pub(super) on_throttle: Arc<dyn Fn() + Send + Sync>,
    pub(super) stop: &'a Stop,
}

/// How a [`Task`] ended, if it did not fail.
pub(super) enum Ended {
    Extracted(Record, Usage),
    Unwanted(Record),
    Abandoned,
}

impl AnyEngine {
    /// See [`Engine::extract`](super::Engine::extract).
    pub async fn extract(&self, id: &str, input: Input, actor: &str) -> Result<Record, Error> {
        let wanted = &|record: &Record| matches!(record.status, Status::Extracted | Status::Failed);
        let task = Task { id, name: None, actor, wanted, on_throttle: Arc::new(|| ()), stop: &Stop::new() };
        match self.run(&task, async { Ok(input) }).await? {
            Ended::Extracted(record, _) => Ok(record),
            Ended::Unwanted(record) => require_open(&record).map(|()| record),
            Ended::Abandoned => Err(Error::new(ErrorKind::Usage, "the extraction was stopped")),
        }
    }

    /// The model, if nothing that is known beforehand would waste a call to it.
    pub(super) fn ready(&self, actor: &str) -> Result<&dyn Model, Error> {
        self.require_context()?;
        super::records::require_actor(actor)?;
        self.model.as_deref().ok_or_else(|| Error::new(ErrorKind::Usage, "the engine has no model; use `with_model`"))
    }

    /// `input` is not touched unless the document is wanted and its lease is granted.
    pub(super) async fn run(
        &self,
        task: &Task<'_>,
        input: impl Future<Output = Result<Input, Error>>,
    ) -> Result<Ended, Error> {
        let model = self.ready(task.actor)?;
        if !(1..=Key::MAX_ID_BYTES).contains(&task.id.len()) {
            return Err(Error::input(format!("a document's id must have 1 to {} bytes", Key::MAX_ID_BYTES)));
        }
        let key = self.key(task.id);
        if let Some(record) = self.records.get(&key).await?.filter(|record| !(task.wanted)(record)) {
            return Ok(Ended::Unwanted(record));
        }
        let lease = Lease::claim(&*self.records.store, &key, self.lease).await?;
        let span = tracing::info_span!(
            "extract",
            document = key.document(),
            id = key.id(),
            source_bytes = Empty,
            input_tokens = Empty,
            output_tokens = Empty,
        );
        let ended = self.run_leased(model, task, &lease, input).instrument(span.clone()).await;
        span.in_scope(|| match &ended {
            Ok(Ended::Extracted(record, _)) => {
                let codes: Vec<&str> = record.findings().iter().take(20).map(|finding| finding.code()).collect();
                tracing::info!(findings = record.findings().len(), ?codes, "extracted");
            }
            Ok(_) => {}
            Err(error) => tracing::warn!(code = error.code(), "failed"),
        });
        if !matches!(ended, Ok(Ended::Extracted(..))) {
            lease.release().await;
        }
        ended
    }

    async fn run_leased(
        &self,
        model: &dyn Model,
        task: &Task<'_>,
        lease: &Lease<'_>,
        input: impl Future<Output = Result<Input, Error>>,
    ) -> Result<Ended, Error> {
        // Another worker may have finished between the first look and the claim.
        let key = self.key(task.id);
        let before = self.records.get(&key).await?.unwrap_or_else(|| Record::blank(key));
        if !(task.wanted)(&before) {
            return Ok(Ended::Unwanted(before));
        }
        self.require_known_version(&before)?;

        let converse = async {
            let input = input.await?;
            let on_throttle = Arc::clone(&task.on_throttle);
            let request = ask::request(self.document.root, model, &input, self.narrow)?;
            Ok((self.ask(model, request.on_throttle(move || on_throttle())).await, input))
        };
        let unless_abandoned = async {
            match select(pin!(converse), pin!(task.stop.abandoned())).await {
                Either::Left((outcome, _)) => outcome.map(Some),
                Either::Right(_) => Ok(None),
            }
        };
        let Some((asked, input)) = lease.during(unless_abandoned).await? else { return Ok(Ended::Abandoned) };
        let span = tracing::Span::current();
        span.record("source_bytes", input.source().text().len());
        span.record("input_tokens", asked.usage.input_tokens()).record("output_tokens", asked.usage.output_tokens());

        let kept = self.keep(model, task, lease, before, &asked, input.source()).await;
        let record = kept.and_then(|record| asked.value.map(|_| record));
        record.map(|record| Ended::Extracted(record, asked.usage)).map_err(|error| error.with_usage(asked.usage))
    }

    /// Writes what the model answered, or that it failed to.
    async fn keep(
        &self,
        model: &dyn Model,
        task: &Task<'_>,
        lease: &Lease<'_>,
        mut record: Record,
        asked: &Asked,
        source: &Source,
    ) -> Result<Record, Error> {
        let basis = (record.status, record.body.extracted_at);
        for _ in 0..MERGES {
            let mut change = match &asked.value {
                Ok(value) => self.extracted(record, task, value, source)?,
                Err(error) => self.failed(record, task, error),
            };
            let summary = &mut change.summary;
            summary.model = Some(model.name().to_owned());
            (summary.input_tokens, summary.output_tokens) = (asked.usage.input_tokens(), asked.usage.output_tokens());
            (change.data.call, change.holder) = (Some(asked.call.clone()), Some(lease.holder.clone()));
            let conflict = match self.records.write(change).await {
                Err(error) if error.kind() == ErrorKind::Conflict => error,
                written => return written,
            };
            // A reviewer's amendment is merged in. A submit, an erasure or another worker's extraction wins.
            match self.records.get(&self.key(task.id)).await? {
                Some(now) if (now.status, now.body.extracted_at) == basis && now.status != Status::Erased => {
                    record = now
                }
                _ => return Err(conflict),
            }
        }
        Err(StoreError::from(StoreErrorKind::Conflict).into())
    }

    fn extracted(&self, mut record: Record, task: &Task<'_>, answer: &str, source: &Source) -> Result<Change, Error> {
        let mut text = answer.to_owned();
        record.body.dropped.clear();
        if !record.amendments().is_empty() {
            let (reviewed, answer) = (self.upgraded(&record), value::parse(Some(answer)));
            let fits = |candidate: &crate::json::Json| self.shape(&candidate.to_string(), None).is_ok();
            let (merged, dropped) = value::carry_over(&reviewed, &answer, &mut record.body.amendments, fits);
            (text, record.body.dropped) = (merged.to_string(), dropped);
        }
        record.body.locations = None;
        self.check(&mut record, &text, None, Some(source)).map_err(|findings| {
            Error::new(ErrorKind::Rejected, "the type does not read back what it wrote").with_findings(findings)
        })?;
        (record.status, record.body.extracted_revision) = (Status::Extracted, record.revision().saturating_add(1));
        record.body.extracted_with.clone_from(&self.fingerprint);
        (record.body.extracted_at, record.body.failure) = (Some(Timestamp::now()), None);
        record.body.name = task.name.map(str::to_owned).or(record.body.name);
        let mut change = Change::new(record, Action::Extract, task.actor);
        change.source = Some(crate::ground::__private::store(source));
        Ok(change)
    }

    fn failed(&self, mut record: Record, task: &Task<'_>, error: &Error) -> Change {
        if record.status == Status::Failed {
            (record.body.name, record.body.failure) = (task.name.map(str::to_owned), Some(error.code().to_owned()));
        }
        let mut change = Change::new(record, Action::ExtractFailed, task.actor);
        change.revises = false;
        (change.data.value, change.data.findings) = (None, error.findings().to_vec());
        let summary = &mut change.summary;
        summary.failure = Some(error.code().to_owned());
        (summary.version, summary.fingerprint) = (self.document.root.version, self.fingerprint.clone());
        summary.context_version = self.context.as_ref().map(|(_, version)| version.clone());
        change
    }
}
