//! A document that is ready for a model.

use std::collections::BTreeMap;
use std::path::Path;

use super::{InputFile, Pages, SourceError};
use crate::Source;
use crate::engine::hex;
use crate::engine::message::Attachment;
use crate::engine::stored_file::StoredFile;
use crate::ground::PageWords;

/// About two million tokens, which is past the context of any provider.
pub(in crate::engine) const MAX_TEXT_MIB: usize = 8;

/// A document for a model: its text, and the file itself if that is an image or a scan. `Debug` shows no text.
///
/// ```
/// use extract_core::engine::source::Input;
///
/// let input = Input::chunks(["Invoice 1042", "Total 53.55"]);
/// assert_eq!(input.source().text(), "Invoice 1042\n\nTotal 53.55");
/// ```
#[derive(Clone, Debug)]
pub struct Input {
    pub(super) hash: String,
    pub(super) source: Source,
    /// What the model reads, where that is not the source's text.
    pub(super) passages: Option<Source>,
    pub(super) file: Option<Attachment>,
    /// Pages that show something which the text lacks.
    pub(super) scanned: Vec<u32>,
    pub(super) warnings: Vec<String>,
    /// What its decoder says that the original is.
    pub(super) media_type: Option<String>,
    /// The original with its decoders, which may draw its pages.
    pub(super) origin: Option<InputFile>,
    /// The file that it was read from.
    pub(crate) original: Option<StoredFile>,
    /// What that file is called.
    pub(crate) name: Option<String>,
}

impl Input {
    /// Plain text or Markdown, which is sent as it is. A form feed ends a page.
    pub fn text(text: impl Into<String>) -> Input {
        Input::from(Source::new(text))
    }

    /// Passages from a search layer of your own, in the order given, with a blank line between them.
    pub fn chunks(chunks: impl IntoIterator<Item = impl Into<String>>) -> Input {
        Input::text(chunks.into_iter().map(Into::into).collect::<Vec<String>>().join("\n\n"))
    }

    /// A document of this many pages, which are pictures and have no text yet, as a [`Decoder`](super::Decoder) finds
    /// it. A model sees the pages that the decoder [draws](super::Decoder::draw).
    pub fn scan(pages: u32) -> Input {
        let source = Source::from_pages((0..pages).map(|_| PageWords::new(0.0, 0.0)));
        Input { scanned: (1..=pages).collect(), ..Input::from(source) }
    }

    /// Reads a file, and any layout file beside it. It blocks. [`InputFile`] can also select pages.
    ///
    /// # Errors
    ///
    /// As [`InputFile::open`] and [`InputFile::decode`].
    pub fn read(path: impl AsRef<Path>) -> Result<Input, SourceError> {
        InputFile::open(path)?.decode()
    }

    /// Reads the bytes of a PDF, an image or UTF-8 text. It blocks.
    ///
    /// # Errors
    ///
    /// As [`InputFile::decode`].
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Input, SourceError> {
        InputFile::from_bytes(bytes).decode()
    }

    pub(super) fn new(hash: String, source: Source) -> Input {
        Input {
            hash,
            source,
            passages: None,
            file: None,
            scanned: Vec::new(),
            warnings: Vec::new(),
            media_type: None,
            origin: None,
            original: None,
            name: None,
        }
    }

    /// Changes the source, as in `input.map_source(|source| source.with_dates(DateOrder::Dmy))`.
    #[must_use]
    pub fn map_source(self, change: impl FnOnce(Source) -> Source) -> Input {
        Input { source: change(self.source), ..self }
    }

    /// Says that something of the document could not be read. The record is then flagged with `source_warning`.
    /// `warning` is printed and logged, so it must quote nothing from the document.
    #[must_use]
    pub fn with_warning(mut self, warning: impl Into<String>) -> Input {
        self.warnings.push(warning.into());
        self
    }

    /// Adds what OCR read on the pages with these numbers, which then no longer count as [scanned](Self::scanned_pages).
    /// A page keeps its own text. The new words follow it, but for those that stand where the page has a word already.
    #[must_use]
    pub fn with_recognized(mut self, pages: impl IntoIterator<Item = (u32, PageWords)>) -> Input {
        let pages: BTreeMap<u32, PageWords> = pages.into_iter().collect();
        self.scanned.retain(|page| !pages.contains_key(page));
        self.map_source(|source| source.with_recognized(&pages))
    }

    /// Says what kind of file the original is, such as `image/tiff`. The record keeps that with the file.
    #[must_use]
    pub fn with_media_type(self, media_type: impl Into<String>) -> Input {
        Input { media_type: Some(media_type.into()), ..self }
    }

    /// Whether it is as [`scan`](Self::scan) made it, so that no layout file has been tried for it.
    pub(super) fn is_unread_scan(&self) -> bool {
        self.file.is_none() && self.warnings.is_empty() && self.media_type.is_some() && !self.scanned.is_empty()
    }

    /// The source as a record keeps it, with all of the input's warnings.
    pub(crate) fn source_to_keep(&self) -> Source {
        self.source.clone().with_warnings(self.warnings())
    }

    /// The SHA-256 of the file's bytes, or of the text if there was no file, in hexadecimal.
    pub fn hash(&self) -> &str {
        &self.hash
    }

    /// The text that values are grounded in, which the model reads too, except after
    /// [`with_layout`](Self::with_layout). An image without a layout has none.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The image or scanned PDF.
    pub fn file(&self) -> Option<&Attachment> {
        self.file.as_ref()
    }

    /// The numbers of the pages that show writing which the text lacks.
    pub fn scanned_pages(&self) -> &[u32] {
        &self.scanned
    }

    /// What was amiss and stopped nothing, such as a broken layout file. It quotes no text.
    pub fn warnings(&self) -> Vec<String> {
        let scanned = (!self.scanned.is_empty()).then(|| {
            let pages = Pages::of(&self.scanned);
            format!(
                "no text and no usable layout file for the scanned pages ({pages}), so no value can be located on them"
            )
        });
        self.warnings.iter().cloned().chain(scanned).chain(self.source.warnings().iter().cloned()).collect()
    }
}

/// Text with pages and boxes, such as the result of OCR.
impl From<Source> for Input {
    fn from(source: Source) -> Input {
        Input::new(hex::sha256(source.text()), source)
    }
}
