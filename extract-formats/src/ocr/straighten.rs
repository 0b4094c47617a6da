//! Finds the angle at which a page's lines run, and turns the page so that they are level.

use std::f64::consts::FRAC_PI_2;

use image::GrayImage;

use super::{bounds, turned};

/// The greatest tilt that is looked for, in degrees.
const MAX_TILT: i32 = 15;
/// About how many pixels of a page are looked at, and the most marks that are kept of those.
const SAMPLES: f64 = 1e6;
const MAX_MARKS: usize = 20_000;
/// How much darker than the paper beside it a mark is.
const CONTRAST: u8 = 40;
/// A page with fewer marks has only dust.
const FEW_MARKS: usize = 60;

/// Where a page has ink. Only its edges count, so that a shadow or a dark table under the paper does not.
pub(super) struct Marks {
    /// In steps of the sampling.
    points: Vec<(f64, f64)>,
    /// No point is further from the origin.
    reach: f64,
}

impl Marks {
    pub(super) fn of(page: &GrayImage) -> Marks {
        let (width, height) = (page.width() as usize, page.height() as usize);
        let step = (((width * height) as f64 / SAMPLES).sqrt().round() as usize).max(1);
        let (pixels, near) = (page.as_raw().as_slice(), 2 * step);
        let mut points = Vec::new();
        for y in (near..height).step_by(step) {
            for x in (near..width).step_by(step) {
                let paper = pixels[y * width + x - near].min(pixels[(y - near) * width + x]);
                if paper.saturating_sub(pixels[y * width + x]) > CONTRAST {
                    points.push(((x / step) as f64, (y / step) as f64));
                }
            }
        }
        let kept = points.iter().copied().step_by(points.len() / MAX_MARKS + 1);
        Marks { points: kept.collect(), reach: ((width + height) / step + 2) as f64 }
    }

    pub(super) fn is_blank(&self) -> bool {
        self.points.len() < FEW_MARKS
    }

    /// The angle, near this many clockwise quarter turns, at which the marks best fall into lines.
    pub(super) fn angle(&self, quarters: u8) -> f64 {
        let angle = |tenths: i32| f64::from(quarters) * FRAC_PI_2 + (f64::from(tenths) / 10.0).to_radians();
        let sharpest = |tenths: Vec<i32>| tenths.into_iter().max_by_key(|at| (self.sharpness(angle(*at)), -at.abs()));
        let rough = sharpest((-10 * MAX_TILT..=10 * MAX_TILT).step_by(5).collect()).unwrap_or(0);
        let fine = sharpest((rough - 4..=rough + 4).collect()).unwrap_or(0);
        // Turning blurs the letters, which costs more than so small a tilt does.
        angle(if fine.abs() <= 2 { 0 } else { fine })
    }

    /// How unevenly the marks are shared among the rows of the page, once that is turned back by `angle`.
    fn sharpness(&self, angle: f64) -> u64 {
        let ((sin, cos), mut rows) = (angle.sin_cos(), vec![0_u64; 2 * self.reach as usize + 1]);
        for (x, y) in &self.points {
            if let Some(row) = rows.get_mut((y * cos - x * sin + self.reach + 0.5) as usize) {
                *row += 1;
            }
        }
        rows.iter().map(|count| count * count).sum()
    }
}

/// A page that was turned back by an angle, on a sheet that is large enough for all of it.
pub(super) struct Straightened {
    pub(super) pixels: Vec<u8>,
    pub(super) size: (usize, usize),
    angle: f64,
    /// The sheet's top left corner, among the turned points of the page.
    corner: (f64, f64),
}

impl Straightened {
    pub(super) fn new(page: &GrayImage, angle: f64) -> Straightened {
        let (width, height) = (page.width() as usize, page.height() as usize);
        let whole = [0.0, 0.0, width as f64, height as f64];
        let [left, top, right, bottom] = bounds(corners(whole).map(|corner| turned(corner, -angle)));
        let size = ((right - left).round() as usize, (bottom - top).round() as usize);
        if angle == 0.0 {
            return Straightened { pixels: page.as_raw().clone(), size, angle, corner: (left, top) };
        }
        let (source, (sin, cos)) = (page.as_raw().as_slice(), angle.sin_cos());
        let mut pixels = vec![paper(source); size.0 * size.1];
        for (y, row) in pixels.chunks_mut(size.0.max(1)).enumerate() {
            let (first_x, first_y) = turned((left + 0.5, top + y as f64 + 0.5), angle);
            let (mut x, mut y) = (first_x - 0.5, first_y - 0.5);
            for pixel in row {
                let (column, line) = (x as usize, y as usize);
                if x >= 0.0 && y >= 0.0 && column + 1 < width && line + 1 < height {
                    let (at, across, down) = (line * width + column, x - column as f64, y - line as f64);
                    let between =
                        |at: usize| f64::from(source[at]) * (1.0 - across) + f64::from(source[at + 1]) * across;
                    *pixel = (between(at) * (1.0 - down) + between(at + width) * down + 0.5) as u8;
                }
                (x, y) = (x + cos, y + sin);
            }
        }
        Straightened { pixels, size, angle, corner: (left, top) }
    }

    /// Blurs it a little, which joins the dots of a needle printer or of faded thermal print into strokes.
    pub(super) fn smoothed(self) -> Straightened {
        let sheet = GrayImage::from_raw(self.size.0 as u32, self.size.1 as u32, self.pixels).unwrap_or_default();
        Straightened { pixels: image::imageops::blur(&sheet, 1.2).into_raw(), ..self }
    }

    /// Where a box of this sheet is on the page.
    pub(super) fn on_page(&self, level: [f64; 4]) -> [f64; 4] {
        bounds(corners(level).map(|(x, y)| turned((x + self.corner.0, y + self.corner.1), self.angle)))
    }
}

/// The grey of the paper, which most of a page shows.
fn paper(pixels: &[u8]) -> u8 {
    let mut some: Vec<u8> = pixels.iter().copied().step_by(101).collect();
    some.sort_unstable();
    some.get(some.len() / 2).copied().unwrap_or(255)
}

fn corners([left, top, right, bottom]: [f64; 4]) -> [(f64, f64); 4] {
    [(left, top), (right, top), (right, bottom), (left, bottom)]
}
