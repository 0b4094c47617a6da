//! The work on one document while its lease is held: loading it, and each attempt at it.

use std::pin::pin;

use futures_util::future::{Either, select};

use super::ask::{Conversation, Expected};
use super::attempts::{Tier, is_bad_answer};
use super::keep::{Attempt, Purpose};
use super::lease::Lease;
use super::{Author, Calls, Ended, Loaded};
use crate::engine::dynamic::DynEngine;
use crate::engine::error::{Error, ErrorKind};
use crate::engine::message::BoxFuture;
use crate::engine::model::Usage;
use crate::engine::record::Record;
use crate::engine::source::{Input, Pages};
use crate::engine::store::{StoreError, StoreErrorKind};
use crate::ground::Page;
use crate::long::Long;

pub(super) struct Work<'a> {
    pub(super) author: Author<'a>,
    pub(super) lease: &'a Lease,
    pub(super) calls: Calls,
    pub(super) abandoned: BoxFuture<'a, ()>,
    pub(super) tier: Tier,
    /// The record as it was last read or written.
    pub(super) record: Record,
    /// The tokens of all attempts so far.
    pub(super) usage: Usage,
}

impl Work<'_> {
    pub(super) async fn run(
        &mut self,
        engine: &DynEngine,
        input: BoxFuture<'_, Result<Loaded, Error>>,
    ) -> Result<Ended, Error> {
        if !self.record.awaits_its_parts() {
            engine.require_attempt_left(&self.record)?;
            engine.require_unsplit(&self.record).await?;
            self.calls.require_budget()?;
            let input = match self.unless_stopped(input).await?? {
                Loaded::Document(input) => super::with_conventions_of(&self.record, *input),
                Loaded::Container(files) => {
                    let parts =
                        engine.write_unpacked(self.record.clone(), files, self.author.actor, self.lease).await?;
                    return Ok(Ended::Unpacked(parts));
                }
            };
            let input = engine.warn_of_other_pages(&self.record, input).await?;
            let asked = self.ask_in_turn(engine, &input).await;
            let span = tracing::Span::current();
            span.record("source_bytes", input.source().text().len());
            span.record("input_tokens", self.usage.input_tokens()).record("output_tokens", self.usage.output_tokens());
            asked?;
        }
        if self.record.awaits_its_parts() {
            engine.split(&mut self.record, self.author.actor, self.lease).await?;
        }
        Ok(Ended::Extracted(self.record.clone(), self.usage))
    }

    /// Asks the engine's model, and then the stronger one if the first failed or its value is flagged.
    async fn ask_in_turn(&mut self, engine: &DynEngine, input: &Input) -> Result<(), Error> {
        let asks_first = self.tier != Tier::Stronger;
        let first = if asks_first { self.attempt(engine, input).await } else { Ok(()) };
        let escalates = match &first {
            Ok(()) => engine.awaits_escalation(&self.record),
            // The stronger model may take a file that the first does not.
            Err(error) => {
                (is_bad_answer(error) || error.kind() == ErrorKind::Input) && engine.attempts_left(&self.record) > 0
            }
        };
        let Some(stronger) = engine.stronger().filter(|_| escalates) else { return first };
        self.tier = Tier::Stronger;
        match self.attempt(&stronger, input).await {
            // The flagged value stands.
            Err(error) if first.is_ok() && (is_bad_answer(&error) || asks_first && error.is_stopped()) => Ok(()),
            second => second.map_err(|error| error.with_context("the stronger model")),
        }
    }

    async fn attempt(&mut self, engine: &DynEngine, input: &Input) -> Result<(), Error> {
        if engine.is_sorter() {
            return self.sort(engine, input).await;
        }
        if let Some(long) = Long::of(engine.judge.document).filter(|_| input.source().pages().len() > 1) {
            return self.ask_for_long(engine, input, long).await;
        }
        let conversation = self.converse(engine, input.clone(), Expected::Document).await?;
        self.keep(engine, input, &conversation, Purpose::Document).await
    }

    /// Asks about all of `input` at once. Nothing is written yet.
    pub(super) async fn converse(
        &mut self,
        engine: &DynEngine,
        input: Input,
        expected: Expected,
    ) -> Result<Conversation, Error> {
        let calls = self.calls.clone();
        let converse = async {
            let prepared = engine.off_the_task(|engine| engine.prepare(input)).await??;
            calls.converse(engine, prepared.request, expected).await
        };
        self.unless_stopped(converse).await?
    }

    /// Writes a conversation to the trail, with what follows from it. It fails if the conversation did, unless that was
    /// only about a part.
    pub(super) async fn keep(
        &mut self,
        engine: &DynEngine,
        input: &Input,
        conversation: &Conversation,
        purpose: Purpose<'_>,
    ) -> Result<(), Error> {
        self.usage += conversation.usage;
        let Work { author, lease, tier, .. } = *self;
        let attempt = Attempt { input, conversation, purpose, author, lease, tier };
        self.record = engine.commit_attempt(self.record.clone(), attempt).await?;
        match (&conversation.value, purpose) {
            (_, Purpose::Part { .. }) | (Ok(_), _) => Ok(()),
            (Err(error), _) => Err(error.clone()),
        }
    }

    /// Gives `work` up if the caller says so, or if another worker has taken the document.
    pub(super) async fn unless_stopped<T>(&mut self, work: impl Future<Output = T>) -> Result<T, Error> {
        match select(pin!(work), select(&mut self.abandoned, pin!(self.lease.lost()))).await {
            Either::Left((done, _)) => Ok(done),
            Either::Right((Either::Left(_), _)) => Err(Error::stopped()),
            Either::Right((Either::Right(_), _)) => Err(StoreError::from(StoreErrorKind::LeaseLost).into()),
        }
    }
}

impl DynEngine {
    /// Flags an input that begins after the page on which the record's document began. The id is that of the whole file,
    /// so it may be another document that is about to take the record.
    async fn warn_of_other_pages(&self, record: &Record, input: Input) -> Result<Input, Error> {
        if record.value().is_none() || !input.is_selection() {
            return Ok(input);
        }
        let Some(source) = self.records.source(record.key()).await? else { return Ok(input) };
        let before: Vec<u32> = source.pages().iter().map(Page::number).collect();
        if before.first().is_none_or(|first| input.source().pages().iter().any(|page| page.number() == *first)) {
            return Ok(input);
        }
        Ok(input.with_warning(format!(
            "this replaces what was read from other pages ({}), which is now only in the trail; if the file holds \
             several documents, split it, as `run --split` does",
            Pages::of(&before)
        )))
    }
}
