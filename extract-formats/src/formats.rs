//! The decoder: it hands each file's work to this process or to a child, and has OCR read the scans.

use extract_core::engine::source::{Decoder, Input, InputFile, SourceError};

use crate::kind::Kind;
use crate::task::{self, Answer, Task};
use crate::truncation::is_cut_jpeg;
use crate::{Isolation, Ocr, PageImage};

/// Reads mail, DOCX, XLSX, HTML, CSV, XML and TIFF files, draws pages, and reads scans with [`Ocr`] if it has one.
#[derive(Clone, Debug, Default)]
pub struct Formats {
    isolation: Option<Isolation>,
    ocr: Option<Ocr>,
}

impl Formats {
    /// The extensions of the files that it reads and the engine alone does not, for
    /// [`FoundFiles::search_also`](extract_core::engine::source::FoundFiles::search_also).
    pub const EXTENSIONS: &[&str] = &["eml", "docx", "xlsx", "html", "htm", "csv", "tsv", "xml", "tif", "tiff"];

    /// It reads in this process, and without OCR.
    pub fn new() -> Formats {
        Formats::default()
    }

    /// Reads each file but plain text in a child process, also a PDF.
    #[must_use]
    pub fn with_isolation(self, isolation: Isolation) -> Formats {
        Formats { isolation: Some(isolation), ..self }
    }

    /// Reads scans, photos and the pictures within a PDF's pages.
    #[must_use]
    pub fn with_ocr(self, ocr: Ocr) -> Formats {
        Formats { ocr: Some(ocr), ..self }
    }

    /// How many pages of `file` can be [drawn](Self::page_image). It is 0 unless the file is a PDF or an image. It blocks.
    ///
    /// # Errors
    ///
    /// If the file is damaged or past a limit.
    pub fn page_count(&self, file: &InputFile) -> Result<u32, SourceError> {
        if !Kind::of(file).has_pages() {
            return Ok(0);
        }
        match self.perform(file, Task::Count)? {
            Answer::Count(count) => Ok(count),
            _ => Err(task::mismatch()),
        }
    }

    /// A page of a PDF or of a TIFF, or a photo, as a viewer shows it. Pages count from 1. It blocks.
    ///
    /// Its longer side has `side` pixels at the most, and never more than 6,000. An image is not scaled up. The
    /// [regions](extract_core::ground::Region) of the file's values can be drawn over it.
    ///
    /// # Errors
    ///
    /// With the code `pages` if there is no such page, and otherwise if the file is damaged or past a limit.
    pub fn page_image(&self, file: &InputFile, page: u32, side: u32) -> Result<PageImage, SourceError> {
        match self.perform(file, Task::Draw { page, side })? {
            Answer::Picture { width, height, bytes } => Ok(PageImage { width, height, bytes }),
            _ => Err(task::mismatch()),
        }
    }

    pub(crate) fn perform(&self, file: &InputFile, task: Task) -> Result<Answer, SourceError> {
        match &self.isolation {
            Some(isolation) => isolation.perform(file, task),
            None => task.perform(file),
        }
    }
}

impl Decoder for Formats {
    fn decode(&self, file: &InputFile) -> Result<Option<Input>, SourceError> {
        let input = match Kind::of(file) {
            Kind::Other => return Ok(None),
            Kind::Photo if is_cut_jpeg(file.bytes()) => {
                file.decode()?.with_warning("the image is cut off, so a part of it may be missing: get a whole copy")
            }
            // The engine looks only at the first bytes of a photo, which needs no child.
            Kind::Photo => file.decode()?,
            _ => match self.perform(file, Task::Decode)? {
                Answer::Input(input) => *input,
                _ => return Err(task::mismatch()),
            },
        };
        match &self.ocr {
            Some(ocr) if !input.scanned_pages().is_empty() => ocr.complete(input, file, self).map(Some),
            _ => Ok(Some(input)),
        }
    }

    fn unpack(&self, file: &InputFile) -> Result<Option<Vec<InputFile>>, SourceError> {
        if Kind::of(file) != Kind::Mail {
            return Ok(None);
        }
        match self.perform(file, Task::Unpack)? {
            Answer::Parts(parts) if parts.is_empty() => Ok(None),
            Answer::Parts(parts) => Ok(Some(parts.into_iter().map(InputFile::from).collect())),
            _ => Err(task::mismatch()),
        }
    }

    fn draw(&self, file: &InputFile, page: u32, side: u32) -> Result<Option<Vec<u8>>, SourceError> {
        Kind::of(file).has_pages().then(|| self.page_image(file, page, side).map(PageImage::into_bytes)).transpose()
    }
}
