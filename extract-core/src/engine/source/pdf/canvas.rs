//! What a page draws: each glyph with its text and place, and enough about the rest to tell a scan.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use hayro_interpret::font::{Glyph as Drawn, GlyphRun};
use hayro_interpret::hayro_cmap::{BfString, WritingMode};
use hayro_interpret::kurbo::{Affine, BezPath, PathEl, Rect, Vec2};
use hayro_interpret::{BlendMode, ClipPath, Device, DrawMode, DrawProps, Image, ImageDrawProps, SoftMask};

use super::words::Glyph;

/// About a thousand dense pages.
const MAX_GLYPHS: usize = 5_000_000;
/// The units of a glyph's own space in one em.
const EM: f64 = 1000.0;
/// The usual extent of a line above and below its baseline, in ems.
const ASCENT: f64 = 0.8;
const DESCENT: f64 = 0.2;
/// A scanner's stamp or a page number has no more characters than this.
const STAMP_GLYPHS: usize = 60;
/// So many curves on a page without text are letters drawn as outlines.
const OUTLINE_CURVES: usize = 500;

/// The work that one file may still take.
#[derive(Default)]
pub(super) struct Budget {
    glyphs: AtomicUsize,
    cancelled: AtomicBool,
}

impl Budget {
    pub(super) fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub(super) fn is_overdrawn(&self) -> bool {
        self.glyphs.load(Relaxed) > MAX_GLYPHS
    }

    /// Whether to go on. The interpreter cannot be told to stop, so its thread is unwound, which runs no panic hook.
    fn spend(&self, glyphs: usize) -> bool {
        self.glyphs.fetch_add(glyphs, Relaxed);
        let spent = self.is_overdrawn() || self.cancelled.load(Relaxed);
        if spent && cfg!(panic = "unwind") {
            std::panic::resume_unwind(Box::new(()));
        }
        !spent
    }
}

pub(super) struct Canvas<'b> {
    area: Rect,
    budget: &'b Budget,
    glyphs: Vec<Glyph>,
    unmapped: usize,
    image_area: f64,
    curves: usize,
}

impl<'b> Canvas<'b> {
    pub(super) fn new(area: Rect, budget: &'b Budget) -> Canvas<'b> {
        Canvas { area, budget, glyphs: Vec::new(), unmapped: 0, image_area: 0.0, curves: 0 }
    }

    /// Whether the page has to be looked at to be read: it is a picture, or its letters are outlines or have no text.
    pub(super) fn is_scan(&self) -> bool {
        let readable = self.glyphs.iter().filter(|glyph| !glyph.is_space()).count().saturating_sub(self.unmapped);
        let pictured = self.image_area / self.area.area();
        self.unmapped > readable
            || (readable <= STAMP_GLYPHS && pictured >= 0.5)
            || (readable == 0 && (pictured >= 0.05 || self.curves >= OUTLINE_CURVES))
    }

    /// How many glyphs have no known text.
    pub(super) fn unmapped(&self) -> usize {
        self.unmapped
    }

    pub(super) fn into_glyphs(self) -> Vec<Glyph> {
        let is_noise = self.unmapped * 2 > self.glyphs.iter().filter(|glyph| !glyph.is_space()).count();
        if is_noise { Vec::new() } else { self.glyphs }
    }

    fn place(&mut self, drawn: &Drawn<'_>, transform: Affine, vertical: bool) {
        let advance = match drawn {
            Drawn::Outline(glyph) => glyph.advance_width(),
            Drawn::Type3(glyph) => glyph.advance_width(),
        };
        let advance = advance.map_or(EM / 2.0, f64::from);
        // A Type 3 font may use any scale, and then its widths are the only sign of its size.
        let em = if matches!(drawn, Drawn::Type3(_)) && advance > 2.0 * EM { 2.0 * advance } else { EM };
        let cell = Rect::new(0.0, -DESCENT * em, advance, ASCENT * em);
        let bounds = transform.transform_rect_bbox(cell);
        if !bounds.is_finite() || !bounds.overlaps(self.area) {
            return;
        }
        let text = match drawn.as_unicode() {
            Some(BfString::Char(character)) => character.to_string(),
            Some(BfString::String(text)) => text,
            None => String::from(char::REPLACEMENT_CHARACTER),
        };
        // A gap in a number must show, or `1?0` would be read as 10.
        let unknown = |c: char| c.is_control() && !c.is_whitespace();
        let text = if text.contains(unknown) { text.replace(unknown, "\u{fffd}") } else { text };
        self.unmapped += usize::from(text.contains(char::REPLACEMENT_CHARACTER));
        let [a, b, c, d, x, y] = transform.as_coeffs();
        let (across, up) = (Vec2::new(a, b), Vec2::new(c, d));
        let (origin, forward, size) = if vertical {
            (Vec2::new(x, y), -up * em, across.hypot() * em)
        } else {
            (Vec2::new(x, y), across * advance, up.hypot() * em)
        };
        let heading = if vertical { -up } else { across };
        self.glyphs.push(Glyph::new(text, bounds, origin, heading, forward.hypot(), size));
    }
}

impl<'a> Device<'a> for Canvas<'_> {
    // Invisible text counts: it is how OCR lays its words over a scan.
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, _: &DrawMode) {
        if self.budget.spend(run.glyphs().len()) {
            let (first, vertical) = (self.glyphs.len(), run.writing_mode() == WritingMode::Vertical);
            for glyph in run.glyphs() {
                self.place(glyph, props.transform * glyph.transform(), vertical);
            }
            super::words::close_letter_spacing(self.glyphs.get_mut(first..).unwrap_or_default());
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        self.budget.spend(0);
        let pixels = Rect::new(0.0, 0.0, image.width().into(), image.height().into());
        self.image_area += props.transform.transform_rect_bbox(pixels).intersect(self.area).area();
    }

    fn draw_path(&mut self, path: &BezPath, _: DrawProps<'a>, _: &DrawMode) {
        self.budget.spend(0);
        self.curves += path.elements().iter().filter(|element| matches!(element, PathEl::CurveTo(..))).count();
    }

    fn push_clip_path(&mut self, _: &ClipPath) {
        self.budget.spend(0);
    }

    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode) {
        self.budget.spend(0);
    }

    fn pop_clip(&mut self) {}

    fn pop_transparency_group(&mut self) {}
}
