//! Records what a page draws: glyphs, what is painted over and under them, lines and pictures.

use hayro_interpret::font::{Glyph as Drawn, GlyphRun};
use hayro_interpret::hayro_cmap::WritingMode;
use hayro_interpret::hayro_syntax::object::Dict;
use hayro_interpret::kurbo::{Affine, BezPath, Point, Rect, Shape as _, Vec2};
use hayro_interpret::{
    BlendMode, ClipPath, Device, DrawMode, DrawProps, FillRule, Image, ImageDrawProps, Paint, SoftMask,
};

use super::glyph::{ASCENT, DESCENT, Glyph, Ink};
use super::layers::{Area, Coat, Layers};
use super::pictures::Picture;
use super::strokes::{Strokes, THIN};
use super::{Budget, characters, layout, strings};

/// The units of a glyph's own space in one em.
const EM: f64 = 1000.0;
/// Type of less than this share of the page's shorter side is a speck: 0.6 points on A4.
const SPECK: f64 = 0.001;
/// Paint that is fainter than this, out of 255, does not show.
const FAINT: u8 = 5;

pub(super) struct Canvas<'b> {
    pub(super) page: Rect,
    pub(super) budget: &'b Budget,
    pub(super) glyphs: Vec<Glyph>,
    pub(super) layers: Layers,
    pub(super) strokes: Strokes,
    pub(super) pictures: Vec<Picture>,
    /// Each is within those before it.
    clips: Vec<Area>,
    /// The opacity of each open group, with those around it. One that is masked or blended counts as half.
    groups: Vec<f32>,
    /// For each open span of marked content, its first glyph and the text that it states for its glyphs.
    spans: Vec<(usize, Option<String>)>,
}

impl<'b> Canvas<'b> {
    pub(super) fn new(page: Rect, budget: &'b Budget) -> Canvas<'b> {
        Canvas {
            page,
            budget,
            glyphs: Vec::new(),
            layers: Layers::new(page),
            strokes: Strokes::new(page),
            pictures: Vec::new(),
            clips: Vec::new(),
            groups: Vec::new(),
            spans: Vec::new(),
        }
    }

    fn clip(&self) -> Area {
        self.clips.last().cloned().unwrap_or_else(|| Area::from(self.page))
    }

    fn opacity(&self) -> f32 {
        self.groups.last().copied().unwrap_or(1.0)
    }

    fn ink(&self, props: &DrawProps<'_>) -> Ink {
        let Paint::Color(colour) = &props.paint else { return Ink::Mixed };
        let [red, green, blue, alpha] = colour.to_rgba().to_rgba8();
        match (f32::from(alpha) * self.opacity()) as u8 {
            ..FAINT => Ink::Invisible,
            250.. if props.soft_mask.is_none() && props.blend_mode == BlendMode::Normal => {
                Ink::Colour([red, green, blue])
            }
            _ => Ink::Mixed,
        }
    }

    fn place(&self, drawn: &Drawn<'_>, transform: Affine, vertical: bool, ink: Ink) -> Option<Glyph> {
        let advance = match drawn {
            Drawn::Outline(glyph) => glyph.advance_width(),
            Drawn::Type3(glyph) => glyph.advance_width(),
        };
        let advance = advance.map_or(EM / 2.0, f64::from);
        // A Type 3 font may use any scale, and then its widths are the only sign of its size.
        let em = if matches!(drawn, Drawn::Type3(_)) && advance > 2.0 * EM { 2.0 * advance } else { EM };
        let bounds = transform.transform_rect_bbox(Rect::new(0.0, -DESCENT * em, advance, ASCENT * em));
        if !bounds.is_finite() || !bounds.overlaps(self.page) {
            return None;
        }
        let [a, b, c, d, x, y] = transform.as_coeffs();
        let (across, up) = (Vec2::new(a, b), Vec2::new(c, d));
        let (forward, advance, size) =
            if vertical { (-up, em, across.length() * em) } else { (across, advance, up.length() * em) };
        let scale = forward.length();
        let mut glyph = Glyph {
            text: characters::text_of(drawn, advance > 0.0, ink != Ink::Invisible),
            bounds,
            origin: Point::new(x, y),
            along: forward / scale,
            advance: advance.abs() * scale,
            size,
            ink,
            depth: self.layers.len(),
            run: 0,
        };
        // The probes miss a glyph that is mirrored or in a column, so the middle of its box is tried too.
        let is_in = |clip: &Area| glyph.probes().into_iter().chain([bounds.center()]).any(|point| clip.contains(point));
        let is_speck =
            size.max(glyph.advance) < SPECK * self.page.size().min_side() && matches!(drawn, Drawn::Outline(_));
        if is_speck || !self.clips.last().is_none_or(is_in) {
            glyph.ink = Ink::Lost;
        }
        (glyph.along.is_finite() && size.is_normal()).then_some(glyph)
    }

    fn fill(&mut self, path: &BezPath, rule: FillRule, ink: Ink) {
        let bounds = path.control_box();
        if self.strokes.fill(path, bounds, ink) {
            self.layers.hairline(bounds);
        } else {
            self.layers.paint(self.clip().within(path, rule), Coat::from(ink));
        }
    }
}

impl<'a> Device<'a> for Canvas<'_> {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, mode: &DrawMode) {
        if self.budget.spend(run.glyphs().len()) {
            let ink = if matches!(mode, DrawMode::Invisible) { Ink::Invisible } else { self.ink(&props) };
            let (first, vertical) = (self.glyphs.len(), run.writing_mode() == WritingMode::Vertical);
            for drawn in run.glyphs() {
                let glyph = self.place(drawn, props.transform * drawn.transform(), vertical, ink);
                self.glyphs.extend(glyph.map(|glyph| Glyph { run: first, ..glyph }));
            }
            layout::close_letter_spacing(self.glyphs.get_mut(first..).unwrap_or_default());
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        self.budget.check();
        let pixels = Rect::new(0.0, 0.0, image.width().into(), image.height().into());
        let area = self.clip().within(&(props.transform * pixels.to_path(0.1)), FillRule::NonZero);
        let is_opaque = self.opacity() >= 1.0
            && matches!(&image, Image::Raster(raster)
                if !["SMask", "Mask", "SMaskInData"].iter().any(|key| raster.stream().dict().contains_key(key)));
        self.pictures.push(Picture::new(area.bounds, pixels.size()));
        self.layers.paint(area, Coat::Picture { index: self.pictures.len() - 1, is_opaque });
    }

    fn draw_rect(&mut self, rect: &Rect, props: DrawProps<'a>, mode: &DrawMode) {
        let [_, b, c, ..] = props.transform.as_coeffs();
        if matches!(mode, DrawMode::Stroke(_)) || b != 0.0 || c != 0.0 {
            return self.draw_path(&rect.to_path(0.1), props, mode);
        }
        // The borders and shading of tables are most of what pages draw, and they need no path.
        self.budget.check();
        let (ink, clip) = (self.ink(&props), self.clip());
        let bounds = props.transform.transform_rect_bbox(*rect);
        if ink == Ink::Invisible || !bounds.overlaps(clip.bounds) {
            return;
        }
        if self.strokes.bar(bounds, ink) {
            self.layers.hairline(bounds);
        } else {
            self.layers.paint(clip.within_rect(bounds), Coat::from(ink));
        }
    }

    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, mode: &DrawMode) {
        self.budget.check();
        let (ink, path) = (self.ink(&props), props.transform * path);
        match mode {
            _ if ink == Ink::Invisible || !path.is_finite() || !path.control_box().overlaps(self.clip().bounds) => {}
            DrawMode::Fill(rule) | DrawMode::FillAndStroke(rule, _) => self.fill(&path, *rule, ink),
            DrawMode::Stroke(pen) => {
                let width = f64::from(pen.line_width) * props.transform.determinant().abs().sqrt();
                self.strokes.stroke(&path, ink);
                if width > THIN {
                    self.layers.stroke(
                        &self.clip(),
                        &path,
                        width,
                        if pen.dash_array.is_empty() { ink } else { Ink::Mixed },
                    );
                } else if path.control_box().size().min_side() <= THIN {
                    self.layers.hairline(path.control_box().inflate(width / 2.0, width / 2.0));
                }
            }
            DrawMode::Invisible => {}
        }
    }

    fn push_clip_rect(&mut self, rect: &Rect) {
        self.budget.check();
        self.clips.push(self.clip().within_rect(*rect));
    }

    fn push_clip_path(&mut self, clip: &ClipPath) {
        self.budget.check();
        self.clips.push(self.clip().within(&clip.path, clip.fill));
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
    }

    fn push_transparency_group(&mut self, opacity: f32, mask: Option<SoftMask<'a>>, blend: BlendMode) {
        self.budget.check();
        let opacity = opacity * self.opacity();
        self.groups.push(if mask.is_some() || blend != BlendMode::Normal { opacity.min(0.5) } else { opacity });
    }

    fn pop_transparency_group(&mut self) {
        self.groups.pop();
    }

    fn begin_marked_content(&mut self, _: &[u8], properties: Option<&Dict<'_>>) {
        self.spans.push((self.glyphs.len(), properties.and_then(|properties| strings::get(properties, "ActualText"))));
    }

    fn end_marked_content(&mut self) {
        if let Some((first, Some(stated))) = self.spans.pop()
            && self.budget.spend(stated.len() / 4)
        {
            characters::restate(&mut self.glyphs, first, &stated);
        }
    }
}
