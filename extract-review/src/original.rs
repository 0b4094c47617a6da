//! The file that a record was read from, and its pages as pictures.

use std::io::Cursor;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use extract_core::engine::source::{InputFile, SourceError};
use extract_core::engine::{Error, Record, Records};
use extract_formats::{Formats, PageImage};
use image::{ImageDecoder as _, ImageReader};

/// A record's file, with what draws it.
pub struct Original {
    file: InputFile,
    formats: Formats,
    /// Whether the store keeps it as the record's original, which can be downloaded.
    pub(crate) is_kept: bool,
}

impl Original {
    /// The record's original. The first release kept none, but its trail has the scan or the photo that the model saw.
    pub async fn of(records: &Records, record: &Record, formats: &Formats) -> Result<Option<Original>, Error> {
        let kept = records.original(record).await?.map(|stored| InputFile::from(&stored));
        let is_kept = kept.is_some();
        let file = match kept {
            Some(file) => Some(file),
            None => {
                let trail = records.trail(record.key()).await?;
                let mut messages = trail.iter().rev().filter_map(|entry| entry.call()).flat_map(|call| call.messages());
                messages.find_map(|message| STANDARD.decode(message.file()?.1).ok()).map(InputFile::from_bytes)
            }
        };
        let named = |file| record.name().into_iter().fold(file, InputFile::with_name).with_decoder(formats.clone());
        Ok(file.map(|file| Original { file: named(file), formats: formats.clone(), is_kept }))
    }

    /// The file, under the record's name.
    pub fn file(&self) -> &InputFile {
        &self.file
    }

    /// A page as a viewer shows it, with `side` pixels at the most on its longer side. It blocks.
    ///
    /// # Errors
    ///
    /// If there is no such page, or the file is damaged.
    pub fn draw(&self, page: u32, side: u32) -> Result<PageImage, SourceError> {
        self.formats.page_image(&self.file, page, side)
    }

    /// The same as a `data:` URL.
    ///
    /// # Errors
    ///
    /// As [`draw`](Self::draw).
    pub fn data_url(&self, page: u32, side: u32) -> Result<String, SourceError> {
        let image = self.draw(page, side)?;
        Ok(format!("data:{};base64,{}", image.media_type(), STANDARD.encode(image.into_bytes())))
    }

    pub(crate) fn page_count(&self) -> Result<u32, SourceError> {
        self.formats.page_count(&self.file)
    }

    /// A photo's EXIF orientation, and whether it is stored wider than high. Only its header is read.
    pub(crate) fn orientation(&self) -> Option<(u8, bool)> {
        let reader = ImageReader::new(Cursor::new(self.file.bytes())).with_guessed_format().ok()?;
        let mut decoder = reader.into_decoder().ok()?;
        let (width, height) = decoder.dimensions();
        Some((decoder.orientation().ok()?.to_exif(), width > height))
    }
}
