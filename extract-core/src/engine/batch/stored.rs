//! Loading a document that has a record already: a queued file, or a part of a sorted one.

use std::sync::Arc;

use super::job::{Decode, blocking};
use crate::engine::error::Error;
use crate::engine::key::{Key, Status};
use crate::engine::pipeline::Loaded;
use crate::engine::record::{FILES, PartOf};
use crate::engine::records::Records;
use crate::engine::source::{Decoders, Input, InputFile, SourceError};

#[derive(Clone)]
pub(super) struct Stored {
    pub(super) records: Records,
    pub(super) key: Key,
    pub(super) decode: Arc<Decode>,
    /// It is wanted only while it is in the store's queue.
    pub(super) is_queued: bool,
    /// The batch found it in a file, and so it may be of any type.
    pub(super) is_part: bool,
    /// The file on disk with a part's pages selected. A later attempt reads them again, with the settings of its day.
    pub(super) file: Option<InputFile>,
}

impl Stored {
    pub(super) async fn load(self, decoders: Decoders) -> Result<Loaded, Error> {
        let record = self.records.existing(&self.key).await?;
        let is_new_part = record.status == Status::Queued && record.body.part_of.is_some();
        if let Some(file) = self.file.clone().filter(|_| !is_new_part) {
            return blocking(move || (self.decode)(file).map(Loaded::from)).await;
        }
        if let Some(part_of) = record.body.part_of {
            return self.part(part_of, decoders).await.map(Loaded::from);
        }
        let original = self.records.original(&record).await?.ok_or_else(gone)?;
        blocking(move || {
            let file = InputFile::from(&original).with_decoders(decoders);
            let file = record.name().into_iter().fold(file, InputFile::with_name);
            if let Some(files) = file.unpack()? {
                return Ok(Loaded::Container(files));
            }
            let mut input = (self.decode)(file)?;
            // A `decode` that makes an input of its own must not cost the record its file.
            input.original.get_or_insert(original);
            Ok(input.into())
        })
        .await
    }

    /// A part has its own text, so its file is not read, nor given to OCR, once more for each part.
    async fn part(&self, part_of: PartOf, decoders: Decoders) -> Result<Input, Error> {
        let input = Input::from(self.records.source(&self.key).await?.ok_or_else(gone)?);
        if !part_of.pictured.needs_file() {
            return Ok(input);
        }
        let record = self.records.existing(&Key::new(FILES, part_of.file)).await?;
        let Some(original) = self.records.original(&record).await? else {
            return Ok(input.with_warning("its pictures are gone, since another part of its file is erased"));
        };
        blocking(move || {
            let file = InputFile::from(&original).with_decoders(decoders);
            let file = record.name().into_iter().fold(file, InputFile::with_name);
            Ok(input.with_pictured(part_of.pictured, original, file))
        })
        .await
    }
}

fn gone() -> SourceError {
    SourceError::unreadable("the store no longer has the queued file")
}
