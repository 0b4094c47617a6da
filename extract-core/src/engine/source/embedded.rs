//! Files inside a PDF.

use std::fmt;

use super::{InputFile, SourceError, pdf};

/// A file that a PDF carries, from [`InputFile::embedded_files`]. `Debug` shows only its size.
#[derive(Clone)]
pub struct EmbeddedFile {
    name: String,
    bytes: Vec<u8>,
}

impl EmbeddedFile {
    pub(super) fn new(path: &str, bytes: Vec<u8>) -> EmbeddedFile {
        let name = path.rsplit(['/', '\\', ':']).next().filter(|name| !matches!(*name, "." | ".."));
        EmbeddedFile { name: name.unwrap_or_default().replace(char::is_control, ""), bytes }
    }

    /// Its name without any folder, such as `factur-x.xml`. The sender chose it, and it may be empty or repeated.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its content.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

impl fmt::Debug for EmbeddedFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EmbeddedFile").field("bytes", &self.bytes.len()).finish_non_exhaustive()
    }
}

impl InputFile {
    /// The files that a PDF carries, such as the XML of a Factur-X or ZUGFeRD invoice. A file of another kind has none.
    /// It blocks.
    ///
    /// # Errors
    ///
    /// If the PDF or a file in it is damaged or locked by a password, or it holds more than 1,000 files or 64 MiB.
    pub fn embedded_files(&self) -> Result<Vec<EmbeddedFile>, SourceError> {
        if self.is_pdf() { pdf::embedded_files(&self.bytes, self.timeout) } else { Ok(Vec::new()) }
    }
}
