//! Whether a page shows writing that its text lacks. A scan and a pasted table do; a logo, a letterhead and a
//! background do not.

use std::collections::HashMap;
use std::rc::Rc;

use hayro_interpret::font::GlyphRun;
use hayro_interpret::kurbo::{BezPath, Point, Rect, Size};
use hayro_interpret::{
    BlendMode, CacheKey as _, ClipPath, Device, DrawMode, DrawProps, Image, ImageDrawProps, SoftMask,
};

use super::glyph::{Glyph, Ink};
use super::lettering::{self, Lettering};
use super::strokes::Strokes;
use super::{Budget, Drawing};

/// A scanner's stamp or a page number has no more characters than this.
const STAMP_GLYPHS: usize = 60;
/// The share of each side of the page in which faxes and scanners stamp, at any length.
const MARGIN: f64 = 0.08;
/// The share of the page's height that a letterhead takes at the top, and at the bottom.
const LETTERHEAD: f64 = 0.15;
/// So many curves on a page without text are letters drawn as outlines.
const OUTLINE_CURVES: usize = 500;
/// So many outlines of letters are more than a logo has.
const OUTLINED_LETTERS: usize = 50;
/// So many letters in pictures are more than a signature or the digits of a bar code.
const PASTED_LETTERS: usize = 20;
/// A picture that is narrower and lower than these shares of the page is a logo, a stamp or a code.
const SMALL: Size = Size::new(0.3, 0.2);

pub(super) struct Picture {
    /// The part that shows.
    pub(super) bounds: Rect,
    pixels: Size,
    /// How many characters of OCR lie on it.
    pub(super) recognized: usize,
    /// It covers some of the page's text.
    pub(super) is_patch: bool,
}

impl Picture {
    pub(super) fn new(bounds: Rect, pixels: Size) -> Picture {
        Picture { bounds, pixels, recognized: 0, is_patch: false }
    }

    /// Whether it has the pixels to show small print.
    fn is_sharp(&self) -> bool {
        self.pixels.area() >= 0.5 * self.bounds.area()
    }
}

/// The page between the head and the foot of a letterhead.
pub(super) fn body(page: Rect) -> Rect {
    page.inflate(0.0, -LETTERHEAD * page.height())
}

/// The pictures of one file that have been decoded, so that a letterhead costs its time once.
#[derive(Default)]
pub(super) struct Examined(HashMap<u128, Option<Rc<Lettering>>>);

impl Examined {
    /// Whether the page has to be looked at to be read.
    pub(super) fn show_more(
        &mut self,
        drawing: &Drawing<'_, '_>,
        pictures: &[Picture],
        strokes: &Strokes,
        glyphs: &[Glyph],
        budget: &Budget,
    ) -> bool {
        let page = drawing.area();
        let inner = page.inflate(-MARGIN * page.width(), -MARGIN * page.height());
        let letters = || glyphs.iter().filter(|glyph| !glyph.is_space());
        let pictured = pictures.iter().map(|picture| picture.bounds.area()).sum::<f64>() / page.area();
        if letters().next().is_none() && (pictured >= 0.05 || strokes.curves >= OUTLINE_CURVES) {
            return true;
        }
        let recognized = || letters().filter(|glyph| glyph.ink == Ink::Invisible).count();
        if strokes.outlined_letters >= OUTLINED_LETTERS && recognized() < strokes.outlined_letters / 2 {
            return true;
        }
        if pictures.is_empty() {
            return false;
        }
        let readable = letters().filter(|glyph| inner.contains(glyph.origin)).count();
        let is_covered = pictured >= 0.5;
        let is_bare = is_covered && readable <= STAMP_GLYPHS && recognized() <= STAMP_GLYPHS;
        if is_bare && (readable == 0 || !pictures.iter().any(Picture::is_sharp)) {
            return true;
        }
        // The layers of one scan share their OCR.
        let scans: Vec<Rect> =
            pictures.iter().filter(|picture| picture.recognized >= PASTED_LETTERS).map(|scan| scan.bounds).collect();
        let is_wanted = |picture: &Picture| {
            let (bounds, is_read) = (picture.bounds, scans.iter().any(|scan| scan.contains(picture.bounds.center())));
            let is_large =
                bounds.width() >= SMALL.width * page.width() || bounds.height() >= SMALL.height * page.height();
            picture.is_patch || is_bare || !is_read && is_large && body(page).contains(bounds.center())
        };
        let wanted: Vec<bool> = pictures.iter().map(is_wanted).collect();
        if !wanted.contains(&true) {
            return false;
        }
        let mut viewer = Viewer { examined: self, budget, page, pictures, wanted, next: 0, seen: Seen::default() };
        drawing.content(&mut viewer);
        drawing.annotations(&mut viewer);
        let Seen { is_unreadable, marks, on_background, pasted, on_patches } = viewer.seen;
        is_unreadable
            || is_bare && marks >= PASTED_LETTERS
            // A background may have an address down its side, or be a printed form. A scan says more than its stamp.
            || on_background > readable.max(PASTED_LETTERS)
            || pasted >= PASTED_LETTERS
            || on_patches > 0
    }
}

/// What the pictures of a page were found to show. The counts are of letters.
#[derive(Default)]
struct Seen {
    is_unreadable: bool,
    /// Marks of any kind in the body of the page.
    marks: usize,
    on_background: usize,
    pasted: usize,
    on_patches: usize,
}

/// Draws the page a second time, as a picture can only be decoded while it is drawn.
struct Viewer<'v> {
    examined: &'v mut Examined,
    budget: &'v Budget,
    page: Rect,
    pictures: &'v [Picture],
    wanted: Vec<bool>,
    next: usize,
    seen: Seen,
}

impl<'a> Device<'a> for Viewer<'_> {
    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        self.budget.check();
        let at = self.next;
        self.next += 1;
        let Some(picture) = self.pictures.get(at).filter(|_| self.wanted.get(at) == Some(&true)) else { return };
        let find = || lettering::find(&image, props.transform.determinant().abs().sqrt(), self.budget).map(Rc::new);
        // Small pictures may be written into the content, and those have no key of their own.
        let is_kept = picture.pixels.area() > 100_000.0;
        let lettering =
            if is_kept { self.examined.0.entry(image.cache_key()).or_insert_with(find).clone() } else { find() };
        let Some(lettering) = lettering else { return self.seen.is_unreadable = true };
        let body = body(self.page);
        let within = |points: &[Point], area: Rect| {
            points.iter().filter(|point| area.intersect(picture.bounds).contains(props.transform * **point)).count()
        };
        self.seen.marks += within(&lettering.marks, body);
        if picture.is_patch {
            self.seen.on_patches += within(&lettering.letters, self.page);
        } else if picture.bounds.area() >= 0.8 * self.page.area() || picture.bounds.height() >= 0.9 * self.page.height()
        {
            self.seen.on_background += within(&lettering.letters, body);
        } else if body.contains(picture.bounds.center()) {
            self.seen.pasted += within(&lettering.letters, self.page);
        }
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'a>, _: &DrawMode) {}
    fn draw_glyph_run(&mut self, _: &GlyphRun<'_, 'a>, _: DrawProps<'a>, _: &DrawMode) {}
    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn pop_clip(&mut self) {}
    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode) {}
    fn pop_transparency_group(&mut self) {}
}
