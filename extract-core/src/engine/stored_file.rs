//! A file that is kept beside a record, under the hash of its content.

use std::fmt;
use std::sync::Arc;

use super::hex;

/// A document's original file, or a picture that a model was sent. Clones share the bytes, and `Debug` shows none.
#[derive(Clone, PartialEq, Eq)]
pub struct StoredFile {
    pub(crate) hash: String,
    pub(crate) media_type: String,
    pub(crate) bytes: Arc<[u8]>,
}

impl StoredFile {
    pub(crate) fn new(media_type: impl Into<String>, bytes: Arc<[u8]>) -> StoredFile {
        StoredFile { hash: hex::sha256(&bytes), media_type: media_type.into(), bytes }
    }

    /// The SHA-256 of its bytes, in hexadecimal.
    pub fn hash(&self) -> &str {
        &self.hash
    }

    /// What kind of file it is, such as `application/pdf`.
    pub fn media_type(&self) -> &str {
        &self.media_type
    }

    /// Its content.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

impl fmt::Debug for StoredFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("StoredFile");
        fields.field("media_type", &self.media_type).field("bytes", &self.bytes.len()).finish_non_exhaustive()
    }
}
