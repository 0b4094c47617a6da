//! `add`: a record without a model.

use jiff::Timestamp;

use crate::engine::dynamic::DynEngine;
use crate::engine::error::{Error, ErrorKind};
use crate::engine::key::Status;
use crate::engine::pipeline::{Author, require_id, require_open, with_conventions_of};
use crate::engine::record::{Action, Amendment, Record};
use crate::engine::source::Input;

impl DynEngine {
    /// See [`Engine::add`](crate::engine::Engine::add).
    pub async fn add(&self, id: &str, input: Input, actor: &str, json: &str) -> Result<Record, Error> {
        require_id(id)?;
        let value = self.judge.shape(json).map_err(|findings| {
            Error::new(ErrorKind::Rejected, "the value does not have the type's shape").with_findings(findings)
        })?;
        let record = self.load_or_blank(id).await?;
        if !matches!(record.status, Status::Failed | Status::Queued) {
            require_open(&record)?;
            return Err(Error::new(ErrorKind::WrongStatus, "the document has a value already; amend or patch it"));
        }
        self.require_unsplit(&record).await?;
        let input = with_conventions_of(&record, input);
        let author = Author { actor, name: input.name.as_deref() };
        let earlier_file = record.body.original.clone();
        let mut change = self.new_value(record, &value, &[], &input, Action::Add, author).await?;
        // An amendment of the whole keeps the value from a later extraction. It vouches for no leaf.
        let body = &mut change.record.body;
        // A file that could not be read gives no input, and is still the record's document.
        body.original = body.original.take().or(earlier_file);
        let (actor, revision) = (actor.to_owned(), Some(body.revision.saturating_add(1)));
        body.amendments =
            vec![Amendment { path: String::new(), actor, at: Timestamp::now(), disputed: None, revision }];
        self.records.write(change).await
    }
}
