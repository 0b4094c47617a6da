//! What a model is sent for an input: its text, with the file itself or with pictures of its pages.

use super::input::MAX_TEXT_MIB;
use super::{Input, Pages, SourceError};
use crate::engine::message::{Attachment, FileLimits, Message, Misfit};
use crate::ground::Page;

/// The longer side of a page's picture. Anthropic takes no more in a request with over 20 pictures.
const PICTURE_SIDE: u32 = 2000;
/// The most pictures of one document, which is what Anthropic's models with a small context take.
const MAX_PICTURES: usize = 100;
const ONLY_A_FILE: &str = "The document is the attached file.";

impl Input {
    /// The message that gives the whole document to a model, which may or may not take files.
    ///
    /// # Errors
    ///
    /// If the document is empty or too large, or the model would miss an image or a scanned page.
    pub fn message(&self, takes_files: bool) -> Result<Message, SourceError> {
        match self.messages_within(takes_files.then_some(FileLimits::GENERAL))? {
            (message, more) if more.is_empty() => Ok(message),
            _ => Err(SourceError::too_large("the document needs several pictures, and one message has one file")),
        }
    }

    /// The first message and those that follow it, for a model with these limits, or with none if it takes no files.
    /// It blocks if pages have to be drawn.
    pub(crate) fn messages_within(&self, limits: Option<FileLimits>) -> Result<(Message, Vec<Message>), SourceError> {
        let text = self.passages.as_ref().unwrap_or(&self.source).text();
        if text.len() > MAX_TEXT_MIB << 20 {
            return Err(SourceError::too_large(format!("the text is larger than {MAX_TEXT_MIB} MiB: select pages")));
        }
        // A tokenizer makes little of a form feed, which would join the words on either side of it.
        let text = Some(text.replace('\u{c}', "\n\n")).filter(|text| !text.trim().is_empty());
        let pages = self.source.pages().len();
        let file = self.file.clone().map(|file| if file.is_pdf() { file.with_pages(pages) } else { file });
        let fit = limits.zip(file.as_ref()).map(|(limits, file)| limits.check(file));
        if let (Some(Ok(())), Some(file)) = (fit, file) {
            return Ok((Message::user(text.as_deref().unwrap_or(ONLY_A_FILE)).with_file(file), Vec::new()));
        }
        let pictures = limits.map_or(Ok(Vec::new()), |limits| self.pictures(&limits));
        let pictures = if self.scanned.is_empty() { pictures.unwrap_or_default() } else { pictures? };
        let mut messages = with_pictures(text.as_deref(), pictures);
        match (messages.next(), text.as_deref()) {
            (Some(first), _) => Ok((first, messages.collect())),
            (None, Some(text)) if self.scanned.is_empty() => Ok((Message::user(text), Vec::new())),
            (None, text) => Err(self.refusal(limits, fit.and_then(Result::err), text.is_some())),
        }
    }

    /// The scanned pages, or all pages of an image. There are none if no decoder draws them.
    fn pictures(&self, limits: &FileLimits) -> Result<Vec<(u32, Attachment)>, SourceError> {
        let Some(origin) = &self.origin else { return Ok(Vec::new()) };
        let all = self.source.pages().iter().map(Page::number);
        let pages: Vec<u32> = all.filter(|page| self.is_image() || self.scanned.contains(page)).collect();
        let (mut pictures, mut bytes) = (Vec::new(), 0);
        for page in &pages {
            let Some(picture) = origin.draw(*page, PICTURE_SIDE)? else { return Ok(Vec::new()) };
            bytes += picture.bytes().len();
            if pages.len() > MAX_PICTURES || bytes > limits.pdf_bytes {
                return Err(SourceError::too_large(format!(
                    "the {} scanned pages are too much to send as pictures: select pages, or read them with OCR",
                    pages.len()
                )));
            }
            pictures.push((*page, picture));
        }
        Ok(pictures)
    }

    fn is_image(&self) -> bool {
        self.original.as_ref().is_some_and(|original| original.media_type.starts_with("image/"))
    }

    /// Why the model cannot be given the whole document.
    fn refusal(&self, limits: Option<FileLimits>, misfit: Option<Misfit>, has_text: bool) -> SourceError {
        if let Some(misfit) = misfit {
            let message = format!("{misfit}: {}", misfit.advice());
            if misfit.is_too_large() { SourceError::too_large(message) } else { SourceError::unsupported(message) }
        } else if self.file.is_none() && self.scanned.is_empty() {
            SourceError::no_text()
        } else if limits.is_some() {
            SourceError::scan_is_sent_whole()
        } else if self.is_image() {
            SourceError::needs_files("the document is an image")
        } else if has_text {
            let pages = Pages::of(&self.scanned);
            SourceError::needs_files(format!("the selected pages include scans with no text layer ({pages})"))
        } else {
            SourceError::needs_files("the PDF is a scan with no text layer")
        }
    }
}

/// A message for each picture, which names its page. The last one has the text as well.
fn with_pictures(text: Option<&str>, pictures: Vec<(u32, Attachment)>) -> impl Iterator<Item = Message> {
    let count = pictures.len();
    pictures.into_iter().zip(1..).map(move |((page, picture), position)| {
        let caption = format!("This picture is page {page} of the document.");
        let said = match text.filter(|_| position == count) {
            Some(text) => format!("{caption}\n\nThis is the document's text, as far as it could be read:\n\n{text}"),
            None => caption,
        };
        Message::user(said).with_file(picture)
    })
}
