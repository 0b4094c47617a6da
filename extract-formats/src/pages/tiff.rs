//! The pages of a TIFF, as scanners and fax servers write them.

use std::io::Cursor;

use extract_core::engine::source::SourceError;
use image::imageops::FilterType;
use image::metadata::Orientation;
use image::{DynamicImage, GrayAlphaImage, GrayImage, RgbImage, RgbaImage};
use tiff::decoder::ifd::Value;
use tiff::decoder::{DecodingResult, Limits};
use tiff::tags::Tag;
use tiff::{ColorType, TiffError};

use super::{MAX_IMAGE_MIB, damaged, fax, no_page, require_room, too_many_pixels, unsupported};

const MAX_PAGES: u32 = 2000;

pub(super) type Decoder<'a> = tiff::decoder::Decoder<Cursor<&'a [u8]>>;

pub(super) fn count(bytes: &[u8]) -> Result<u32, SourceError> {
    seek(bytes, None).map(|(_, count)| count)
}

pub(super) fn draw(bytes: &[u8], page: u32) -> Result<DynamicImage, SourceError> {
    let (mut decoder, reached) = seek(bytes, Some(page))?;
    if reached != page || page == 0 {
        return Err(no_page(page, reached));
    }
    let (width, height) = decoder.dimensions().map_err(unusable)?;
    require_room(u64::from(width) * u64::from(height))?;
    let picture = match fax::decode(bytes, &mut decoder)? {
        Some(picture) => picture.into(),
        None => samples(&mut decoder, width, height)?,
    };
    let mut picture = with_square_pixels(picture, &mut decoder)?;
    let orientation = number(&mut decoder, Tag::Orientation).and_then(|code| Orientation::from_exif(code as u8));
    picture.apply_orientation(orientation.unwrap_or(Orientation::NoTransforms));
    Ok(picture)
}

/// Goes to the page `wanted`, or to the last, and gives its number. A thumbnail after the first image is no page.
fn seek(bytes: &[u8], wanted: Option<u32>) -> Result<(Decoder<'_>, u32), SourceError> {
    let mut limits = Limits::default();
    limits.decoding_buffer_size = (MAX_IMAGE_MIB << 20) as usize;
    let (mut decoder, mut page) = (Decoder::new(Cursor::new(bytes)).map_err(unusable)?.with_limits(limits), 1);
    while Some(page) != wanted && decoder.more_images() {
        decoder.next_image().map_err(unusable)?;
        page += u32::from(number(&mut decoder, Tag::NewSubfileType).unwrap_or(0) & 1 == 0);
        if page > MAX_PAGES {
            return Err(SourceError::too_large(format!("the TIFF has more than {MAX_PAGES} pages: split it")));
        }
    }
    Ok((decoder, page))
}

fn samples(decoder: &mut Decoder<'_>, width: u32, height: u32) -> Result<DynamicImage, SourceError> {
    let color = decoder.colortype().map_err(unusable)?;
    if number(decoder, Tag::PlanarConfiguration) == Some(2) && !matches!(color, ColorType::Gray(_)) {
        return Err(unsupported());
    }
    let samples: Vec<u8> = match decoder.read_image().map_err(unusable)? {
        DecodingResult::U8(samples) => samples,
        DecodingResult::U16(samples) => samples.iter().map(|sample| (sample >> 8) as u8).collect(),
        _ => return Err(unsupported()),
    };
    let rgb = |samples| RgbImage::from_raw(width, height, samples).map(DynamicImage::from);
    let picture = match color {
        ColorType::Gray(8 | 16) => GrayImage::from_raw(width, height, samples).map(DynamicImage::from),
        ColorType::Gray(bits @ (1 | 2 | 4)) => {
            GrayImage::from_raw(width, height, widened(&samples, width as usize, bits)).map(DynamicImage::from)
        }
        ColorType::GrayA(8 | 16) => GrayAlphaImage::from_raw(width, height, samples).map(DynamicImage::from),
        ColorType::RGB(8 | 16) => rgb(samples),
        ColorType::RGBA(8 | 16) => RgbaImage::from_raw(width, height, samples).map(DynamicImage::from),
        ColorType::YCbCr(8) => rgb(samples.as_chunks().0.iter().flat_map(from_ycbcr).collect()),
        ColorType::CMYK(8 | 16) => rgb(samples.as_chunks().0.iter().flat_map(from_cmyk).collect()),
        _ => return Err(unsupported()),
    };
    picture.ok_or_else(damaged)
}

/// A byte for each sample of fewer bits. Each row of those begins on a byte.
fn widened(packed: &[u8], width: usize, bits: u8) -> Vec<u8> {
    let (most, in_byte) = ((1 << bits) - 1, 8 / bits);
    let unpacked = move |byte: &u8| {
        let byte = *byte;
        (0..in_byte).rev().map(move |place| (byte >> (place * bits) & most) * (255 / most))
    };
    let rows = packed.chunks(width.div_ceil(in_byte.into()).max(1));
    rows.flat_map(|row| row.iter().flat_map(unpacked).take(width)).collect()
}

fn from_ycbcr(&[y, cb, cr]: &[u8; 3]) -> [u8; 3] {
    let (y, cb, cr) = (f32::from(y), f32::from(cb) - 128.0, f32::from(cr) - 128.0);
    [y + 1.402 * cr, y - 0.344 * cb - 0.714 * cr, y + 1.772 * cb].map(|channel| channel as u8)
}

fn from_cmyk(&[c, m, y, k]: &[u8; 4]) -> [u8; 3] {
    [c, m, y].map(|ink| (u16::from(255 - ink) * u16::from(255 - k) / 255) as u8)
}

/// A fax of normal quality has half as many rows to the inch as columns.
fn with_square_pixels(picture: DynamicImage, decoder: &mut Decoder<'_>) -> Result<DynamicImage, SourceError> {
    let [across, down] = [Tag::XResolution, Tag::YResolution].map(|tag| match decoder.find_tag(tag) {
        Ok(Some(Value::Rational(dots, length))) => f64::from(dots) / f64::from(length),
        _ => f64::NAN,
    });
    let stretch = across / down;
    if !(1.2..=4.5).contains(&stretch) {
        return Ok(picture);
    }
    let height = (f64::from(picture.height()) * stretch) as u32;
    require_room(16 * u64::from(picture.width()) * u64::from(height))?;
    Ok(picture.resize_exact(picture.width(), height, FilterType::Triangle))
}

pub(super) fn number(decoder: &mut Decoder<'_>, tag: Tag) -> Option<u32> {
    decoder.find_tag_unsigned(tag).ok().flatten()
}

pub(super) fn unusable(error: TiffError) -> SourceError {
    match error {
        TiffError::LimitsExceeded => too_many_pixels(),
        TiffError::UnsupportedError(_) => unsupported(),
        _ => damaged(),
    }
}
