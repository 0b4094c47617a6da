//! What a page's lines and shapes mean for its text: the rules of tables, ticks, and letters drawn as outlines.

use hayro_interpret::kurbo::{BezPath, Line, PathEl, PathSeg, Point, Rect, Shape as _};

use super::glyph::Ink;
use super::pictures;

/// A bar no broader than this, in points, is a line.
pub(super) const THIN: f64 = 2.0;
/// The height of a letter or a tick, in points.
pub(super) const LETTER: std::ops::RangeInclusive<f64> = 3.0..=18.0;
/// A page with more lines is a drawing, and the rest are not kept.
const MAX_RULES: usize = 50_000;

pub(super) struct Strokes {
    body: Rect,
    /// Straight lines.
    pub(super) rules: Vec<Line>,
    pub(super) ticks: Vec<Rect>,
    pub(super) curves: usize,
    /// Shapes like letters, between the head and the foot of the page.
    pub(super) outlined_letters: usize,
    last_letter: Rect,
}

impl Strokes {
    pub(super) fn new(page: Rect) -> Strokes {
        Strokes {
            body: pictures::body(page),
            rules: Vec::new(),
            ticks: Vec::new(),
            curves: 0,
            outlined_letters: 0,
            last_letter: Rect::ZERO,
        }
    }

    /// Takes a filled rectangle if it is thin enough to be a line.
    pub(super) fn bar(&mut self, bounds: Rect, ink: Ink) -> bool {
        let Point { x, y } = bounds.center();
        let is_line = bounds.size().min_side() <= THIN;
        if is_line && bounds.width() > bounds.height() {
            self.rule(Line::new((bounds.x0, y), (bounds.x1, y)), ink);
        } else if is_line {
            self.rule(Line::new((x, bounds.y0), (x, bounds.y1)), ink);
        }
        is_line
    }

    /// Notes a filled shape, and takes it if it is a line.
    pub(super) fn fill(&mut self, path: &BezPath, bounds: Rect, ink: Ink) -> bool {
        let curves = self.count_curves(path);
        if curves > 0 && LETTER.contains(&bounds.height()) && self.body.contains(bounds.center()) {
            // A dot or a rounded box has fewer parts than a letter, and the strokes of a signature share no baseline.
            let shapes = path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_)));
            for shape in shapes.filter(|shape| shape.len() > 11).map(|shape| shape.bounding_box()) {
                let before = std::mem::replace(&mut self.last_letter, shape);
                let follows = (before.y1 - shape.y1).abs() <= 0.05 * shape.height() && shape.x0 > before.center().x;
                self.outlined_letters += usize::from(follows && LETTER.contains(&shape.height()));
            }
        }
        curves == 0 && self.bar(bounds, ink)
    }

    pub(super) fn stroke(&mut self, path: &BezPath, ink: Ink) {
        self.count_curves(path);
        if let [PathEl::MoveTo(left), PathEl::LineTo(foot), PathEl::LineTo(right)] = *path.elements()
            && (is_tick(left, foot, right) || is_tick(right, foot, left))
        {
            return self.ticks.push(path.control_box());
        }
        for segment in path.segments() {
            if let PathSeg::Line(line) = segment {
                self.rule(line, ink);
            }
        }
    }

    fn rule(&mut self, line: Line, ink: Ink) {
        if ink != Ink::Colour([255; 3]) && self.rules.len() < MAX_RULES {
            self.rules.push(line);
        }
    }

    fn count_curves(&mut self, path: &BezPath) -> usize {
        let curves = path.elements().iter().filter(|element| matches!(element, PathEl::CurveTo(..))).count();
        self.curves += curves;
        curves
    }
}

/// A short stroke down and a long one up. An arrowhead has two of one length.
fn is_tick(left: Point, foot: Point, right: Point) -> bool {
    let (down, up) = (foot - left, right - foot);
    down.x > 0.0 && down.y > 0.0 && up.x > 0.0 && -up.y > 1.3 * down.y && LETTER.contains(&-up.y) && up.x < -2.0 * up.y
}
