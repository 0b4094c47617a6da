//! Finds writing in a picture without reading it: marks of a letter's size that stand side by side on one line.

use std::ops::RangeInclusive;

use hayro_interpret::kurbo::{Point, Rect};
use hayro_interpret::{Image, ImageData, LumaData};

use super::Budget;
use super::strokes::LETTER;

/// A3 at 600 dots to the inch. A larger picture is not decoded.
const MAX_PIXELS: u64 = 70_000_000;
/// Pixels are passed over until about so many are left, which is A4 at 150 to the inch.
const SAMPLES: f64 = 2_200_000.0;
/// A letter is at least so many pixels high.
const LEGIBLE: f64 = 5.0;
/// The side of the squares in which the paper's own shade is measured, in pixels.
const TILE: usize = 48;
/// Ink differs from the paper by more than this, out of 255.
const CONTRAST: u8 = 56;
/// The fewest letters that make a word.
const WORD: usize = 3;

/// The middles of what a picture shows, in its pixels.
pub(super) struct Lettering {
    pub(super) marks: Vec<Point>,
    pub(super) letters: Vec<Point>,
}

/// `None` if the picture cannot be decoded. `scale` is the width of a pixel on the page, in points.
pub(super) fn find(image: &Image<'_, '_>, scale: f64, budget: &Budget) -> Option<Lettering> {
    if u64::from(image.width()) * u64::from(image.height()) > MAX_PIXELS {
        return None;
    }
    let grey = Grey::of(image)?;
    budget.check();
    let step = f64::from(image.width()) / grey.width as f64;
    let marks: Vec<Rect> = grey.marks().into_iter().map(|mark| mark.scale_from_origin(step)).collect();
    let turned: Vec<Rect> = marks.iter().map(|mark| Rect::new(mark.y0, mark.x0, mark.y1, mark.x1)).collect();
    let heights = (LEGIBLE * step).min(LETTER.start() / scale)..=LETTER.end() / scale;
    let (level, upright) = (letters(&marks, &heights, budget), letters(&turned, &heights, budget));
    let letters =
        if level.len() >= upright.len() { level } else { upright.iter().map(|at| Point::new(at.y, at.x)).collect() };
    let marks = marks.iter().filter(|mark| mark.size().max_side() * scale >= *LETTER.start());
    Some(Lettering { marks: marks.map(Rect::center).collect(), letters })
}

/// A point for each letter of the words among `marks`.
fn letters(marks: &[Rect], heights: &RangeInclusive<f64>, budget: &Budget) -> Vec<Point> {
    // The bars of a code are narrower than letters, and letters that have run together are wider than one.
    let is_letter =
        |mark: &&Rect| heights.contains(&mark.height()) && (0.25..8.0).contains(&(mark.width() / mark.height()));
    let mut marks: Vec<Rect> = marks.iter().filter(is_letter).copied().collect();
    marks.sort_by(|a, b| a.x0.total_cmp(&b.x0));
    let (mut open, mut words) = (Vec::<Vec<Rect>>::new(), Vec::new());
    for mark in &marks {
        budget.check();
        words.extend(open.extract_if(.., |word| word.last().is_some_and(|last| mark.x0 - last.x1 > last.height())));
        let follows = |last: &Rect| {
            let (low, high) = (last.height().min(mark.height()), last.height().max(mark.height()));
            let is_level = (last.y1 - mark.y1).abs().min((last.y0 - mark.y0).abs()) <= 0.15 * low;
            is_level && high <= 1.7 * low && mark.x0 >= last.x1 - 0.2 * low
        };
        match open.iter_mut().find(|word| word.last().is_some_and(follows)) {
            Some(word) => word.push(*mark),
            None => open.push(vec![*mark]),
        }
    }
    let in_words: Vec<Rect> = words.into_iter().chain(open).filter(|word| word.len() >= WORD).flatten().collect();
    // In the grain of a photograph, a few marks line up by chance.
    if 10 * in_words.len() < marks.len() {
        return Vec::new();
    }
    let count = |mark: &Rect| ((mark.width() / mark.height()).round() as usize).max(1);
    in_words.iter().flat_map(|mark| std::iter::repeat_n(mark.center(), count(mark))).collect()
}

/// A picture's shades as they show on white paper, at no more detail than letters need.
struct Grey {
    width: usize,
    shades: Vec<u8>,
}

impl Grey {
    fn of(image: &Image<'_, '_>) -> Option<Grey> {
        let step = (f64::from(image.width()) * f64::from(image.height()) / SAMPLES).sqrt().max(1.0);
        let side = |pixels: u32| (f64::from(pixels) / step).ceil().max(1.0) as usize;
        let (width, height) = (side(image.width()), side(image.height()));
        // The green of a colour stands for its brightness.
        let sample = |data: &[u8], (columns, rows): (u32, u32), channels: usize| {
            let (columns, rows) = (columns as usize, rows as usize);
            let row = |y| {
                (0..width).map(move |x| (y * rows / height * columns + x * columns / width) * channels + channels / 2)
            };
            (0..height).flat_map(row).map(|at| data.get(at).copied().unwrap_or(255)).collect::<Vec<u8>>()
        };
        let luma = |luma: &LumaData| sample(&luma.data, (luma.width, luma.height), 1);
        let (mut shades, wanted) = (None, Some((width as u32, height as u32)));
        match image {
            Image::Stencil(stencil) => stencil.with_stencil(|mask, _| shades = Some(luma(&mask)), wanted),
            Image::Raster(raster) => raster.with_rgba(
                |colours, alpha| {
                    let mut own = match &colours {
                        ImageData::Rgb(rgb) => sample(&rgb.data, (rgb.width, rgb.height), 3),
                        ImageData::Luma(grey) => luma(grey),
                    };
                    for (shade, alpha) in own.iter_mut().zip(alpha.iter().flat_map(luma)) {
                        *shade = 255 - (u16::from(255 - *shade) * u16::from(alpha) / 255) as u8;
                    }
                    shades = Some(own);
                },
                wanted,
            ),
        }
        Some(Grey { width, shades: shades? })
    }

    /// Whether each pixel is ink: far from the median of its square, so that shadows and dark bands do not count.
    fn ink(&self) -> Vec<bool> {
        let mut ink = Vec::with_capacity(self.shades.len());
        for band in self.shades.chunks(self.width * TILE) {
            let median = |tile: usize| {
                let mut shades: Vec<u8> = band
                    .chunks(self.width)
                    .filter_map(|row| row.chunks(TILE).nth(tile))
                    .flatten()
                    .step_by(5)
                    .copied()
                    .collect();
                let middle = shades.len() / 2;
                *shades.select_nth_unstable(middle).1
            };
            let papers: Vec<u8> = (0..self.width.div_ceil(TILE)).map(median).collect();
            for (part, paper) in band.chunks(self.width).flat_map(|row| row.chunks(TILE).zip(&papers)) {
                ink.extend(part.iter().map(|shade| shade.abs_diff(*paper) > CONTRAST));
            }
        }
        ink
    }

    /// The box of each patch of ink that hangs together.
    fn marks(&self) -> Vec<Rect> {
        let (mut ink, mut marks, mut pending) = (self.ink(), Vec::new(), Vec::new());
        for start in 0..ink.len() {
            let mut mark = None::<Rect>;
            pending.push(start);
            while let Some(at) = pending.pop() {
                if !ink.get_mut(at).is_some_and(std::mem::take) {
                    continue;
                }
                let (x, y) = (at % self.width, at / self.width);
                let pixel = Rect::from_origin_size((x as f64, y as f64), (1.0, 1.0));
                mark = Some(mark.map_or(pixel, |mark| mark.union(pixel)));
                let columns = x.saturating_sub(1)..(x + 2).min(self.width);
                let around =
                    (y.saturating_sub(1)..y + 2).flat_map(|y| columns.clone().map(move |x| y * self.width + x));
                pending.extend(around.filter(|at| ink.get(*at) == Some(&true)));
            }
            marks.extend(mark.filter(|mark| mark.area() > 4.0));
        }
        marks
    }
}
