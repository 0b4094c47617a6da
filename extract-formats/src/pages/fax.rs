//! TIFF pages in the compressions of fax machines. The `tiff` crate lacks Group 3, and their order of bits.

use extract_core::engine::source::SourceError;
use hayro_ccitt::{DecodeSettings, DecoderContext, EncodingMode};
use image::GrayImage;
use tiff::tags::Tag;

use super::damaged;
use super::tiff::{Decoder, number, unusable};

const T4_OPTIONS: Tag = Tag::Unknown(292);

/// The page that `decoder` is at, or `None` if it is compressed in another way, or in tiles.
pub(super) fn decode(bytes: &[u8], decoder: &mut Decoder<'_>) -> Result<Option<GrayImage>, SourceError> {
    let compression = number(decoder, Tag::Compression);
    let encoding = match compression {
        Some(3) if number(decoder, T4_OPTIONS).unwrap_or(0) & 1 == 1 => EncodingMode::Group3_2D,
        Some(2 | 3) => EncodingMode::Group3_1D,
        Some(4) => EncodingMode::Group4,
        _ => return Ok(None),
    };
    let Ok(offsets) = decoder.get_tag_u64_vec(Tag::StripOffsets) else { return Ok(None) };
    let lengths = decoder.get_tag_u64_vec(Tag::StripByteCounts).map_err(unusable)?;
    let (width, height) = decoder.dimensions().map_err(unusable)?;
    let strip_rows = number(decoder, Tag::RowsPerStrip).unwrap_or(height);
    let is_reversed = number(decoder, Tag::FillOrder) == Some(2);
    let paper = if number(decoder, Tag::PhotometricInterpretation) == Some(1) { 0 } else { 255 };
    let (mut page, mut rows_left) = (Rows { pixels: Vec::new(), width, paper }, height);
    for (offset, length) in offsets.into_iter().zip(lengths) {
        let strip = bytes.get(offset as usize..).and_then(|rest| rest.get(..length as usize)).ok_or_else(damaged)?;
        let strip: Vec<u8> = strip.iter().map(|byte| if is_reversed { byte.reverse_bits() } else { *byte }).collect();
        let rows = strip_rows.min(rows_left);
        if rows == 0 {
            break;
        }
        rows_left -= rows;
        let settings = DecodeSettings {
            columns: width,
            rows,
            end_of_block: false,
            end_of_line: compression == Some(3),
            rows_are_byte_aligned: compression == Some(2),
            encoding,
            strict: false,
        };
        hayro_ccitt::decode(&strip, &mut page, &mut DecoderContext::new(settings)).map_err(|_| damaged())?;
    }
    GrayImage::from_raw(width, height, page.pixels).map(Some).ok_or_else(damaged)
}

struct Rows {
    pixels: Vec<u8>,
    width: u32,
    /// The grey of the colour that each row begins with.
    paper: u8,
}

impl hayro_ccitt::Decoder for Rows {
    fn push_row(&mut self, changes: &[u32]) {
        let (start, mut grey) = (self.pixels.len(), self.paper);
        for end in changes.iter().chain([&self.width]) {
            self.pixels.resize(start + *end as usize, grey);
            grey = !grey;
        }
    }
}
