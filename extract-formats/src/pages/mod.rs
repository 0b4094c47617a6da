//! Pages as pictures: of a PDF, a TIFF or a photo.

mod fax;
mod pdf;
mod tiff;

use std::fmt;
use std::io::Cursor;

use extract_core::engine::source::{InputFile, SourceError};
use image::codecs::jpeg::JpegEncoder;
use image::imageops::FilterType;
use image::{DynamicImage, GrayImage, ImageDecoder as _, ImageError, ImageReader, RgbImage};

use crate::kind::Kind;

const MAX_SIDE: u32 = 6000;
/// The most memory that the pixels of one image may take.
const MAX_IMAGE_MIB: u64 = 512;
/// About an A4 page at 300 dots to the inch.
const OCR_PIXELS: f64 = 9e6;
/// Tesseract takes no longer side.
const OCR_SIDE: f64 = 30_000.0;
/// An image with fewer pixels, such as a screenshot, is read better at twice its size.
const FEW_PIXELS: f64 = 1e6;

/// A page as an encoded image. `Debug` shows only its size.
#[derive(Clone)]
pub struct PageImage {
    pub(crate) width: u32,
    pub(crate) height: u32,
    pub(crate) bytes: Vec<u8>,
}

impl PageImage {
    /// What its bytes are, such as `image/jpeg`.
    pub fn media_type(&self) -> &'static str {
        "image/jpeg"
    }

    /// Its width in pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// Its height in pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The image file.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }
}

impl fmt::Debug for PageImage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PageImage").field("width", &self.width).field("height", &self.height).finish_non_exhaustive()
    }
}

pub(crate) fn count(file: &InputFile) -> Result<u32, SourceError> {
    match Kind::of(file) {
        Kind::Pdf => pdf::count(file.bytes()),
        Kind::Tiff => tiff::count(file.bytes()),
        Kind::Photo => Ok(1),
        _ => Ok(0),
    }
}

/// The page in grey or in colour, with no side longer than `side`.
pub(crate) fn draw(file: &InputFile, page: u32, side: u32) -> Result<DynamicImage, SourceError> {
    let side = f64::from(side.clamp(1, MAX_SIDE));
    let fitting = |width: f64, height: f64| side / width.max(height);
    if Kind::of(file) == Kind::Pdf {
        return pdf::draw(file.bytes(), page, fitting).map(DynamicImage::from);
    }
    Ok(scaled(pixels(file, page)?, |width, height| fitting(width, height).min(1.0)))
}

/// The page in grey, with as much detail as OCR has use for.
pub(crate) fn for_ocr(file: &InputFile, page: u32) -> Result<GrayImage, SourceError> {
    let most = |width: f64, height: f64| (OCR_PIXELS / (width * height)).sqrt().min(OCR_SIDE / width.max(height));
    if Kind::of(file) == Kind::Pdf {
        let drawn = pdf::draw(file.bytes(), page, |width, height| most(width, height).min(300.0 / 72.0))?;
        return Ok(DynamicImage::from(drawn).into_luma8());
    }
    let grey = DynamicImage::from(pixels(file, page)?.into_luma8());
    let scale = |width: f64, height: f64| most(width, height).min(if width * height < FEW_PIXELS { 2.0 } else { 1.0 });
    Ok(scaled(grey, scale).into_luma8())
}

pub(crate) fn jpeg(picture: &DynamicImage) -> Result<Vec<u8>, SourceError> {
    let mut bytes = Vec::new();
    let mut encoder = JpegEncoder::new_with_quality(&mut bytes, 85);
    encoder.encode(picture.as_bytes(), picture.width(), picture.height(), picture.color().into()).map_err(unusable)?;
    Ok(bytes)
}

/// The width and the height of a photo. Only its header is read.
pub(crate) fn dimensions(bytes: &[u8]) -> Option<(u32, u32)> {
    ImageReader::new(Cursor::new(bytes)).with_guessed_format().ok()?.into_dimensions().ok()
}

/// A page of an image as it is shown, on white.
fn pixels(file: &InputFile, page: u32) -> Result<DynamicImage, SourceError> {
    let picture = match Kind::of(file) {
        Kind::Tiff => tiff::draw(file.bytes(), page)?,
        Kind::Photo if page == 1 => photo(file.bytes())?,
        _ => return Err(no_page(page, count(file)?)),
    };
    if picture.width() == 0 || picture.height() == 0 {
        return Err(damaged());
    }
    Ok(match (picture.color().has_alpha(), picture.color().has_color()) {
        (false, false) => picture.into_luma8().into(),
        (false, true) => picture.into_rgb8().into(),
        (true, _) => {
            let (width, height, rgba) = (picture.width(), picture.height(), picture.into_rgba8());
            let on_white = |ink: u8, alpha: u8| 255 - (u16::from(255 - ink) * u16::from(alpha) / 255) as u8;
            let pixels = rgba.as_chunks().0.iter().flat_map(|&[r, g, b, a]| [r, g, b].map(|ink| on_white(ink, a)));
            RgbImage::from_raw(width, height, pixels.collect()).ok_or_else(damaged)?.into()
        }
    })
}

fn photo(bytes: &[u8]) -> Result<DynamicImage, SourceError> {
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(|_| damaged())?;
    let mut decoder = reader.into_decoder().map_err(unusable)?;
    require_room(decoder.total_bytes())?;
    let orientation = decoder.orientation().map_err(unusable)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(unusable)?;
    picture.apply_orientation(orientation);
    Ok(picture)
}

/// `scale` is given the width and the height.
fn scaled(picture: DynamicImage, scale: impl Fn(f64, f64) -> f64) -> DynamicImage {
    let size = [picture.width(), picture.height()];
    let factor = scale(size[0].into(), size[1].into());
    match size.map(|side| ((f64::from(side) * factor).round() as u32).max(1)) {
        same if same == size => picture,
        [width, height] => picture.resize_exact(width, height, FilterType::Triangle),
    }
}

fn require_room(bytes: u64) -> Result<(), SourceError> {
    if bytes > MAX_IMAGE_MIB << 20 { Err(too_many_pixels()) } else { Ok(()) }
}

fn unusable(error: ImageError) -> SourceError {
    match error {
        ImageError::Limits(_) => too_many_pixels(),
        ImageError::Unsupported(_) => unsupported(),
        _ => damaged(),
    }
}

fn too_many_pixels() -> SourceError {
    SourceError::too_large(format!("the image's pixels take more than {MAX_IMAGE_MIB} MiB: scale it down"))
}

fn unsupported() -> SourceError {
    SourceError::unsupported("the image's compression or colours are of a kind that is not read: save it as PNG or PDF")
}

fn damaged() -> SourceError {
    SourceError::unreadable("the image is damaged, or is none: get a whole copy")
}

fn no_page(page: u32, count: u32) -> SourceError {
    SourceError::pages(format!("the file has no page {page} to draw: it has {count}"))
}
