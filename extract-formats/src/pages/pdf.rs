//! A PDF's pages, drawn by hayro.

use extract_core::engine::source::SourceError;
use hayro::hayro_interpret::InterpreterSettings;
use hayro::hayro_syntax::Pdf;
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings};
use image::RgbImage;

pub(super) fn count(bytes: &[u8]) -> Result<u32, SourceError> {
    u32::try_from(open(bytes)?.pages().len()).map_err(|_| damaged())
}

/// `scale` is given the page's width and height in points, and returns the pixels to a point.
pub(super) fn draw(bytes: &[u8], number: u32, scale: impl Fn(f64, f64) -> f64) -> Result<RgbImage, SourceError> {
    let pdf = open(bytes)?;
    let page = (number as usize).checked_sub(1).and_then(|index| pdf.pages().get(index));
    let page = page.ok_or_else(|| super::no_page(number, pdf.pages().len() as u32))?;
    let (width, height) = page.render_dimensions();
    if !(width.is_normal() && height.is_normal()) {
        return Err(damaged());
    }
    let factor = scale(width.into(), height.into()) as f32;
    // The renderer rounds a size down, so each scale aims a little past a whole number of pixels.
    let [x_scale, y_scale] = [width, height].map(|side| ((side * factor).round().max(1.0) + 0.01) / side);
    let (cache, pixmap) = (RenderCache::new(), PixmapSettings { x_scale, y_scale, bg_color: WHITE });
    let drawn = hayro::render(page, &cache, &InterpreterSettings::default(), &RenderSettings::default(), &pixmap);
    let mut rgb = Vec::with_capacity(3 * drawn.data().len());
    drawn.data().iter().for_each(|pixel| rgb.extend_from_slice(&[pixel.r, pixel.g, pixel.b]));
    RgbImage::from_raw(drawn.width().into(), drawn.height().into(), rgb).ok_or_else(damaged)
}

/// Padding after the last end mark can hide the table of objects, so the file is tried without it first.
fn open(bytes: &[u8]) -> Result<Pdf, SourceError> {
    let end = bytes.windows(5).rposition(|five| five == b"%%EOF").map_or(bytes.len(), |at| at + 5);
    Pdf::new(bytes.get(..end).unwrap_or(bytes).to_vec()).map_err(|_| damaged())
}

fn damaged() -> SourceError {
    SourceError::unreadable("the PDF cannot be drawn, as it is damaged or needs a password")
}
