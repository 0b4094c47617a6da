//! The queue of files that wait in the store for a worker: how a file enters it, and how one leaves it without a model.

use jiff::Timestamp;

use super::attempts::is_providers_fault;
use super::lease::Lease;
use crate::engine::dynamic::DynEngine;
use crate::engine::error::{Error, ErrorKind};
use crate::engine::key::Status;
use crate::engine::record::{Action, FileReference, Record};
use crate::engine::records::Change;
use crate::engine::source::{InputFile, SourceError};

/// How many containers may stand around a document, as a mail in a mail does.
const MAX_NESTING: usize = 8;

impl DynEngine {
    /// See [`Engine::enqueue`](crate::engine::Engine::enqueue).
    pub async fn enqueue(&self, file: InputFile, actor: &str) -> Result<Record, Error> {
        self.require_unsplit(&self.load_or_blank(file.hash()).await?).await?;
        self.enqueue_within(file, actor, 0).await
    }

    /// Queues a file that lay within this many containers.
    async fn enqueue_within(&self, file: InputFile, actor: &str, nesting: usize) -> Result<Record, Error> {
        if self.records.store.file_store().is_none() {
            return Err(Error::set_up("this store cannot queue files; implement `FileStore` and `Store::file_store`"));
        }
        let (key, original) = (self.key(file.hash()), file.original());
        loop {
            let mut record = match self.records.get(&key).await? {
                None => Record::blank(key.clone()),
                Some(record) if record.status == Status::Failed && record.failure().is_some_and(is_providers_fault) => {
                    self.records.completed(record).await?
                }
                Some(record) => return Ok(record),
            };
            record.status = Status::Queued;
            let body = &mut record.body;
            body.name = file.name().map(|name| name.display().to_string()).or(body.name.take());
            body.original = Some(FileReference::from(&original));
            body.queued_within = Some(nesting);
            body.attempts = 0;
            body.version = self.judge.root().version;
            body.fingerprint.clone_from(&self.judge.fingerprint);
            let files = vec![original.clone()];
            let change = Change { revises: false, files, ..self.change(record, Action::Enqueue, actor) };
            match self.records.write(change).await {
                // Another upload of the same bytes came first, and the next look finds its record.
                Err(error) if error.kind() == ErrorKind::Conflict => {}
                written => return written,
            }
        }
    }

    /// Queues the files of a container, and only then takes the container out of the queue, so that a crash loses none.
    pub(super) async fn write_unpacked(
        &self,
        mut container: Record,
        files: Vec<InputFile>,
        actor: &str,
        lease: &Lease,
    ) -> Result<Vec<Record>, Error> {
        let (nesting, mut parts) = (container.body.queued_within.unwrap_or_default() + 1, Vec::<Record>::new());
        require_nesting(nesting)?;
        for (file, number) in files.into_iter().zip(1..) {
            if parts.iter().all(|part| part.id() != file.hash()) {
                let name = part_name(container.name(), &file, number);
                parts.push(self.enqueue_within(file.with_name(name), actor, nesting).await?);
            }
        }
        container.status = Status::Unpacked;
        container.body.parts = parts.iter().map(|part| part.id().to_owned()).collect();
        // The container's file goes, or erasing a part would leave that part's bytes in the store.
        container.body.original = None;
        let holder = Some(lease.holder().to_owned());
        self.records.write(Change { holder, ..self.change(container, Action::Unpack, actor) }).await?;
        Ok(parts)
    }

    /// Takes a file out of the queue without asking a model, with the reason in its trail.
    pub(super) async fn write_given_up(
        &self,
        mut record: Record,
        error: &Error,
        actor: &str,
        lease: &Lease,
    ) -> Result<Record, Error> {
        record.status = Status::Failed;
        record.body.failure = Some(error.code().to_owned());
        record.body.failed_at = Some(Timestamp::now());
        let mut change = self.change(record, Action::ExtractFailed, actor);
        change.revises = false;
        change.holder = Some(lease.holder().to_owned());
        change.summary.failure = Some(error.code().to_owned());
        change.data.reason = Some(error.to_string());
        self.records.write(change).await
    }
}

/// Refuses the files that lie within this many containers, if those are too many.
pub(crate) fn require_nesting(nesting: usize) -> Result<(), SourceError> {
    if nesting <= MAX_NESTING {
        return Ok(());
    }
    Err(SourceError::too_large(format!("the file lies within more than {MAX_NESTING} containers: unpack it first")))
}

/// What the file with this number in a container is called, as in `april.eml/invoice.pdf`.
pub(crate) fn part_name(container: Option<&str>, file: &InputFile, number: usize) -> String {
    let own = file.name().map_or_else(|| number.to_string(), |name| name.display().to_string());
    format!("{}/{own}", container.unwrap_or_default())
}
