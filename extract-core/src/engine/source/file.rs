//! From a file's bytes to an input: what kind of file it is, which pages count, and whose text is used.

use std::fmt;
use std::fs::File;
use std::io::Read as _;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::{Decoder, Decoders, Input, Pages, SourceError, layout, pdf};
use crate::Source;
use crate::engine::hex;
use crate::engine::message::Attachment;
use crate::engine::stored_file::StoredFile;
use crate::json::without_bom;

const MAX_FILE_MIB: u64 = 128;
/// The media type of a text whose charset was stated, without that charset.
const TEXT_IN: &str = "text/plain; charset=";
const TEXTS: [&str; 5] = ["pdf", "txt", "text", "md", "markdown"];
const IMAGES: [&str; 5] = ["png", "jpg", "jpeg", "gif", "webp"];

/// Whether a file in a folder is taken for a document, by its extension: PDF, text, Markdown, PNG, JPEG, GIF or WebP.
pub(super) fn is_document(path: impl AsRef<Path>) -> bool {
    has_extension(path.as_ref(), &TEXTS) || has_extension(path.as_ref(), &IMAGES)
}

pub(super) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|extension| found.eq_ignore_ascii_case(extension)))
}

/// A document's bytes, not yet decoded. Its [`hash`](Self::hash) tells cheaply whether it has been seen before.
#[derive(Clone)]
pub struct InputFile {
    pub(super) bytes: Arc<[u8]>,
    hash: String,
    path: Option<PathBuf>,
    layout: Option<PathBuf>,
    pages: Option<Pages>,
    pub(super) timeout: Duration,
    charset: Option<String>,
    decoders: Decoders,
    /// It was handed to a decoder, and so lacks the decoders that the caller gave it.
    is_with_decoder: bool,
}

impl InputFile {
    /// Reads the file. It blocks.
    ///
    /// # Errors
    ///
    /// If it cannot be read, or is larger than 128 MiB.
    pub fn open(path: impl AsRef<Path>) -> Result<InputFile, SourceError> {
        let path = path.as_ref();
        let file = InputFile::from_bytes(read_bounded(path)?);
        Ok(InputFile { path: Some(path.to_owned()), layout: layout::beside(path), ..file })
    }

    /// The bytes of a PDF, an image or UTF-8 text.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> InputFile {
        let bytes: Arc<[u8]> = bytes.into().into();
        InputFile {
            hash: hex::sha256(&bytes),
            bytes,
            path: None,
            layout: None,
            pages: None,
            timeout: Duration::from_secs(60),
            charset: None,
            decoders: Decoders::default(),
            is_with_decoder: false,
        }
    }

    /// Names a file that was given as bytes, as in `invoice.pdf`. Its extension helps to tell what kind it is.
    #[must_use]
    pub fn with_name(self, name: impl Into<PathBuf>) -> InputFile {
        InputFile { path: Some(name.into()), ..self }
    }

    /// Says which charset the file is in, as a mail does for a text attachment. A [`Decoder`] may heed it. The engine's
    /// own reading takes only UTF-8.
    #[must_use]
    pub fn with_charset(self, label: impl Into<String>) -> InputFile {
        InputFile { charset: Some(label.into()), ..self }
    }

    /// Lets `decoder` read the file, if no decoder that was given before does.
    #[must_use]
    pub fn with_decoder(mut self, decoder: impl Decoder + 'static) -> InputFile {
        self.decoders.push(decoder);
        self
    }

    pub(crate) fn with_decoders(self, decoders: Decoders) -> InputFile {
        InputFile { decoders, ..self }
    }

    /// Takes only these pages. They keep their numbers.
    #[must_use]
    pub fn with_pages(self, pages: impl Into<Pages>) -> InputFile {
        InputFile { pages: Some(pages.into()), ..self }
    }

    /// Takes the text and boxes from this Document Intelligence result, and not from one beside the file. If it is
    /// missing or broken, that is a [warning](Input::warnings).
    #[must_use]
    pub fn with_layout(self, path: impl Into<PathBuf>) -> InputFile {
        InputFile { layout: Some(path.into()), ..self }
    }

    /// How long a PDF may take to read: 60 seconds by default.
    #[must_use]
    pub fn with_timeout(self, timeout: Duration) -> InputFile {
        InputFile { timeout, ..self }
    }

    /// The SHA-256 of the bytes, in hexadecimal.
    pub fn hash(&self) -> &str {
        &self.hash
    }

    /// The file's content.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The path that it was opened by, or the name that it was given.
    pub fn name(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The charset that was [stated](Self::with_charset) for it.
    pub fn charset(&self) -> Option<&str> {
        self.charset.as_deref()
    }

    /// The pages that were [selected](Self::with_pages).
    pub fn pages(&self) -> Option<&Pages> {
        self.pages.as_ref()
    }

    /// The path of its layout file, which was [given](Self::with_layout) or lies beside it.
    pub fn layout(&self) -> Option<&Path> {
        self.layout.as_deref()
    }

    /// How long it [may take](Self::with_timeout) to read.
    pub fn timeout(&self) -> Duration {
        self.timeout
    }

    /// Whether its name ends in one of these extensions, in either letter case. Give them without the dot.
    pub fn has_extension(&self, extensions: &[&str]) -> bool {
        self.name().is_some_and(|path| has_extension(path, extensions))
    }

    /// The files within it, if a [`Decoder`] takes it for a container. They have the same decoders. It blocks.
    ///
    /// # Errors
    ///
    /// If it is a container that cannot be opened, or that holds nothing.
    pub fn unpack(&self) -> Result<Option<Vec<InputFile>>, SourceError> {
        let bare = self.for_decoders();
        let Some(files) = self.decoders.first(|decoder| decoder.unpack(&bare))? else { return Ok(None) };
        if files.is_empty() {
            return Err(SourceError::no_text());
        }
        Ok(Some(files.into_iter().map(|file| file.with_decoders(self.decoders.clone())).collect()))
    }

    /// Finds the text and the pages. It blocks.
    ///
    /// # Errors
    ///
    /// If the file is of another kind, damaged, or locked by a password, or has none of the selected pages.
    pub fn decode(&self) -> Result<Input, SourceError> {
        let span = tracing::debug_span!("decode", bytes = self.bytes.len());
        let _entered = span.enter();
        let bare = self.for_decoders();
        let mut input = match self.decoders.first(|decoder| decoder.decode(&bare))? {
            Some(input) if input.is_unread_scan() => {
                self.with_layout_applied(Input { hash: self.hash.clone(), ..input })
            }
            Some(input) => Input { hash: self.hash.clone(), ..input },
            None => self.with_layout_applied(self.own_text()?),
        };
        let original = self.original();
        let media_type = input.media_type.clone().unwrap_or(original.media_type);
        input.original = Some(StoredFile { media_type, ..original });
        input.origin = Some(self.clone());
        input.name = self.name().map(|name| name.display().to_string());
        if let Some(pages) = &self.pages {
            self.select(&mut input, pages)?;
        }
        let (pages, scanned) = (input.source.pages().len(), input.scanned.len());
        tracing::debug!(pages, scanned, text_bytes = input.source.text().len(), "decoded");
        Ok(input)
    }

    /// A picture of a page, if a decoder draws one.
    pub(super) fn draw(&self, page: u32, side: u32) -> Result<Option<Attachment>, SourceError> {
        let bare = self.for_decoders();
        let Some(bytes) = self.decoders.first(|decoder| decoder.draw(&bare, page, side))? else { return Ok(None) };
        let media_type = image_type(&bytes).ok_or_else(|| SourceError::unsupported("a decoder drew no image"))?;
        Ok(Some(Attachment::new(media_type, bytes.into())))
    }

    fn for_decoders(&self) -> InputFile {
        InputFile { decoders: Decoders::default(), is_with_decoder: true, ..self.clone() }
    }

    fn select(&self, input: &mut Input, pages: &Pages) -> Result<(), SourceError> {
        let count = input.source.pages().len();
        input.source = input.source.select_pages(|page| pages.contains(page));
        input.scanned.retain(|page| pages.contains(*page));
        let may_be_drawn = self.is_with_decoder || !self.decoders.is_empty();
        match input.source.pages().len() {
            0 => Err(SourceError::pages(format!("the document has none of the pages {pages}: it has {count}"))),
            selected if selected == count => Ok(()),
            // The file can only be sent whole, which would show the model the pages that were left out.
            _ if input.scanned.is_empty() || may_be_drawn => {
                input.file = None;
                Ok(())
            }
            _ => Err(SourceError::scan_is_sent_whole()),
        }
    }

    fn own_text(&self) -> Result<Input, SourceError> {
        let input = |source| Input::new(self.hash.clone(), source);
        let attached = |media_type| Some(Attachment::new(media_type, Arc::clone(&self.bytes)));
        if let Some(media_type) = image_type(&self.bytes) {
            return Ok(Input { file: attached(media_type), scanned: vec![1], ..input(Source::new("")) });
        }
        if self.is_pdf() {
            let pdf::Text { source, scanned, warnings } = pdf::read(&self.bytes, self.pages.clone(), self.timeout)?;
            let file = attached(Attachment::PDF).filter(|_| !scanned.is_empty());
            return Ok(Input { file, scanned, warnings, ..input(source) });
        }
        if self.has_extension(&["json"]) {
            return Source::from_layout(&self.bytes).map(input).map_err(SourceError::unsupported);
        }
        if self.has_extension(&IMAGES) {
            return Err(SourceError::unreadable("the file is named as an image, but is damaged or is none"));
        }
        let text =
            str::from_utf8(without_bom(&self.bytes)).ok().filter(|text| !text.contains('\0')).ok_or_else(|| {
                SourceError::unsupported(
                    "the file is not a PDF, a PNG, JPEG, GIF or WebP image, or UTF-8 text: save it as one",
                )
            })?;
        Ok(input(Source::new(text.replace("\r\n", "\n"))))
    }

    /// The file as a store keeps it.
    pub(crate) fn original(&self) -> StoredFile {
        // The label came from a mail, and the media type may end up in a header.
        let is_label =
            |label: &&str| label.len() <= 40 && label.bytes().all(|c| c.is_ascii_alphanumeric() || b"-_".contains(&c));
        let media_type = match (image_type(&self.bytes), self.charset().filter(is_label)) {
            (Some(media_type), _) => media_type.to_owned(),
            _ if self.is_pdf() => Attachment::PDF.to_owned(),
            (_, Some(label)) if !label.eq_ignore_ascii_case("utf-8") => format!("{TEXT_IN}{label}"),
            _ if str::from_utf8(&self.bytes).is_ok() => String::from("text/plain"),
            _ => String::from("application/octet-stream"),
        };
        StoredFile { hash: self.hash.clone(), media_type, bytes: Arc::clone(&self.bytes) }
    }

    pub(super) fn is_pdf(&self) -> bool {
        self.has_extension(&["pdf"]) || self.bytes.starts_with(b"%PDF-")
    }

    fn with_layout_applied(&self, input: Input) -> Input {
        let Some(path) = self.layout.as_deref().filter(|_| !self.has_extension(&["json"])) else { return input };
        match layout::read(path).and_then(|layout| layout::require_same_file(&input, &layout).map(|()| layout)) {
            Ok(layout) => Input { source: layout, scanned: Vec::new(), ..input },
            Err(reason) => input.with_warning(format!("the layout file is not used: {reason}")),
        }
    }
}

pub(super) fn image_type(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => Some("image/png"),
        [0xFF, 0xD8, 0xFF, ..] => Some("image/jpeg"),
        [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => Some("image/gif"),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some("image/webp"),
        _ => None,
    }
}

pub(super) fn read_bounded(path: &Path) -> Result<Vec<u8>, SourceError> {
    let unreadable =
        |error: std::io::Error| SourceError::unreadable(format!("the file cannot be read: {error}")).with_source(error);
    let (file, limit, mut bytes) = (File::open(path).map_err(unreadable)?, MAX_FILE_MIB << 20, Vec::new());
    // A pipe has no length, so the reading is bounded too.
    if file.metadata().map_err(unreadable)?.len() > limit
        || file.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64 > limit
    {
        return Err(SourceError::too_large(format!("the file is larger than {MAX_FILE_MIB} MiB: split it")));
    }
    Ok(bytes)
}

/// A record's original, in the charset that was stated for it. Give it the record's [name](InputFile::with_name) too.
impl From<&StoredFile> for InputFile {
    fn from(stored: &StoredFile) -> InputFile {
        let charset = stored.media_type().strip_prefix(TEXT_IN);
        charset.into_iter().fold(InputFile::from_bytes(stored.bytes()), InputFile::with_charset)
    }
}

impl fmt::Debug for InputFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("InputFile")
            .field("bytes", &self.bytes.len())
            .field("pages", &self.pages)
            .finish_non_exhaustive()
    }
}
