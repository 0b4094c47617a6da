//! What a viewer shows of form fields and notes, where the file does not draw it as text.

use hayro_interpret::TransformExt as _;
use hayro_interpret::hayro_syntax::object::{Array, Dict, Name, Object};
use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::kurbo::{Affine, Point, Rect, Vec2};

use super::canvas::Canvas;
use super::glyph::Glyph;
use super::layers::{Area, Coat};
use super::{Drawing, Flaw, document, strings};

/// The flags of an annotation that keep it off the screen.
const HIDDEN: u32 = 1 << 1 | 1 << 5;
/// Flags of a field.
const MULTILINE: u32 = 1 << 12;
const PASSWORD: u32 = 1 << 13;
const PUSH_BUTTON: u32 = 1 << 16;
/// The size of text that states none, in points.
const SIZE: f64 = 10.0;
/// The width of an average character, and the step between lines, in ems.
const WIDTH: f64 = 0.5;
const LEADING: f64 = 1.15;

/// The annotations of a page that are not hidden.
pub(super) fn shown<'a>(page: &Page<'a>) -> Vec<Dict<'a>> {
    let all = page.raw().get::<Array<'a>>("Annots");
    let all = all.iter().flat_map(|all| document::items(all, page.xref())).flatten().filter_map(Object::into_dict);
    all.filter(|annotation| annotation.get::<u32>("F").unwrap_or(0) & HIDDEN == 0).collect()
}

/// What holds for all the fields of a file.
pub(super) struct Form {
    /// The file asks viewers to draw each field anew from its value.
    is_stale: bool,
}

impl Form {
    pub(super) fn of(catalog: &Dict<'_>) -> Form {
        Form {
            is_stale: catalog.get::<Dict<'_>>("AcroForm").and_then(|form| form.get("NeedAppearances")) == Some(true),
        }
    }

    /// Draws the annotations of a page, and adds what they leave to the viewer.
    pub(super) fn annotate(&self, drawing: &Drawing<'_, '_>, canvas: &mut Canvas<'_>, flaws: &mut Vec<Flaw>) {
        let (first_glyph, first_layer) = (canvas.glyphs.len(), canvas.layers.len());
        drawing.annotations(canvas);
        let (mut drawn, mut implied) = (canvas.glyphs.split_off(first_glyph), Vec::new());
        for annotation in shown(drawing.page) {
            let frame = Frame::of(&annotation, drawing.page).filter(|frame| frame.bounds.overlaps(canvas.page));
            let Some(frame) = frame else { continue };
            let kind = annotation.get::<Name<'_>>("Subtype");
            let kind = kind.as_deref().unwrap_or_default();
            let has_appearance = annotation.get::<Dict<'_>>("AP").is_some_and(|states| states.contains_key("N"));
            let contents = strings::get(&annotation, "Contents").unwrap_or_default();
            // The interpreter paints an appearance at full strength, whatever its annotation says.
            let is_opaque = kind != b"Highlight" && annotation.get::<f32>("CA").is_none_or(|opacity| opacity >= 1.0);
            if !is_opaque {
                canvas.layers.make_translucent(first_layer, frame.bounds);
            }
            let old: String = drawn.iter().filter(|glyph| frame.holds(glyph)).map(|glyph| &*glyph.text).collect();
            let new = match kind {
                b"Widget" => self.field_text(&annotation, &frame, &old),
                b"FreeText" if old.trim().is_empty() => Some(frame.lines(&contents, &annotation)),
                _ => None,
            };
            canvas.budget.spend(new.iter().flatten().map(|glyph| glyph.text.len()).sum());
            if let Some(new) = new {
                drawn.retain(|glyph| !frame.holds(glyph));
                canvas.strokes.ticks.retain(|tick| !frame.bounds.contains(tick.center()));
                implied.extend(new);
            }
            if let Some(colour) = interior(&annotation).filter(|_| kind == b"Square" && is_opaque && !has_appearance) {
                canvas.layers.paint(Area::from(frame.bounds), Coat::Colour(colour));
            }
            if kind == b"Text" && !contents.trim().is_empty() || kind == b"Stamp" && !has_appearance {
                flaws.push(Flaw::UnreadAnnotation);
            }
        }
        canvas.glyphs.extend(drawn.into_iter().chain(implied));
    }

    /// What a viewer shows in a field, if that is not `old`, the text of its stored appearance.
    fn field_text(&self, widget: &Dict<'_>, frame: &Frame, old: &str) -> Option<Vec<Glyph>> {
        let (value, is_multiline) = match Field::of(widget)? {
            Field::Box { is_ticked } => return Some(frame.line(if is_ticked { "☑" } else { "☐" }, widget)),
            Field::Text { value, is_multiline } => (value, is_multiline),
        };
        // A script may format the value, and then the appearance is the only record of the result.
        let is_current = !old.trim().is_empty() && (!self.is_stale || inherited(widget, "AA").is_some());
        let is_same = old.split_whitespace().flat_map(str::chars).eq(value.split_whitespace().flat_map(str::chars));
        (!is_current && !is_same)
            .then(|| if is_multiline { frame.lines(&value, widget) } else { frame.line(&value, widget) })
    }
}

fn interior(annotation: &Dict<'_>) -> Option<[u8; 3]> {
    let colour = match *annotation.get::<Vec<f32>>("IC")? {
        [grey] => [grey; 3],
        [red, green, blue] => [red, green, blue],
        [cyan, magenta, yellow, black] => [cyan, magenta, yellow].map(|part| (1.0 - part) * (1.0 - black)),
        _ => return None,
    };
    Some(colour.map(|part| (part * 255.0) as u8))
}

enum Field {
    /// A check box or a radio button.
    Box {
        is_ticked: bool,
    },
    Text {
        value: String,
        is_multiline: bool,
    },
}

impl Field {
    fn of(widget: &Dict<'_>) -> Option<Field> {
        let flags = inherited(widget, "Ff").and_then(Object::into_i32).unwrap_or(0).cast_unsigned();
        let value = inherited(widget, "V");
        match &*inherited(widget, "FT")?.into_name()? {
            b"Btn" if flags & PUSH_BUTTON == 0 => {
                // The buttons of a group share one value, and each has an appearance for its own.
                let states = widget.get::<Dict<'_>>("AP").and_then(|states| states.get::<Dict<'_>>("N"));
                let is_own = |state: &String| states.as_ref().is_none_or(|states| states.contains_key(state));
                let state = strings::get(widget, "AS").or_else(|| strings::text(&value?).filter(is_own));
                Some(Field::Box { is_ticked: state.is_some_and(|state| state != "Off" && !state.is_empty()) })
            }
            b"Tx" if flags & PASSWORD == 0 => {
                Some(Field::Text { value: strings::text(&value?)?, is_multiline: flags & MULTILINE != 0 })
            }
            b"Ch" => {
                let chosen = texts(value?).into_iter().map(|value| label_of(widget, value)).collect::<Vec<_>>();
                Some(Field::Text { value: chosen.join("\n"), is_multiline: chosen.len() > 1 })
            }
            _ => None,
        }
    }
}

/// A list may show other words for a choice than the value that it stores.
fn label_of(widget: &Dict<'_>, value: String) -> String {
    let options = inherited(widget, "Opt").and_then(Object::into_array);
    let mut options = options.iter().flat_map(|options| options.iter::<Object<'_>>()).map(texts);
    options.find(|option| option.first() == Some(&value)).and_then(|mut option| option.pop()).unwrap_or(value)
}

fn texts(object: Object<'_>) -> Vec<String> {
    match object {
        Object::Array(items) => items.iter::<Object<'_>>().filter_map(|item| strings::text(&item)).collect(),
        single => Vec::from_iter(strings::text(&single)),
    }
}

/// An entry of a field, or of the nearest group that has it.
fn inherited<'a>(field: &Dict<'a>, key: &str) -> Option<Object<'a>> {
    std::iter::successors(Some(field.clone()), |field| field.get("Parent")).take(32).find_map(|field| field.get(key))
}

/// The rectangle of an annotation, turned as its text runs.
struct Frame {
    bounds: Rect,
    top_left: Point,
    along: Vec2,
    width: f64,
    height: f64,
}

impl Frame {
    fn of(annotation: &Dict<'_>, page: &Page<'_>) -> Option<Frame> {
        let [x0, y0, x1, y1] = annotation.get::<[f64; 4]>("Rect")?;
        let turn = annotation.get::<Dict<'_>>("MK").and_then(|look| look.get("R")).or_else(|| annotation.get("Rotate"));
        let to_page = page.initial_transform(true).to_kurbo();
        let [x, y, ..] = (to_page * Affine::rotate(f64::to_radians(turn.unwrap_or(0.0)))).as_coeffs();
        let (bounds, along) = (to_page.transform_rect_bbox(Rect::new(x0, y0, x1, y1)), Vec2::new(x, y).normalize());
        let (width, height) =
            if x.abs() > y.abs() { (bounds.width(), bounds.height()) } else { (bounds.height(), bounds.width()) };
        let top_left = bounds.center() - along * (width / 2.0) - along.turn_90() * (height / 2.0);
        (top_left.is_finite() && bounds.area() > 0.0).then_some(Frame { bounds, top_left, along, width, height })
    }

    fn holds(&self, glyph: &Glyph) -> bool {
        self.bounds.contains(glyph.bounds.center())
    }

    /// One line, halfway down.
    fn line(&self, text: &str, annotation: &Dict<'_>) -> Vec<Glyph> {
        let size = type_size(annotation).min(self.height);
        self.words(text, self.height / 2.0 + 0.3 * size, size, annotation)
    }

    /// Lines from the top, broken at the frame's width.
    fn lines(&self, text: &str, annotation: &Dict<'_>) -> Vec<Glyph> {
        let (size, mut lines) = (type_size(annotation).min(self.height), Vec::<String>::new());
        let room = (self.width / (WIDTH * size)) as usize;
        for paragraph in text.split(['\r', '\n']) {
            let first = lines.len();
            for word in paragraph.split_whitespace() {
                match lines.get_mut(first..).and_then(<[String]>::last_mut) {
                    Some(line) if line.chars().count() + word.chars().count() < room => line.extend([" ", word]),
                    _ => lines.push(word.to_owned()),
                }
            }
        }
        let size = size.min(self.height / (LEADING * lines.len() as f64));
        let baselines = (0..).map(|line| (1.0 + f64::from(line) * LEADING) * size);
        lines.iter().zip(baselines).flat_map(|(line, baseline)| self.words(line, baseline, size, annotation)).collect()
    }

    /// Each word is one glyph, as the widths of its letters are only guessed.
    fn words(&self, line: &str, baseline: f64, size: f64, annotation: &Dict<'_>) -> Vec<Glyph> {
        let line = super::layout::in_page_order(&line.split_whitespace().collect::<Vec<_>>().join(" "));
        let count = line.chars().count() as f64;
        let step = (WIDTH * size).min(0.95 * self.width / count);
        let alignment = inherited(annotation, "Q").and_then(Object::into_u8).unwrap_or(0).min(2);
        let mut at = 0.025 * self.width + (0.95 * self.width - count * step) * f64::from(alignment) / 2.0;
        let pieces = line.split(' ').flat_map(|word| [word, " "]).map(|piece| {
            let (origin, width) = (self.top_left + self.along * at, step * piece.chars().count() as f64);
            at += width;
            let text = piece.replace(char::is_control, "\u{fffd}");
            Glyph::implied(text, origin + self.along.turn_90() * baseline, self.along, width, size)
        });
        pieces.collect()
    }
}

/// The size in the annotation's default appearance, as in `/Helv 10 Tf`.
fn type_size(annotation: &Dict<'_>) -> f64 {
    let style = inherited(annotation, "DA").and_then(|style| strings::text(&style)).unwrap_or_default();
    let size = style.split_once("Tf").and_then(|(before, _)| before.split_whitespace().last()?.parse().ok());
    size.filter(|size| *size >= 1.0).unwrap_or(SIZE)
}
