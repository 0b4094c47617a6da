//! The opening for kinds of file that the engine does not read itself.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use super::{Input, InputFile, SourceError};

/// Turns a file's bytes into an [`Input`], or into several files that each become one.
///
/// Decoders are asked in the order in which they were given, and the engine's own reading comes last. Each method may
/// block. The file that they are given has no decoders, so [`InputFile::decode`] on it is the engine's own reading.
///
/// ```
/// use extract_core::engine::source::{Decoder, Input, InputFile, SourceError};
///
/// /// Reads files that were saved in Latin-1.
/// struct Latin1;
///
/// impl Decoder for Latin1 {
///     fn decode(&self, file: &InputFile) -> Result<Option<Input>, SourceError> {
///         if !file.has_extension(&["prn"]) {
///             return Ok(None);
///         }
///         Ok(Some(Input::text(file.bytes().iter().map(|byte| char::from(*byte)).collect::<String>())))
///     }
/// }
///
/// let file = InputFile::from_bytes(*b"M\xFCller").with_name("till.prn").with_decoder(Latin1);
/// assert_eq!(file.decode()?.source().text(), "Müller");
/// # Ok::<(), SourceError>(())
/// ```
pub trait Decoder: Send + Sync {
    /// The document in `file`, or `None` if the file is not of this decoder's kind.
    ///
    /// The input then gets the file's hash, is cut to the selected pages, and keeps the file as its original.
    ///
    /// # Errors
    ///
    /// If the file is of this kind and cannot be read.
    fn decode(&self, file: &InputFile) -> Result<Option<Input>, SourceError>;

    /// The files in a container, such as the attachments of a mail, or `None` if `file` is no container.
    ///
    /// A batch makes a document of each, with the id of its own bytes. It unpacks on every run, and decodes only what has
    /// no record yet, so leave the costly work to [`decode`](Self::decode).
    ///
    /// # Errors
    ///
    /// If the file is a container and cannot be opened.
    fn unpack(&self, file: &InputFile) -> Result<Option<Vec<InputFile>>, SourceError> {
        let _ = file;
        Ok(None)
    }

    /// A page of `file` as a PNG or JPEG image whose sides have `side` pixels at the most, or `None` if this decoder does
    /// not draw such a file. Pages count from 1.
    ///
    /// The engine asks for it if a model takes images, but not the file itself.
    ///
    /// # Errors
    ///
    /// If the file is of this kind and the page cannot be drawn.
    fn draw(&self, file: &InputFile, page: u32, side: u32) -> Result<Option<Vec<u8>>, SourceError> {
        let _ = (file, page, side);
        Ok(None)
    }
}

impl<D: Decoder + ?Sized> Decoder for Arc<D> {
    fn decode(&self, file: &InputFile) -> Result<Option<Input>, SourceError> {
        (**self).decode(file)
    }

    fn unpack(&self, file: &InputFile) -> Result<Option<Vec<InputFile>>, SourceError> {
        (**self).unpack(file)
    }

    fn draw(&self, file: &InputFile, page: u32, side: u32) -> Result<Option<Vec<u8>>, SourceError> {
        (**self).draw(file, page, side)
    }
}

/// Decoders, in the order in which they are asked. The wrapper keeps [`InputFile`] unwind safe.
#[derive(Clone, Default)]
pub(crate) struct Decoders(Vec<Arc<AssertUnwindSafe<Box<dyn Decoder>>>>);

impl Decoders {
    pub(crate) fn push(&mut self, decoder: impl Decoder + 'static) {
        self.0.push(Arc::new(AssertUnwindSafe(Box::new(decoder))));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The answer of the first decoder that has one.
    pub(super) fn first<T>(
        &self,
        ask: impl Fn(&dyn Decoder) -> Result<Option<T>, SourceError>,
    ) -> Result<Option<T>, SourceError> {
        self.0.iter().find_map(|decoder| ask(&*decoder.0).transpose()).transpose()
    }
}

impl fmt::Debug for Decoders {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Decoders").field(&self.0.len()).finish()
    }
}
