//! A document that is ready for a model.

use std::path::Path;

use super::{InputFile, Pages, SourceError};
use crate::Source;
use crate::engine::hex;
use crate::engine::message::{Attachment, FileLimits, Message};
use crate::engine::stored_file::StoredFile;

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

    /// What was amiss and stopped nothing, such as a broken layout file. It quotes no text.
    pub fn warnings(&self) -> Vec<String> {
        self.warnings.iter().chain(self.source.warnings()).cloned().collect()
    }

    /// The message that gives the whole document to a model, which may or may not take files.
    ///
    /// # Errors
    ///
    /// If the document is empty or too large, or the model would miss an image or a scanned page.
    pub fn message(&self, takes_files: bool) -> Result<Message, SourceError> {
        self.message_within(takes_files.then_some(FileLimits::GENERAL))
    }

    /// As [`message`](Self::message), for a model with these limits, or with none if it takes no files.
    pub(crate) fn message_within(&self, limits: Option<FileLimits>) -> Result<Message, SourceError> {
        let text = self.passages.as_ref().unwrap_or(&self.source).text();
        if text.len() > MAX_TEXT_MIB << 20 {
            return Err(SourceError::too_large(format!("the text is larger than {MAX_TEXT_MIB} MiB: select pages")));
        }
        let (has_text, text_is_whole) = (!text.trim().is_empty(), self.scanned.is_empty());
        // A tokenizer makes little of a form feed, which would join the words on either side of it.
        let text = text.replace('\u{c}', "\n\n");
        let Some(file) = &self.file else {
            return if has_text { Ok(Message::user(text)) } else { Err(SourceError::no_text()) };
        };
        let file = if file.is_pdf() { file.clone().with_pages(self.source.pages().len()) } else { file.clone() };
        let fit = limits.map(|limits| limits.check(&file));
        if matches!(fit, Some(Ok(()))) {
            let text = if has_text { text } else { String::from("The document is the attached file.") };
            Ok(Message::user(text).with_file(file))
        } else if has_text && text_is_whole {
            Ok(Message::user(text))
        } else if let Some(Err(misfit)) = fit {
            let message = format!("{misfit}: {}", misfit.advice());
            Err(if misfit.is_too_large() { SourceError::too_large(message) } else { SourceError::unsupported(message) })
        } else if !file.is_pdf() {
            Err(SourceError::needs_files("the document is an image"))
        } else if has_text {
            let pages = Pages::of(&self.scanned);
            Err(SourceError::needs_files(format!("the selected pages include scans with no text layer ({pages})")))
        } else {
            Err(SourceError::needs_files("the PDF is a scan with no text layer"))
        }
    }
}

/// Text with pages and boxes, such as the result of OCR.
impl From<Source> for Input {
    fn from(source: Source) -> Input {
        Input::new(hex::sha256(source.text()), source)
    }
}
