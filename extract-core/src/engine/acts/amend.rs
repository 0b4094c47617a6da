//! The acts that change a record's value: `amend`, `remove_item` and `patch`.

use jiff::Timestamp;

use crate::engine::dynamic::DynEngine;
use crate::engine::error::{Error, ErrorKind};
use crate::engine::judging::{Edit, Patch};
use crate::engine::key::Status;
use crate::engine::record::{Action, Amendment, Record};
use crate::json::Json;

impl DynEngine {
    /// See [`Engine::amend`](crate::engine::Engine::amend).
    pub async fn amend(
        &self,
        id: &str,
        revision: u64,
        actor: &str,
        pointer: &str,
        json: &str,
    ) -> Result<Record, Error> {
        let value = Json::parse(json).map_err(|error| {
            Error::usage_error(format!(
                "the new value is not JSON ({error}); write a number as 1287.99, and text or a date in double quotes"
            ))
        })?;
        let (record, mut edit) = self.begin_edit(id, revision).await?;
        let path = edit.set(pointer, value).ok_or_else(|| {
            Error::usage_error(
                "the pointer names nothing in the value; write it as /lines/0/amount, or /lines/- to add an item",
            )
        })?;
        self.write_amendment(record, edit, actor, path).await
    }

    /// See [`Engine::remove_item`](crate::engine::Engine::remove_item).
    pub async fn remove_item(&self, id: &str, revision: u64, actor: &str, pointer: &str) -> Result<Record, Error> {
        let (record, mut edit) = self.begin_edit(id, revision).await?;
        let list = edit
            .remove_item(pointer)
            .ok_or_else(|| Error::usage_error("the record has no list's item at the pointer; name one as /lines/0"))?;
        self.write_amendment(record, edit, actor, list.to_owned()).await
    }

    /// See [`Engine::patch`](crate::engine::Engine::patch).
    pub async fn patch(&self, id: &str, revision: u64, actor: &str, patch: &str) -> Result<Record, Error> {
        let patch = Patch::parse(patch).map_err(Error::usage_error)?;
        let text = patch.text.clone();
        let (record, mut edit) = self.begin_edit(id, revision).await?;
        patch.apply(&mut edit).map_err(Error::usage_error)?;
        if edit.is_empty() {
            return self.records.existing(record.key()).await;
        }
        let mut change = self.change(self.edited(record, edit, actor).await?, Action::Patch, actor);
        change.data.patch = Some(text);
        self.records.write(change).await
    }

    /// The record as [`patch`](Self::patch) would leave it, with the findings of the gates and the checks. Nothing is
    /// written, and the record keeps its revision. The value of a failed document is taken to be null, so that a patch can
    /// try one for [`add`](Self::add).
    ///
    /// # Errors
    ///
    /// As `patch`.
    pub async fn preview(&self, id: &str, revision: u64, actor: &str, patch: &str) -> Result<Record, Error> {
        let patch = Patch::parse(patch).map_err(Error::usage_error)?;
        let stored = self.records.load(&self.key(id), revision).await?;
        let (record, mut edit) = match stored.status {
            Status::Failed => (Record { status: Status::Extracted, ..stored }, Edit::new(Json::Null)),
            _ => self.begin_edit(id, revision).await?,
        };
        patch.apply(&mut edit).map_err(Error::usage_error)?;
        self.edited(record, edit, actor).await
    }

    async fn begin_edit(&self, id: &str, revision: u64) -> Result<(Record, Edit), Error> {
        self.judge.require_context()?;
        let mut record = self.load_open(id, revision).await?;
        let value = self.judge.upgrade(&mut record)?;
        Ok((record, Edit::new(value)))
    }

    async fn write_amendment(&self, record: Record, edit: Edit, actor: &str, path: String) -> Result<Record, Error> {
        let previous = edit.before().pointer(&path).map(Json::to_string);
        let mut change = self.change(self.edited(record, edit, actor).await?, Action::Amend, actor);
        change.data.path = Some(path);
        change.data.previous = previous;
        self.records.write(change).await
    }

    /// The record with the edited value, and all that the gates and the checks make of it.
    async fn edited(&self, record: Record, edit: Edit, actor: &str) -> Result<Record, Error> {
        let revision = Some(record.revision().saturating_add(1));
        let act =
            Amendment { path: String::new(), actor: actor.to_owned(), at: Timestamp::now(), disputed: None, revision };
        let source = self.records.source(record.key()).await?;
        let judged = self.assess(record, source, move |judge, record, source| {
            let rejected = |findings| {
                Error::new(ErrorKind::Rejected, "the amended value does not have the type's shape")
                    .with_findings(findings)
            };
            // Applying builds a pointer for each leaf, and only the type bounds the length of those.
            judge.shape(&edit.after().to_string()).map_err(rejected)?;
            let value = edit.apply(&mut record.body, &act).to_string();
            judge.judge(record, &value, source).map_err(rejected)
        });
        judged.await
    }
}
