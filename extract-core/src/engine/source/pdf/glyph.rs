//! One drawn character, with its place on the page as that is shown.

use std::borrow::Cow;

use hayro_interpret::kurbo::{Point, Rect, Vec2};

/// The usual extent of a line above and below its baseline, in ems.
pub(super) const ASCENT: f64 = 0.8;
pub(super) const DESCENT: f64 = 0.2;

/// What a glyph is painted with.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ink {
    Colour([u8; 3]),
    /// A pattern, or a colour that mixes with what is under it.
    Mixed,
    /// Nothing. This is how OCR lays its words over a scan.
    Invisible,
    /// It lies outside the area that may be drawn in, or is too small to see.
    Lost,
}

#[derive(Clone)]
pub(super) struct Glyph {
    /// In the order of the page from the left, also for scripts that are read from the right.
    pub(super) text: Cow<'static, str>,
    pub(super) bounds: Rect,
    /// Where it starts on its baseline.
    pub(super) origin: Point,
    /// The direction of its text, one point long.
    pub(super) along: Vec2,
    pub(super) advance: f64,
    /// Its em, in points.
    pub(super) size: f64,
    pub(super) ink: Ink,
    /// How many layers were painted before it.
    pub(super) depth: usize,
    /// Glyphs that one instruction drew have the same number.
    pub(super) run: usize,
}

impl Glyph {
    /// Text that a viewer shows although no font of the file draws it.
    pub(super) fn implied(
        text: impl Into<Cow<'static, str>>,
        origin: Point,
        along: Vec2,
        advance: f64,
        size: f64,
    ) -> Glyph {
        let (text, ink) = (text.into(), Ink::Mixed);
        let mut glyph =
            Glyph { text, bounds: Rect::ZERO, origin, along, advance, size, ink, depth: usize::MAX, run: 0 };
        let edge = |share| Rect::from_points(glyph.point(share, -DESCENT), glyph.point(share, ASCENT));
        glyph.bounds = edge(0.0).union(edge(1.0));
        glyph
    }

    pub(super) fn is_space(&self) -> bool {
        self.text.chars().all(char::is_whitespace)
    }

    /// The point at `share` of its width, and `height` ems above its baseline.
    pub(super) fn point(&self, share: f64, height: f64) -> Point {
        self.origin
            + self.along * (share * self.advance)
            + Vec2::new(self.along.y, -self.along.x) * (height * self.size)
    }

    /// Two points within its body. It shows if either does, so a line through it does not hide it.
    pub(super) fn probes(&self) -> [Point; 2] {
        [self.point(0.3, 0.15), self.point(0.7, 0.5)]
    }

    /// How far `point` lies after its origin, and below its baseline.
    pub(super) fn offset_of(&self, point: Point) -> (f64, f64) {
        (self.along.dot(point - self.origin), self.along.cross(point - self.origin))
    }

    /// The gap to `next` in ems, if that stands on the same baseline. A raised footnote mark does not, so it never
    /// becomes a digit of the amount before it.
    pub(super) fn gap_to(&self, next: &Glyph) -> Option<f64> {
        let ((after, below), size) = (self.offset_of(next.origin), self.size.max(next.size));
        (self.along.dot(next.along) > 0.99 && below.abs() <= 0.2 * size).then(|| (after - self.advance) / size)
    }
}
