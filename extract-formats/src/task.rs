//! The work that parses a file's bytes, and so may be given to a child process.

use extract_core::engine::source::{Decoder, Input, InputFile, SourceError};
use serde::{Deserialize, Serialize};

use crate::kind::Kind;
use crate::mail::{self, Part};
use crate::truncation::is_cut_xml;
use crate::{charset, html, office, pages};

/// The parsers recurse, and a stack overflow cannot be caught.
const STACK_BYTES: usize = 64 << 20;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Task {
    Decode,
    Unpack,
    Count,
    /// A page as JPEG.
    Draw {
        page: u32,
        side: u32,
    },
    /// A page as a byte of grey for each pixel, at a size that suits OCR.
    Grey {
        page: u32,
    },
}

/// Bytes are not serialized. They travel beside the rest.
#[derive(Serialize, Deserialize)]
pub(crate) enum Answer {
    Input(Box<Input>),
    Parts(Vec<Part>),
    Count(u32),
    Picture {
        width: u32,
        height: u32,
        #[serde(skip)]
        bytes: Vec<u8>,
    },
}

impl Answer {
    /// The bytes that are left out when it is serialized.
    pub(crate) fn payloads(&mut self) -> Vec<&mut Vec<u8>> {
        match self {
            Answer::Parts(parts) => parts.iter_mut().map(|part| &mut part.bytes).collect(),
            Answer::Picture { bytes, .. } => vec![bytes],
            Answer::Input(_) | Answer::Count(_) => Vec::new(),
        }
    }
}

impl Task {
    /// Does the work in this process, on a thread of its own, so that a panic fails the file alone.
    pub(crate) fn perform(self, file: &InputFile) -> Result<Answer, SourceError> {
        std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || self.answer(file));
            let thread = thread.map_err(|error| {
                SourceError::unreadable(format!("no thread can be started to read the file: {error}"))
            })?;
            thread.join().unwrap_or_else(|_| Err(crashed()))
        })
    }

    fn answer(self, file: &InputFile) -> Result<Answer, SourceError> {
        Ok(match self {
            Task::Decode => Answer::Input(Box::new(file.clone().with_decoder(Parsers).decode()?)),
            Task::Unpack => Answer::Parts(mail::documents(file.bytes())?),
            Task::Count => Answer::Count(pages::count(file)?),
            Task::Draw { page, side } => {
                let picture = pages::draw(file, page, side)?;
                Answer::Picture { width: picture.width(), height: picture.height(), bytes: pages::jpeg(&picture)? }
            }
            Task::Grey { page } => {
                let picture = pages::for_ocr(file, page)?;
                Answer::Picture { width: picture.width(), height: picture.height(), bytes: picture.into_raw() }
            }
        })
    }
}

/// The kinds of file that the engine does not read itself.
struct Parsers;

impl Decoder for Parsers {
    fn decode(&self, file: &InputFile) -> Result<Option<Input>, SourceError> {
        Ok(Some(match Kind::of(file) {
            Kind::Pdf | Kind::Photo | Kind::Other => return Ok(None),
            Kind::Tiff => Input::scan(pages::count(file)?).with_media_type("image/tiff"),
            Kind::Mail => mail::body(file.bytes())?.into_input().with_media_type("message/rfc822"),
            Kind::Package => office::read(file)?,
            // The original of an HTML file stays `text/plain`, so that no browser is led to run its scripts.
            Kind::Html => html::read(charset::decode(file.bytes(), file.charset())?).into_input(),
            Kind::Text => {
                let mut text = charset::decode(file.bytes(), file.charset())?;
                if file.has_extension(&["xml"]) && is_cut_xml(&text.text) {
                    text.warnings.push("the XML is cut off or broken, so a part of it may be missing");
                }
                text.into_input()
            }
            Kind::Refused(name, advice) => return Err(refused(name, advice)),
        }))
    }
}

pub(crate) fn refused(name: &str, advice: &str) -> SourceError {
    SourceError::unsupported(format!("the file is {name}, which is not read: {advice}"))
}

pub(crate) fn crashed() -> SourceError {
    SourceError::unreadable("the file is damaged in a way that stopped its reader: get another copy, or save it anew")
}

pub(crate) fn mismatch() -> SourceError {
    SourceError::unreadable("the process that read the file gave no usable answer")
}
