//! Reading a record in order to change it.

use crate::engine::dynamic::DynEngine;
use crate::engine::error::{Error, ErrorKind};
use crate::engine::judging::format1;
use crate::engine::key::{Key, Status};
use crate::engine::record::Record;
use crate::engine::records::Records;

impl Records {
    /// The record with all that format 2 keeps, which for one of format 1 is worked out from its trail and its source.
    pub(crate) async fn completed(&self, mut record: Record) -> Result<Record, Error> {
        if record.body.vouched.is_none() {
            let trail = self.trail_without_files(record.key()).await?;
            format1::complete(&mut record, &trail);
            let source = self.source(record.key()).await?;
            record.body.conventions = source.map(|source| source.conventions()).unwrap_or_default();
        }
        Ok(record)
    }

    /// The record under `key`, which must still be at `revision`.
    pub(crate) async fn load(&self, key: &Key, revision: u64) -> Result<Record, Error> {
        let record = self.existing(key).await?;
        require_revision(&record, revision)?;
        self.completed(record).await
    }
}

impl DynEngine {
    /// The open record of the document `id`, which must still be at `revision` and of a version that this build knows.
    pub(crate) async fn load_open(&self, id: &str, revision: u64) -> Result<Record, Error> {
        let record = self.records.load(&self.key(id), revision).await?;
        require_open(&record)?;
        self.judge.require_known_version(&record).map(|()| record)
    }

    /// The record of the document `id` in any status, or a blank one if there is none.
    pub(crate) async fn load_or_blank(&self, id: &str) -> Result<Record, Error> {
        match self.records.get(&self.key(id)).await? {
            Some(record) => self.records.completed(record).await,
            None => Ok(Record::blank(self.key(id))),
        }
    }
}

pub(crate) fn require_revision(record: &Record, revision: u64) -> Result<(), Error> {
    if record.revision() == revision {
        return Ok(());
    }
    let now = record.revision();
    let message = format!("conflict: the record is at revision {now}, not {revision}; read it again");
    Err(Error::new(ErrorKind::Conflict, message))
}

pub(crate) fn require_open(record: &Record) -> Result<(), Error> {
    let message = match record.status {
        Status::Extracted => return Ok(()),
        Status::Submitted => "the record is submitted, and frozen; reopen it first",
        Status::Rejected => "the record is rejected; reopen it first",
        Status::Erased => "the record is erased",
        Status::Queued => "the document is queued, and has no value yet",
        Status::Unpacked => "the file is a container, and its parts are records of their own",
        Status::Sorted => "the file is sorted, and its parts are records of their own",
        Status::Other => "the pages are of no known type; change the file's sorting first",
        Status::Failed => {
            "the document has no value, because its extraction failed; extract it again, or add its value"
        }
    };
    Err(Error::new(ErrorKind::WrongStatus, message))
}
