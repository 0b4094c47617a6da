//! A PDF's words and their boxes, read on a thread of its own, so that a file which makes the interpreter panic or
//! loop fails alone.

mod canvas;
mod words;

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::hayro_syntax::{DecryptionError, LoadPdfError, Pdf};
use hayro_interpret::kurbo::Rect;
use hayro_interpret::{Context, InterpreterCache, InterpreterSettings, TransformExt as _, interpret_page};

use self::canvas::{Budget, Canvas};
use super::{Pages, SourceError};
use crate::Source;
use crate::ground::PageWords;

/// The parser recurses through objects 512 deep in forms 50 deep, and a stack overflow cannot be caught.
const STACK_BYTES: usize = 64 << 20;

pub(super) struct Text {
    pub(super) source: Source,
    /// Pages that show something, and have no text to speak of.
    pub(super) scanned: Vec<u32>,
    pub(super) warnings: Vec<String>,
}

/// Pages that are not selected are left blank, so a large file costs only what is asked for.
pub(super) fn read(bytes: &Arc<[u8]>, pages: Option<Pages>, timeout: Duration) -> Result<Text, SourceError> {
    let (sender, receiver) = mpsc::channel();
    let (bytes, budget) = (bytes.to_vec(), Arc::new(Budget::default()));
    let shared = Arc::clone(&budget);
    std::thread::Builder::new()
        .name(String::from("pdf"))
        .stack_size(STACK_BYTES)
        .spawn(move || sender.send(interpret(bytes, pages.as_ref(), &shared)).is_ok())
        .map_err(|error| SourceError::unreadable(format!("no thread can be started to read the PDF: {error}")))?;
    match receiver.recv_timeout(timeout) {
        _ if budget.is_overdrawn() => Err(SourceError::too_large("the PDF has too much text to read: select pages")),
        Ok(text) => text,
        Err(RecvTimeoutError::Disconnected) => Err(damaged()),
        Err(RecvTimeoutError::Timeout) => {
            budget.cancel();
            Err(SourceError::unreadable(format!(
                "the PDF was not read within {timeout:?}: select pages, or print it to a new PDF"
            )))
        }
    }
}

fn interpret(bytes: Vec<u8>, selected: Option<&Pages>, budget: &Budget) -> Result<Text, SourceError> {
    // The parser rebuilds what it can of a broken download, which would lose pages without a word.
    let is_whole = bytes.rchunks(1 << 16).next().is_some_and(|tail| tail.windows(5).any(|five| five == b"%%EOF"));
    let pdf = Pdf::new(bytes).map_err(|error| match error {
        LoadPdfError::Decryption(DecryptionError::PasswordProtected) => {
            SourceError::unreadable("the PDF needs a password: save a copy without one")
        }
        _ => damaged(),
    })?;
    if !is_whole {
        return Err(SourceError::unreadable("the PDF is damaged, as its end is missing: get a whole copy"));
    }
    let cache = InterpreterCache::new();
    let (mut pages, mut scanned, mut garbled, mut lost) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (page, number) in pdf.pages().iter().zip(1..) {
        let (width, height) = page.render_dimensions();
        let area = Rect::new(0.0, 0.0, width.into(), height.into());
        let mut words = PageWords::new(area.width(), area.height());
        if selected.is_none_or(|selected| selected.contains(number)) {
            let transform = page.initial_transform(true).to_kurbo();
            let mut context = Context::new(transform, area, &cache, pdf.xref(), InterpreterSettings::default());
            let mut canvas = Canvas::new(area, budget);
            interpret_page(page, &mut context, &mut canvas);
            if content_is_lost(page) {
                lost.push(number);
            }
            if canvas.is_scan() {
                scanned.push(number);
            } else if canvas.unmapped() > 0 {
                garbled.push(number);
            }
            for word in words::in_reading_order(canvas.into_glyphs()) {
                words.push(word.text, [word.bounds.x0, word.bounds.y0, word.bounds.x1, word.bounds.y1]);
            }
        }
        pages.push(words);
    }
    if pages.is_empty() {
        return Err(damaged());
    }
    if !lost.is_empty() {
        let lost = Pages::of(&lost);
        return Err(SourceError::unreadable(format!("pages of the PDF are damaged ({lost}): select the others")));
    }
    let warning = format!("pages have characters that their font gives no text for ({})", Pages::of(&garbled));
    let warnings = if garbled.is_empty() { Vec::new() } else { vec![warning] };
    Ok(Text { source: Source::from_pages(pages), scanned, warnings })
}

/// The interpreter takes a page whose content cannot be decoded for a blank one.
fn content_is_lost(page: &Page<'_>) -> bool {
    page.raw().contains_key(b"Contents".as_slice()) && page.page_stream().is_none()
}

fn damaged() -> SourceError {
    SourceError::unreadable("the PDF is damaged, or is not a PDF: get a whole copy, or print it to a new PDF")
}
