//! Making the records of a store agree with a file's sorting. Each step can be repeated, so a crash loses no page.

use crate::Source;
use crate::engine::dynamic::DynEngine;
use crate::engine::error::{Error, ErrorKind};
use crate::engine::key::Status;
use crate::engine::pipeline::lease::Lease;
use crate::engine::record::{Action, Audit, OTHER, Part, PartOf, Record};
use crate::engine::records::Change;
use crate::engine::source::Pages;

impl Record {
    /// Whether it is a file whose sorting is stored, and whose parts may not all be written.
    pub(crate) fn awaits_its_parts(&self) -> bool {
        matches!(self.status, Status::Queued | Status::Failed) && !self.sorting().is_empty()
    }
}

impl DynEngine {
    /// Sets aside the records that held the file's pages before, writes those that hold them now, and only then takes
    /// the file out of the queue. If one of the former is submitted, the sorting before stands, or else the file fails.
    pub(in crate::engine::pipeline) async fn split(
        &self,
        file: &mut Record,
        actor: &str,
        lease: &Lease,
    ) -> Result<(), Error> {
        let source = self.pages_of(file).await?;
        let refusal = match self.replace_former(file, actor).await {
            Err(error) if error.kind() == ErrorKind::WrongStatus => Some(error),
            replaced => replaced.map(|()| None)?,
        };
        if let Some(refusal) = &refusal {
            let Some(sorting) = file.body.sorting.as_mut().filter(|sorting| !sorting.previous.is_empty()) else {
                *file = self.write_given_up(file.clone(), refusal, actor, lease).await?;
                return Err(refusal.clone());
            };
            sorting.replace_parts(sorting.previous.clone());
        }
        for part in file.sorting() {
            self.write_part(file, part, &source, actor).await?;
        }
        let mut change = Change::new(Record { status: Status::Sorted, ..file.clone() }, Action::Split, actor);
        (change.record.body.failure, change.record.body.failed_at) = (None, None);
        change.holder = Some(lease.holder().to_owned());
        change.data.reason = refusal.as_ref().map(Error::to_string);
        *file = self.records.write(change).await?;
        refusal.map_or(Ok(()), Err)
    }

    /// The text of the file's pages.
    pub(super) async fn pages_of(&self, file: &Record) -> Result<Source, Error> {
        let message = "the store does not have the file's pages: it has not been read yet, or a part of it is erased";
        self.records.source(file.key()).await?.ok_or_else(|| Error::new(ErrorKind::WrongStatus, message))
    }

    /// The records that still hold pages which the file's sorting gives to others. It fails if one is submitted.
    pub(super) async fn replaceable_parts(&self, file: &Record) -> Result<Vec<Record>, Error> {
        let mut records = Vec::new();
        for part in file.body.sorting.iter().flat_map(|sorting| &sorting.former) {
            let Some(record) = self.records.get(&part.key()).await? else { continue };
            if record.status == Status::Submitted {
                let (pages, document) = (Pages::from(part.pages()), part.document());
                let message = format!("the pages {pages} are submitted as one `{document}`; reopen that record first");
                return Err(Error::new(ErrorKind::WrongStatus, message));
            }
            records.extend((record.status != Status::Erased && !record.is_replaced()).then_some(record));
        }
        Ok(records)
    }

    async fn replace_former(&self, file: &Record, actor: &str) -> Result<(), Error> {
        'look: loop {
            for record in self.replaceable_parts(file).await? {
                let mut record = self.records.completed(record).await?;
                record.status = Status::Rejected;
                let body = &mut record.body;
                (body.is_replaced, body.withdrawn, body.held_since) = (true, None, None);
                body.audit.iter_mut().for_each(Audit::give_up);
                let mut change = Change::new(record, Action::Reject, actor);
                change.data.reason = Some("its pages were sorted into other records".to_owned());
                match self.records.write(change).await {
                    // Someone changed it first, and may have submitted it.
                    Err(error) if error.kind() == ErrorKind::Conflict => continue 'look,
                    written => drop(written?),
                }
            }
            return Ok(());
        }
    }

    /// Queues a part with its own text, or lists it as `other`. A record that it has already stays as it is.
    async fn write_part(&self, file: &Record, part: &Part, source: &Source, actor: &str) -> Result<(), Error> {
        let (key, pages) = (part.key(), part.pages());
        let mut record = match self.records.get(&key).await? {
            None => Record::blank(key),
            Some(record) if record.is_replaced() => record,
            Some(record) if record.status == Status::Failed && record.body.part_of.is_none() => {
                self.records.completed(record).await?
            }
            Some(_) => return Ok(()),
        };
        let was_replaced = std::mem::take(&mut record.body.is_replaced);
        if record.value().is_some() {
            record.status = Status::Extracted;
            return self.records.write(Change::new(record, Action::Reopen, actor)).await.map(drop);
        }
        let pictured = file.body.sorting.as_ref().map(|sorting| sorting.pictured.clone()).unwrap_or_default();
        let pictured = if record.id() == file.id() { pictured } else { pictured.within(&pages) };
        let is_other = part.document() == OTHER;
        record.status = if is_other { Status::Other } else { Status::Queued };
        let body = &mut record.body;
        body.name.clone_from(&file.body.name);
        body.part_of = Some(PartOf { file: file.id().to_owned(), pictured });
        body.version = self.sorts_into.iter().find(|root| root.name == part.document()).map_or(0, |root| root.version);
        (body.failure, body.failed_at) = (None, None);
        let source = Some(crate::ground::__private::store(&source.select_pages(|page| pages.contains(&page))));
        let change = Change::new(record, if is_other { Action::Split } else { Action::Enqueue }, actor);
        self.records.write(Change { revises: is_other || was_replaced, source, ..change }).await.map(drop)
    }
}
