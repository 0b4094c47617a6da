//! Some pages of a document as an input of their own, without reading the file again.

use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::file::image_type;
use super::{Input, InputFile};
use crate::Source;
use crate::engine::message::Attachment;
use crate::engine::stored_file::StoredFile;

/// What a model must be shown of a document beside its text.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Pictured {
    scanned: Vec<u32>,
    is_image: bool,
    /// The file itself goes with the text.
    is_attached: bool,
}

impl Pictured {
    /// What is left of it for some of the pages. The file is no longer attached, as it would show the others.
    pub(crate) fn within(&self, pages: &RangeInclusive<u32>) -> Pictured {
        let scanned = self.scanned.iter().copied().filter(|page| pages.contains(page)).collect();
        Pictured { scanned, is_image: self.is_image, is_attached: false }
    }

    pub(crate) fn needs_file(&self) -> bool {
        *self != Pictured::default()
    }
}

impl Input {
    /// Gives the model `text` in place of the source's.
    pub(crate) fn with_text_for_model(self, text: String) -> Input {
        Input { passages: Some(Source::new(text)), ..self }
    }

    /// Only these of its pages, unless they are blank. The file is not attached, as it would show the others.
    pub(crate) fn within(&self, pages: &RangeInclusive<u32>) -> Option<Input> {
        let source = self.source.select_pages(|page| pages.contains(&page));
        let scanned = self.pictured().within(pages).scanned;
        let is_blank = source.text().trim().is_empty() && scanned.is_empty();
        (!is_blank).then(|| Input { source, scanned, passages: None, file: None, ..self.clone() })
    }

    /// Whether only some pages of its file were asked for.
    pub(crate) fn is_selection(&self) -> bool {
        self.origin.as_ref().is_some_and(|file| file.pages().is_some())
    }

    /// The source with the warnings that concern every page, and so without the one that names the scanned pages.
    pub(crate) fn source_for_parts(&self) -> Source {
        self.source.clone().with_warnings([&self.warnings, self.source.warnings()].concat())
    }

    pub(crate) fn pictured(&self) -> Pictured {
        let is_image = self.original.as_ref().is_some_and(|original| original.media_type.starts_with("image/"));
        Pictured { scanned: self.scanned.clone(), is_image, is_attached: self.file.is_some() }
    }

    /// Gives an input that was made of a stored source its pictures back. `file` has the bytes of `original`.
    pub(crate) fn with_pictured(self, pictured: Pictured, original: StoredFile, file: InputFile) -> Input {
        let media_type = image_type(original.bytes()).unwrap_or(Attachment::PDF);
        let attached = pictured.is_attached.then(|| Attachment::new(media_type, Arc::clone(&original.bytes)));
        Input { file: attached, scanned: pictured.scanned, origin: Some(file), original: Some(original), ..self }
    }
}
