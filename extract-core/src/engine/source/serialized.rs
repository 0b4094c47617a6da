//! An input, or the reason that there is none, on its way from one process to another.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::file::image_type;
use super::{Input, SourceError};
use crate::engine::message::Attachment;
use crate::ground::__private::{restore, store};

#[derive(Serialize, Deserialize)]
struct SerializedInput {
    hash: String,
    source: String,
    passages: Option<String>,
    /// The image or scanned PDF, in Base64.
    file: Option<String>,
    scanned: Vec<u32>,
    warnings: Vec<String>,
    media_type: Option<String>,
}

/// All that was read, for another process of the same program. The original file is no part of it: an input that a
/// [`Decoder`](super::Decoder) returns is given that again.
impl Serialize for Input {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let serialized = SerializedInput {
            hash: self.hash.clone(),
            source: store(&self.source),
            passages: self.passages.as_ref().map(store),
            file: self.file.as_ref().map(Attachment::base64),
            scanned: self.scanned.clone(),
            warnings: self.warnings.clone(),
            media_type: self.media_type.clone(),
        };
        serialized.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Input {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Input, D::Error> {
        let SerializedInput { hash, source, passages, file, scanned, warnings, media_type } =
            SerializedInput::deserialize(deserializer)?;
        let restored = |stored: String| restore(&stored).ok_or_else(|| D::Error::custom("the source is damaged"));
        let attached = |base64: String| {
            let bytes = BASE64_STANDARD.decode(base64).map_err(|_| D::Error::custom("the file is not in Base64"))?;
            Ok::<_, D::Error>(Attachment::new(image_type(&bytes).unwrap_or(Attachment::PDF), bytes.into()))
        };
        let (passages, file) = (passages.map(restored).transpose()?, file.map(attached).transpose()?);
        Ok(Input { passages, file, scanned, warnings, media_type, ..Input::new(hash, restored(source)?) })
    }
}

#[derive(Serialize, Deserialize)]
struct SerializedError {
    code: String,
    message: String,
}

/// `{"code", "message"}`. Its [`source`](std::error::Error::source) is no part of it.
impl Serialize for SourceError {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        SerializedError { code: self.code().to_owned(), message: self.to_string() }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for SourceError {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<SourceError, D::Error> {
        let SerializedError { code, message } = SerializedError::deserialize(deserializer)?;
        SourceError::with_code(&code, message).ok_or_else(|| D::Error::custom("the code is not known"))
    }
}
