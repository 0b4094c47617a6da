//! What a person sees on the pages of a PDF, as text in rows and columns with a box for each word.
//!
//! `canvas` records what a page draws, `layers` removes what does not show, `annotations` adds fields and notes,
//! `pictures` tells whether the page must be looked at, and `layout` makes the text.

mod annotations;
mod budget;
mod canvas;
mod characters;
mod content;
mod document;
mod embedded;
mod glyph;
mod layers;
mod layout;
mod lettering;
mod pictures;
mod streams;
mod strings;
mod strokes;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use hayro_interpret::hayro_syntax::Pdf;
use hayro_interpret::hayro_syntax::content::TypedIter;
use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::kurbo::Rect;
use hayro_interpret::{
    Context, Device, InterpreterCache, InterpreterSettings, InterpreterWarning, RenderContent, TransformExt as _,
};

use self::budget::Budget;
use self::canvas::Canvas;
pub(super) use self::embedded::embedded_files;
use super::{Pages, SourceError};
use crate::Source;
use crate::ground::PageText;

pub(super) struct Text {
    pub(super) source: Source,
    /// Pages that show writing which the text lacks.
    pub(super) scanned: Vec<u32>,
    pub(super) warnings: Vec<String>,
}

/// A way in which the text of a page differs from what a person sees there.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Flaw {
    UnknownCharacters,
    DamagedPart,
    UnreadFont,
    UnreadAnnotation,
    UnseenText,
}

impl Flaw {
    fn warning(self) -> &'static str {
        match self {
            Flaw::UnknownCharacters => "pages have characters that their font gives no text for",
            Flaw::DamagedPart => "pages have a damaged or missing part, which is left out",
            Flaw::UnreadFont => "pages use a damaged or missing font, so text may be wrong or left out",
            Flaw::UnreadAnnotation => "pages have a comment or a stamp that is not read",
            Flaw::UnseenText => "pages have only invisible text, with no scan under it",
        }
    }
}

/// Pages that are not selected are left blank, so a large file costs only what is asked for.
pub(super) fn read(bytes: &Arc<[u8]>, pages: Option<Pages>, timeout: Duration) -> Result<Text, SourceError> {
    let bytes = Arc::clone(bytes);
    budget::within(timeout, move |budget| read_pages(&document::open(&bytes)?, pages.as_ref(), budget))
}

fn read_pages(pdf: &Pdf, selected: Option<&Pages>, budget: &Budget) -> Result<Text, SourceError> {
    let mut warnings = document::warnings(pdf)?;
    let mut reader = Reader::new(pdf, budget);
    let (mut pages, mut scanned, mut lost) = (Vec::new(), Vec::new(), Vec::new());
    let mut flawed = BTreeMap::<Flaw, Vec<u32>>::new();
    for (page, number) in pdf.pages().iter().zip(1..) {
        let (width, height) = page.render_dimensions();
        let mut text = PageText::new(width.into(), height.into());
        if selected.is_none_or(|selected| selected.contains(number)) {
            let mut flaws = Vec::new();
            match reader.contents.of(page, &mut flaws)? {
                Some(content) => {
                    let is_scan = reader.read(page, &content, &mut text, &mut flaws);
                    scanned.extend(is_scan.then_some(number));
                }
                None => lost.push(number),
            }
            for flaw in flaws {
                let numbers = flawed.entry(flaw).or_default();
                numbers.extend((numbers.last() != Some(&number)).then_some(number));
            }
        }
        pages.push(text);
    }
    if !lost.is_empty() {
        let lost = Pages::of(&lost);
        return Err(SourceError::unreadable(format!("pages of the PDF are damaged ({lost}): select the others")));
    }
    warnings.extend(flawed.iter().map(|(flaw, numbers)| format!("{} ({})", flaw.warning(), Pages::of(numbers))));
    Ok(Text { source: Source::from_page_texts(pages), scanned, warnings })
}

/// What the pages of one file share.
struct Reader<'a> {
    budget: &'a Budget,
    cache: InterpreterCache<'a>,
    form: annotations::Form,
    contents: content::Contents<'a>,
    pictures: pictures::Examined,
    layout: layout::Layout,
}

impl<'a> Reader<'a> {
    fn new(pdf: &Pdf, budget: &'a Budget) -> Reader<'a> {
        Reader {
            budget,
            cache: InterpreterCache::new(),
            form: annotations::Form::of(&document::catalog(pdf)),
            contents: content::Contents::new(budget),
            pictures: pictures::Examined::default(),
            layout: layout::Layout::default(),
        }
    }

    /// Writes the page's text, and returns whether the page has to be looked at as well.
    fn read(&mut self, page: &Page<'a>, content: &[u8], text: &mut PageText, flaws: &mut Vec<Flaw>) -> bool {
        let font_failed = Arc::new(AtomicBool::new(false));
        let drawing = Drawing { page, content, cache: &self.cache, font_failed: &font_failed };
        let mut canvas = Canvas::new(drawing.area(), self.budget);
        drawing.content(&mut canvas);
        self.form.annotate(&drawing, &mut canvas, flaws);
        flaws.extend(font_failed.load(Relaxed).then_some(Flaw::UnreadFont));

        let Canvas { mut glyphs, layers, strokes, mut pictures, .. } = canvas;
        layers.keep_shown(&mut glyphs, &mut pictures, self.budget, flaws);
        characters::attach_accents(&mut glyphs, self.budget);
        let unknown = characters::mark_unknown(&mut glyphs);
        let is_noise = 2 * unknown > glyphs.iter().filter(|glyph| !glyph.is_space()).count();
        if is_noise {
            return true;
        }
        let is_scan = self.pictures.show_more(&drawing, &pictures, &strokes, &glyphs, self.budget);
        flaws.extend((unknown > 0 && !is_scan).then_some(Flaw::UnknownCharacters));
        self.layout.write(glyphs, &strokes, text, self.budget);
        is_scan
    }
}

/// A page that can be drawn on any device.
struct Drawing<'p, 'a> {
    page: &'p Page<'a>,
    content: &'p [u8],
    cache: &'p InterpreterCache<'a>,
    font_failed: &'p Arc<AtomicBool>,
}

impl<'a> Drawing<'_, 'a> {
    /// The page as it is shown, in points from its top left corner.
    fn area(&self) -> Rect {
        let (width, height) = self.page.render_dimensions();
        Rect::new(0.0, 0.0, width.into(), height.into())
    }

    fn content(&self, device: &mut impl Device<'a>) {
        hayro_interpret::interpret(TypedIter::new(self.content), self.page.resources(), &mut self.context(), device);
    }

    fn annotations(&self, device: &mut impl Device<'a>) {
        if self.page.raw().contains_key("Annots") {
            hayro_interpret::interpret_page(self.page, &mut self.context(), device);
        }
    }

    fn context(&self) -> Context<'a> {
        let font_failed = Arc::clone(self.font_failed);
        let settings = InterpreterSettings {
            render_content: RenderContent::ANNOTATIONS,
            warning_sink: Arc::new(move |warning| {
                font_failed.fetch_or(matches!(warning, InterpreterWarning::UnsupportedFont), Relaxed);
            }),
            ..InterpreterSettings::default()
        };
        Context::new(self.page.initial_transform(true).to_kurbo(), self.area(), self.cache, self.page.xref(), settings)
    }
}
