//! Asking for a `long` list in parts. Each part is written to the trail as it ends, and is never paid for twice.

mod plan;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use futures_util::StreamExt as _;
use futures_util::stream::FuturesUnordered;

use super::Calls;
use super::ask::{Conversation, Expected};
use super::attempts::is_too_much;
use super::keep::Purpose;
use super::work::Work;
use crate::Schema;
use crate::engine::dynamic::DynEngine;
use crate::engine::error::{Error, ErrorKind};
use crate::engine::hex;
use crate::engine::model::Usage;
use crate::engine::record::{Action, Answer, Record};
use crate::engine::source::{Input, Pages, SourceError};
use crate::ground::Page;
use crate::long::{Excerpts, Long, Part};
use plan::Plan;

/// After this many parts in a row have failed, the others would most likely fail too.
const FAILURES_IN_A_ROW: usize = 8;

impl DynEngine {
    /// See [`Engine::with_part_pages`](crate::engine::Engine::with_part_pages).
    #[must_use]
    pub fn with_part_pages(self, pages: usize) -> DynEngine {
        DynEngine { part_pages: NonZeroUsize::new(pages), ..self }
    }
}

/// How far the parts of one document have come.
struct Progress {
    /// The number of each page. Ranges of indices point into it.
    numbers: Vec<u32>,
    /// Names the file, its text and the type. Parts that were asked for under another digest are of no use.
    digest: String,
    /// The index after its last page and the reply of each finished part, by the index of its first page.
    finished: BTreeMap<usize, (usize, String)>,
}

impl Progress {
    /// Takes up what the trail has of an attempt that failed or was killed.
    async fn resume(engine: &DynEngine, record: &Record, input: &Input) -> Result<(Progress, Plan), Error> {
        let source = input.source();
        let digest = hex::sha256([input.hash(), &hex::sha256(source.text()), &engine.judge.fingerprint].concat());
        let numbers = source.pages().iter().map(Page::number).collect();
        let (mut progress, mut too_large) = (Progress { numbers, digest, finished: BTreeMap::new() }, Vec::new());
        if let Some(begun) = record.body.unfinished.as_ref().filter(|begun| begun.digest == progress.digest) {
            let trail = engine.records.trail_without_files(record.key()).await?;
            for entry in
                trail.iter().filter(|entry| entry.number > begun.after && entry.action() == Action::ExtractPart)
            {
                let Some(indices) = entry.pages().map(|pages| progress.indices(&pages)) else { continue };
                match (entry.failure(), entry.reply()) {
                    (None, Some(reply)) => drop(progress.finished.insert(indices.start, (indices.end, reply.into()))),
                    (Some(code), _) if is_too_much(code) && indices.len() > 1 => too_large.push(indices),
                    _ => {}
                }
            }
        }
        let finished = progress.finished.iter().map(|(start, (end, _))| *start..*end);
        let plan = Plan::new(progress.numbers.len(), engine.part_pages, finished, too_large);
        Ok((progress, plan))
    }

    fn pages(&self, indices: &Range<usize>) -> RangeInclusive<u32> {
        let own = self.numbers.get(indices.clone()).unwrap_or_default();
        own.first().copied().unwrap_or_default()..=own.last().copied().unwrap_or_default()
    }

    fn indices(&self, pages: &RangeInclusive<u32>) -> Range<usize> {
        self.numbers.partition_point(|page| page < pages.start())..self.numbers.partition_point(|it| it <= pages.end())
    }
}

/// What the requests for all parts of a document share.
struct Question {
    long: Long,
    input: Input,
    excerpts: Excerpts,
    schema: Schema,
}

impl Question {
    /// Blank pages need no call, and so give no conversation.
    async fn ask(
        self: Arc<Self>,
        engine: &DynEngine,
        calls: &Calls,
        pages: RangeInclusive<u32>,
    ) -> Result<Option<Conversation>, Error> {
        let expected = Expected::Part(self.long);
        let request = engine.off_the_task(move |engine| {
            let Some(input) = self.input.within(&pages) else { return Ok(None) };
            let input = input.with_text_for_model(self.excerpts.text(pages));
            engine.request(&input, self.schema.clone(), self.long.instructions()).map(Some)
        });
        let Some(request) = request.await?? else { return Ok(None) };
        calls.converse(engine, request, expected).await.map(Some)
    }
}

impl Work<'_> {
    /// One attempt at a document of several pages whose type has a `long` list.
    pub(super) async fn ask_for_long(&mut self, engine: &DynEngine, input: &Input, long: Long) -> Result<(), Error> {
        let (mut progress, mut plan) = Progress::resume(engine, &self.record, input).await?;
        let all = 0..progress.numbers.len();
        if plan.next_if(&all) {
            match self.converse(engine, input.clone(), Expected::Document).await {
                Ok(asked) if asked.value.as_ref().is_err_and(|error| is_too_much(error.code())) => {
                    let purpose = Purpose::Part { pages: &progress.pages(&all), digest: &progress.digest };
                    self.keep(engine, input, &asked, purpose).await?;
                }
                Ok(asked) => return self.keep(engine, input, &asked, Purpose::Document).await,
                Err(error) if is_too_much(error.code()) => {}
                Err(error) => return Err(error),
            }
            plan.halve(all);
        }
        let failure = self.ask_for_parts(engine, input, long, &mut progress, plan).await?;
        let has_parts = !progress.finished.is_empty();
        if !has_parts && failure.is_none() {
            return Err(SourceError::no_text().into());
        }
        let source = input.source().clone();
        let merging = engine.off_the_task(move |engine| {
            let finished = progress.finished.iter();
            let parts = finished.map(|(start, (end, reply))| Part { pages: progress.pages(&(*start..*end)), reply });
            let merged = long.merge(&source, &Vec::from_iter(parts));
            (engine.judge.shape(&merged.value), merged)
        });
        let (shaped, merged) = merging.await?;
        let purpose = if failure.is_some() { Purpose::Document } else { Purpose::Merged(&merged.disagreements) };
        let misshapen = |found| engine.wrong_shape().with_findings(found).with_context("the parts together");
        let value = failure.map_or_else(|| shaped.map_err(misshapen), Err);
        // After a failure too the trail has what the finished parts come to, so that a person need only add the rest.
        let error = value.as_ref().err().map(Error::to_string);
        let answers = Vec::from_iter(has_parts.then_some(Answer { reply: Some(merged.value), response: None, error }));
        let model = engine.require_model()?.name().to_owned();
        let whole = Conversation { model, request: None, answers, usage: Usage::default(), value };
        self.keep(engine, input, &whole, purpose).await
    }

    /// Asks for the plan's parts side by side, and gives the first failure of the model. The other parts go on after
    /// one has failed, so that the next attempt pays for that one alone.
    async fn ask_for_parts(
        &mut self,
        engine: &DynEngine,
        input: &Input,
        long: Long,
        progress: &mut Progress,
        mut plan: Plan,
    ) -> Result<Option<Error>, Error> {
        let own = input.clone();
        let question = engine.off_the_task(move |engine| {
            let schema = long.schema(engine.require_model()?.dialect(), &engine.offered_dates(own.source()));
            let (schema, excerpts) = (schema.map_err(Error::set_up)?, long.excerpts(own.source()));
            Ok::<_, Error>(Arc::new(Question { long, input: own, excerpts, schema }))
        });
        let (question, calls) = (question.await??, &self.calls.clone());
        let (mut running, mut in_a_row) = (FuturesUnordered::new(), 0);
        // `unasked` is why a part never reached the model, such as the end of the budget. That ends the attempt.
        let (mut failure, mut unasked) = (None::<Error>, None);
        loop {
            let goes_on = unasked.is_none() && in_a_row < FAILURES_IN_A_ROW && !failure.iter().any(Error::is_fatal);
            while goes_on && running.len() < calls.concurrency() {
                let Some(indices) = plan.next() else { break };
                let asked = Arc::clone(&question).ask(engine, calls, progress.pages(&indices));
                running.push(async move { (indices, asked.await) });
            }
            let Some((indices, asked)) = self.unless_stopped(running.next()).await? else { break };
            let pages = progress.pages(&indices);
            let reply = match asked {
                Ok(None) => continue,
                Ok(Some(asked)) => {
                    self.keep(engine, input, &asked, Purpose::Part { pages: &pages, digest: &progress.digest }).await?;
                    asked.value
                }
                Err(error) => Err(error),
            };
            match reply {
                Ok(reply) => {
                    progress.finished.insert(indices.start, (indices.end, reply));
                    in_a_row = 0;
                }
                Err(error) if is_too_much(error.code()) && plan.halve(indices.clone()) => {}
                Err(error) => {
                    in_a_row += 1;
                    let word = if indices.len() == 1 { "page" } else { "pages" };
                    let error = error.with_context(format_args!("{word} {}", Pages::from(pages)));
                    let first = if error.kind() == ErrorKind::Model { &mut failure } else { &mut unasked };
                    *first = first.take().filter(|_| !error.is_fatal()).or(Some(error));
                }
            }
        }
        unasked.map_or(Ok(failure), Err)
    }
}
