//! Which files a model takes, and why it does not take one.

use std::fmt;

use super::Attachment;

/// The images and PDFs that a model takes. `None` stands for no known limit.
#[derive(Clone, Copy, Debug)]
pub struct FileLimits {
    pub(crate) image_bytes: usize,
    /// The most pixels of an image's width, and of its height.
    pub(crate) image_side: Option<usize>,
    pub(crate) pdf_bytes: usize,
    pub(crate) pdf_pages: Option<usize>,
    pub(crate) takes_pdf: bool,
    pub(crate) takes_gif: bool,
}

/// Why a model does not take a file. Its text says what the file has and what the limit is.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Misfit {
    Pdf,
    Gif,
    Bytes { found: usize, limit: usize },
    Pixels { found: usize, limit: usize },
    Pages { found: usize, limit: usize },
}

impl FileLimits {
    /// For a model that states no limits of its own.
    pub(crate) const GENERAL: FileLimits = FileLimits {
        image_bytes: 20 << 20,
        image_side: None,
        pdf_bytes: 20 << 20,
        pdf_pages: None,
        takes_pdf: true,
        takes_gif: true,
    };

    /// Holds a file against the limits. If an image's header cannot be read, the provider is left to judge it.
    pub(crate) fn check(&self, file: &Attachment) -> Result<(), Misfit> {
        if file.is_pdf() && !self.takes_pdf {
            return Err(Misfit::Pdf);
        }
        if file.media_type() == "image/gif" && !self.takes_gif {
            return Err(Misfit::Gif);
        }
        let limit = if file.is_pdf() { self.pdf_bytes } else { self.image_bytes };
        if file.bytes().len() > limit {
            return Err(Misfit::Bytes { found: file.bytes().len(), limit });
        }
        if let Some(limit) = self.pdf_pages
            && let Some(found) = file.pages.filter(|pages| *pages > limit)
        {
            return Err(Misfit::Pages { found, limit });
        }
        if let Some(limit) = self.image_side
            && let Some(found) = longer_side(file).filter(|side| *side > limit)
        {
            return Err(Misfit::Pixels { found, limit });
        }
        Ok(())
    }
}

/// The width or the height of an image, whichever is more. Only the header is read.
fn longer_side(file: &Attachment) -> Option<usize> {
    imagesize::blob_size(file.bytes()).ok().map(|size| size.width.max(size.height))
}

impl Misfit {
    /// Whether a smaller file of the same kind would be taken.
    pub(crate) fn is_too_large(self) -> bool {
        !matches!(self, Misfit::Pdf | Misfit::Gif)
    }

    /// What the user can do about it.
    pub(crate) fn advice(self) -> &'static str {
        match self {
            Misfit::Pdf => "give its pages as PNG or JPEG images, or run OCR first and give its layout file",
            Misfit::Gif => "save it as PNG",
            Misfit::Bytes { .. } => "split it, or lower its resolution",
            Misfit::Pixels { .. } => "scale it down",
            Misfit::Pages { .. } => "split it",
        }
    }
}

impl fmt::Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Misfit::Pdf => f.write_str("this model takes no PDF"),
            Misfit::Gif => f.write_str("this model takes no GIF"),
            Misfit::Bytes { found, limit } => write!(f, "the file has {found} bytes, and this model takes {limit}"),
            Misfit::Pixels { found, limit } => {
                write!(f, "the image has a side of {found} pixels, and this model takes {limit}")
            }
            Misfit::Pages { found, limit } => write!(f, "the PDF has {found} pages, and this model takes {limit}"),
        }
    }
}
