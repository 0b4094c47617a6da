//! Sorting a file of unknown content into parts.
//!
//! The file has a record of its own, and a *sorter* is the engine of such records. So a file is queued, claimed, asked
//! about, escalated and given up just as a document is. The answer is stored first, and `split` then writes the parts.

mod question;
mod split;

use std::ops::RangeInclusive;

use jiff::Timestamp;

use super::ask::Expected;
use super::keep::{Attempt, Purpose, describe_document};
use super::lease::{Ending, Lease};
use super::work::Work;
use crate::Document as _;
use crate::engine::dynamic::DynEngine;
use crate::engine::error::{Error, ErrorKind};
use crate::engine::judging::{Judge, WrongShape};
use crate::engine::key::{Key, Status};
use crate::engine::record::{Action, FILES, OTHER, Part, Record};
use crate::engine::records::Change;
use crate::engine::source::{Input, SourceError};
use crate::shape::Root;
use question::Answer;

/// The bytes of a file's text that a model is shown, which is about 30,000 tokens.
const SHOWN_OF_FILE: usize = 120_000;
/// The fewest and the most bytes that it is shown of a page.
const SHOWN_OF_PAGE: RangeInclusive<usize> = 240..=3000;

impl DynEngine {
    /// An engine with this one's store, models and settings, which sorts files among `types`.
    pub(crate) fn sorter(&self, types: Vec<&'static Root>) -> DynEngine {
        let judge = Judge::new(question::document(&types));
        DynEngine { judge, sorts_into: types, checks: Vec::new(), narrows: false, ..self.clone() }
    }

    pub(super) fn is_sorter(&self) -> bool {
        !self.sorts_into.is_empty()
    }

    /// Whether a file has pages that were of no type, and this sorter offers a type that was not on offer then.
    pub(crate) fn may_sort_better(&self, file: &Record) -> bool {
        let Some(sorting) = file.body.sorting.as_ref().filter(|_| !file.body.touched) else { return false };
        sorting.parts.iter().any(|part| part.document() == OTHER)
            && self.sorts_into.iter().any(|root| sorting.among.iter().all(|name| name != root.name))
    }

    /// Gates 1 and 2 for the sorting of a file of `count` pages.
    pub(super) fn check_sorting(&self, reply: &str, count: u32) -> Result<String, WrongShape> {
        let answer = Answer::read(reply)?;
        answer.check(&self.sorts_into, count).map(|()| answer.to_json())
    }

    /// Refuses to read a file as one document if it is known to hold several, whose pages would then be posted twice.
    pub(crate) async fn require_unsplit(&self, record: &Record) -> Result<(), Error> {
        let is_new_file = matches!(record.status, Status::Failed | Status::Queued)
            && record.key().is_hash()
            && record.body.part_of.is_none();
        if self.is_sorter() || !is_new_file || self.records.store.file_store().is_none() {
            return Ok(());
        }
        let Some(file) = self.records.get(&Key::new(FILES, record.id())).await? else { return Ok(()) };
        if file.sorting().len() > 1 && file.sorting().iter().any(|part| part.document() == self.document()) {
            let message =
                "the file has been sorted into parts, which have records of their own; use `run --split` or the inbox";
            return Err(Error::new(ErrorKind::WrongStatus, message));
        }
        Ok(())
    }

    /// The change that stores a model's sorting.
    pub(super) async fn sorted(&self, mut file: Record, reply: &str, attempt: Attempt<'_>) -> Result<Change, Error> {
        let answer = Answer::read(reply).map_err(|findings| self.wrong_shape().with_findings(findings))?;
        let among = self.sorts_into.iter().map(|root| root.name.to_owned()).collect();
        file.body.sorting.get_or_insert_default().among = among;
        file.body.extracted_at = Some(Timestamp::now());
        let count = page_count(attempt.input.source());
        let mut change = self.sorting_change(file, &answer, count, attempt.author.actor).await?;
        describe_document(&mut change, attempt.input, attempt.author);
        keep_pages(&mut change, attempt.input);
        Ok(change)
    }

    /// The file stays in the queue until its parts are written, so that any worker finishes what a crash leaves undone.
    async fn sorting_change(
        &self,
        mut file: Record,
        answer: &Answer,
        count: u32,
        actor: &str,
    ) -> Result<Change, Error> {
        let (id, sorting) = (file.key.id(), file.body.sorting.get_or_insert_default());
        // The file may have been read as one document before.
        for root in &self.sorts_into {
            let whole = Part::new(root.name, &(1..=count), id, count);
            let is_known = sorting.parts.contains(&whole) || sorting.former.contains(&whole);
            if !is_known && self.records.store.record(&whole.key()).await?.is_some() {
                sorting.former.push(whole);
            }
        }
        sorting.replace_parts(answer.parts(id, count));
        file.status = Status::Queued;
        let body = &mut file.body;
        (body.failure, body.failed_at) = (None, None);
        body.version = self.judge.root().version;
        body.fingerprint.clone_from(&self.judge.fingerprint);
        let mut change = Change::new(file, Action::Sort, actor);
        change.data.value = Some(answer.to_json());
        Ok(change)
    }

    /// See [`Inbox::resort`](crate::engine::Inbox::resort).
    pub(crate) async fn resort(
        &self,
        id: &str,
        revision: u64,
        actor: &str,
        parts: Vec<(String, RangeInclusive<u32>)>,
    ) -> Result<Record, Error> {
        let lease = Lease::claim(&self.records.store, self.key(id), self.lease).await?;
        let resorted = async {
            let mut file = self.records.load(&self.key(id), revision).await?;
            let source = self.pages_of(&file).await?;
            if file.status == Status::Rejected {
                super::require_open(&file)?;
            }
            let (answer, count) = (Answer::of(parts), page_count(&source));
            answer.check(&self.sorts_into, count).map_err(|findings| {
                Error::new(ErrorKind::Rejected, "the parts do not fit the file").with_findings(findings)
            })?;
            file.body.touched = true;
            let change = self.sorting_change(file, &answer, count, actor).await?;
            self.replaceable_parts(&change.record).await?;
            let mut file = self.records.write(change).await?;
            self.split(&mut file, actor, &lease).await.map(|()| file)
        };
        let resorted = resorted.await;
        lease.end(Ending::Uncommitted).await;
        resorted
    }
}

impl Work<'_> {
    /// Asks what the file holds. A model that cannot take so much text is shown less of each page.
    pub(super) async fn sort(&mut self, sorter: &DynEngine, input: &Input) -> Result<(), Error> {
        let (source, count) = (input.source(), page_count(input.source()));
        if input.is_selection() || source.pages().last().is_some_and(|page| page.number() != count) {
            return Err(SourceError::pages("a file is sorted whole, so that no page is left out; select none").into());
        }
        let is_blank = source.text().trim().is_empty() && input.scanned_pages().is_empty();
        let mut length =
            (SHOWN_OF_FILE / source.pages().len().max(1)).clamp(*SHOWN_OF_PAGE.start(), *SHOWN_OF_PAGE.end());
        loop {
            let text = question::text(source, length);
            length = (length / 4).max(*SHOWN_OF_PAGE.start());
            let can_shrink = question::text(source, length).len() < text.len();
            let shown = if is_blank { input.clone() } else { input.clone().with_text_for_model(text) };
            let conversation = self.converse(sorter, shown, Expected::Sorting { count }).await?;
            let is_too_large = conversation.value.as_ref().is_err_and(|error| error.code() == "too_large");
            if !(is_too_large && can_shrink) {
                return self.keep(sorter, input, &conversation, Purpose::Sorting).await;
            }
            self.keep(sorter, input, &conversation, Purpose::Part { pages: &(1..=count), digest: "" }).await?;
        }
    }
}

/// Stores the file's pages with its record. Parts are cut from them, also by a person if the model fails.
pub(super) fn keep_pages(change: &mut Change, input: &Input) {
    change.record.body.sorting.get_or_insert_default().pictured = input.pictured();
    change.source = Some(crate::ground::__private::store(&input.source_for_parts()));
}

fn page_count(source: &crate::Source) -> u32 {
    u32::try_from(source.pages().len()).unwrap_or(u32::MAX)
}
