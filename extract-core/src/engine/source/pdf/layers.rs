//! What is painted over and under the glyphs, and so which of them a person sees.

use std::collections::HashSet;
use std::rc::Rc;

use hayro_interpret::FillRule;
use hayro_interpret::kurbo::{BezPath, PathEl, Point, Rect, Shape as _, Vec2};

use super::glyph::{Glyph, Ink};
use super::pictures::Picture;
use super::{Budget, Flaw};

/// The page is cut into so many strips, so that a glyph is held only against the layers near it.
const STRIPS: usize = 128;
/// An outline with more parts is a drawing, and only its box is kept.
const MAX_PARTS: usize = 64;
const MAX_OUTLINES: usize = 8;
/// Colours that differ by no more than this in each channel, out of 255, look the same.
const SAME_COLOUR: u8 = 6;
const PAPER: [u8; 3] = [255; 3];

/// A part of the page.
#[derive(Clone)]
pub(super) struct Area {
    pub(super) bounds: Rect,
    /// It lies within each of these too.
    outlines: Vec<Rc<(BezPath, FillRule)>>,
    /// If not, it may be smaller than the box and the outlines say.
    is_exact: bool,
}

impl From<Rect> for Area {
    fn from(bounds: Rect) -> Area {
        Area { bounds, outlines: Vec::new(), is_exact: true }
    }
}

impl Area {
    pub(super) fn within_rect(self, rect: Rect) -> Area {
        Area { bounds: self.bounds.intersect(rect.abs()), ..self }
    }

    pub(super) fn within(self, path: &BezPath, rule: FillRule) -> Area {
        let bounds = path.control_box();
        let mut area = self.within_rect(bounds);
        if path.elements().len() > MAX_PARTS || area.outlines.len() == MAX_OUTLINES {
            area.is_exact = false;
            return area;
        }
        let outline = closed(path);
        if path.elements().len() > 6 || (outline.area().abs() - bounds.area()).abs() > 0.001 * bounds.area() {
            area.outlines.push(Rc::new((outline, rule)));
        }
        area
    }

    pub(super) fn contains(&self, point: Point) -> bool {
        self.bounds.contains(point)
            && self.outlines.iter().all(|outline| match (outline.0.winding(point), outline.1) {
                (turns, FillRule::NonZero) => turns != 0,
                (turns, FillRule::EvenOdd) => turns % 2 != 0,
            })
    }
}

/// Filling closes each open part of a path, and counting its turns around a point does not.
fn closed(path: &BezPath) -> BezPath {
    let parts = path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_)));
    let parts = parts.filter(|part| matches!(part.first(), Some(PathEl::MoveTo(_))));
    parts.flat_map(|part| part.iter().copied().chain([PathEl::ClosePath])).collect()
}

/// What a layer is made of.
#[derive(Clone, Copy)]
pub(super) enum Coat {
    Colour([u8; 3]),
    Picture {
        index: usize,
        is_opaque: bool,
    },
    /// Something that hides nothing for certain, and on which any text may show.
    Mixed,
}

impl From<Ink> for Coat {
    fn from(ink: Ink) -> Coat {
        if let Ink::Colour(colour) = ink { Coat::Colour(colour) } else { Coat::Mixed }
    }
}

/// How a glyph appears at one point, from the most visible.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sight {
    Shown,
    /// It is invisible, and lies on or under this picture.
    OnPicture(usize),
    /// It is invisible, and lies on a drawing, such as its own letters as outlines.
    OnDrawing,
    UnderPicture(usize),
    /// It is invisible, and nothing is drawn there.
    OnNothing,
    Hidden,
}

pub(super) struct Layers {
    page: Rect,
    /// In the order of painting.
    layers: Vec<(Area, Coat)>,
    strips: Vec<Vec<u32>>,
    /// One hides nothing, but many side by side make a ground, as some printer drivers draw a gradient.
    hairlines: Vec<Rect>,
}

impl Layers {
    pub(super) fn new(page: Rect) -> Layers {
        Layers { page, layers: Vec::new(), strips: vec![Vec::new(); STRIPS], hairlines: Vec::new() }
    }

    pub(super) fn len(&self) -> usize {
        self.layers.len()
    }

    pub(super) fn paint(&mut self, area: Area, coat: Coat) {
        if area.bounds.area() > 0.0 {
            let (first, last) = (self.strip(area.bounds.y0), self.strip(area.bounds.y1));
            self.strips.iter_mut().take(last + 1).skip(first).for_each(|strip| strip.push(self.layers.len() as u32));
            let coat = if matches!(coat, Coat::Colour(_)) && !area.is_exact { Coat::Mixed } else { coat };
            self.layers.push((area, coat));
        }
    }

    /// Lets text show through the layers from `first` on that lie in `bounds`.
    pub(super) fn make_translucent(&mut self, first: usize, bounds: Rect) {
        for (_, coat) in self.layers.iter_mut().skip(first).filter(|(area, _)| bounds.contains(area.bounds.center())) {
            match coat {
                Coat::Picture { is_opaque, .. } => *is_opaque = false,
                _ => *coat = Coat::Mixed,
            }
        }
    }

    pub(super) fn hairline(&mut self, bounds: Rect) {
        self.hairlines.push(bounds);
    }

    /// A broad straight line is a bar. Of another broad line, only the box is kept.
    pub(super) fn stroke(&mut self, clip: &Area, path: &BezPath, width: f64, ink: Ink) {
        if let [PathEl::MoveTo(from), PathEl::LineTo(to)] = *path.elements()
            && from != to
        {
            let side = Vec2::new(from.y - to.y, to.x - from.x).normalize() * (width / 2.0);
            let corners = [to + side, to - side, from - side].map(PathEl::LineTo);
            let bar = [PathEl::MoveTo(from + side)].into_iter().chain(corners).collect();
            self.paint(clip.clone().within(&bar, FillRule::NonZero), Coat::from(ink));
        } else {
            self.paint(clip.clone().within_rect(path.control_box().inflate(width / 2.0, width / 2.0)), Coat::Mixed);
        }
    }

    /// Removes the glyphs that do not show. The words of OCR stay, as invisible ink, and each picture learns of them.
    pub(super) fn keep_shown(
        &self,
        glyphs: &mut Vec<Glyph>,
        pictures: &mut [Picture],
        budget: &Budget,
        flaws: &mut Vec<Flaw>,
    ) {
        let sight = |glyph: &Glyph| {
            budget.check();
            let [first, second] = glyph.probes();
            match self.sight(glyph, first) {
                Sight::Shown => Sight::Shown,
                sight => sight.min(self.sight(glyph, second)),
            }
        };
        let sights: Vec<Sight> = glyphs.iter().map(sight).collect();
        let (mut shown, mut covered, mut backed_runs) = (0, vec![0; pictures.len()], HashSet::new());
        for (glyph, sight) in glyphs.iter().zip(&sights).filter(|(glyph, _)| !glyph.is_space()) {
            match *sight {
                Sight::Shown => shown += 1,
                Sight::UnderPicture(index) => covered.get_mut(index).into_iter().for_each(|count| *count += 1),
                // A point or a narrow letter can miss its own outline, so one glyph speaks for its run.
                Sight::OnPicture(_) | Sight::OnDrawing => backed_runs.extend([glyph.run]),
                Sight::OnNothing | Sight::Hidden => {}
            }
        }
        let is_blank = shown == 0 && backed_runs.is_empty() && covered.iter().all(|count| *count == 0);
        let mut sights = sights.into_iter();
        glyphs.retain_mut(|glyph| match sights.next() {
            // A space only parts words, wherever it is.
            _ if glyph.is_space() => true,
            Some(sight @ (Sight::OnPicture(index) | Sight::UnderPicture(index))) => {
                let (Some(picture), Some(count)) = (pictures.get_mut(index), covered.get(index)) else { return false };
                // Some scanners put ordinary text under the scan. A picture over a few words is a patch.
                let is_scan = *count > shown || picture.bounds.area() >= self.page.area() / 2.0;
                let is_recognized = sight == Sight::OnPicture(index) || is_scan;
                picture.recognized += usize::from(is_recognized);
                picture.is_patch |= !is_recognized;
                glyph.ink = Ink::Invisible;
                is_recognized
            }
            Some(Sight::OnNothing) if is_blank => {
                flaws.extend((flaws.last() != Some(&Flaw::UnseenText)).then_some(Flaw::UnseenText));
                true
            }
            Some(Sight::OnNothing) => backed_runs.contains(&glyph.run),
            sight => sight != Some(Sight::Hidden),
        });
    }

    fn sight(&self, glyph: &Glyph, point: Point) -> Sight {
        if glyph.ink == Ink::Lost {
            return Sight::Hidden;
        }
        let is_invisible = glyph.ink == Ink::Invisible;
        let against = |ground: [u8; 3]| match glyph.ink {
            Ink::Colour(ink) if ink.iter().zip(ground).all(|(a, b)| a.abs_diff(b) <= SAME_COLOUR) => {
                let is_lined = |point: &Point| self.hairlines.iter().any(|line| line.contains(*point));
                if glyph.probes().iter().all(is_lined) { Sight::Shown } else { Sight::Hidden }
            }
            Ink::Invisible => Sight::OnNothing,
            _ => Sight::Shown,
        };
        let mut on_drawing = false;
        for index in self.strips.get(self.strip(point.y)).into_iter().flatten().rev().map(|index| *index as usize) {
            let Some((area, coat)) = self.layers.get(index) else { continue };
            // A letter that is drawn as an outline need not pass through the point.
            on_drawing |= is_invisible && !area.outlines.is_empty() && area.bounds.contains(point);
            let is_above = index >= glyph.depth;
            match *coat {
                _ if !area.contains(point) => {}
                Coat::Picture { index, .. } if is_invisible => return Sight::OnPicture(index),
                Coat::Picture { index, is_opaque: true } if is_above => return Sight::UnderPicture(index),
                Coat::Mixed if is_invisible => on_drawing = true,
                Coat::Picture { .. } | Coat::Mixed if is_above => {}
                Coat::Picture { .. } | Coat::Mixed => return Sight::Shown,
                Coat::Colour(_) if on_drawing && area.bounds.height() < 2.0 * glyph.size => return Sight::OnDrawing,
                Coat::Colour(_) if is_above => return Sight::Hidden,
                Coat::Colour(_) if on_drawing => return Sight::OnDrawing,
                Coat::Colour(ground) => return against(ground),
            }
        }
        if on_drawing { Sight::OnDrawing } else { against(PAPER) }
    }

    fn strip(&self, y: f64) -> usize {
        ((y / self.page.height() * STRIPS as f64) as usize).min(STRIPS - 1)
    }
}
