//! What names a record, and where a record stands.

use std::fmt;

/// Names a record: a document type, and the id that the caller gave the document.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key {
    id: String,
    document: String,
}

impl Key {
    /// The engine takes ids of one to this many bytes, and of any characters.
    pub const MAX_ID_BYTES: usize = 1024;

    /// The record of the type named `document` for the document `id`.
    pub fn new(document: impl Into<String>, id: impl Into<String>) -> Key {
        Key { id: id.into(), document: document.into() }
    }

    /// The type's name.
    pub fn document(&self) -> &str {
        &self.document
    }

    /// The document's id.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Whether the id is a file's SHA-256, for which [`Records::find`](super::Records::find) also takes the start.
    pub fn is_hash(&self) -> bool {
        self.id.len() == 64 && self.id.bytes().all(|byte| byte.is_ascii_hexdigit())
    }
}

/// Where a record stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// It has a value that passed gate 2, and is open to review.
    Extracted,
    /// It passed the rules, and is frozen.
    Submitted,
    /// A tombstone: the trail says who did what and when, and the data is gone.
    Erased,
    /// No extraction has given it a value. It is only a place for the trail of the attempts.
    Failed,
    /// A person set it aside, as junk or as a duplicate. It is neither submitted nor extracted until it is reopened.
    Rejected,
    /// Its file is in the store, and waits for a worker.
    Queued,
    /// It was queued, and is a container such as a mail. Its [parts](super::Record::parts) are records of their own.
    Unpacked,
    /// It is a file that an inbox has sorted. Its [parts](super::Record::sorting) are records of their own.
    Sorted,
    /// It is pages of a sorted file that are of none of the inbox's types. It has their text, and no value.
    Other,
}

impl Status {
    /// Its name in stores and JSON output, such as `extracted`.
    pub const fn name(self) -> &'static str {
        match self {
            Status::Extracted => "extracted",
            Status::Submitted => "submitted",
            Status::Erased => "erased",
            Status::Failed => "failed",
            Status::Rejected => "rejected",
            Status::Queued => "queued",
            Status::Unpacked => "unpacked",
            Status::Sorted => "sorted",
            Status::Other => "other",
        }
    }

    /// The status with this [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Status> {
        use Status::{Erased, Extracted, Failed, Other, Queued, Rejected, Sorted, Submitted, Unpacked};
        let all = [Extracted, Submitted, Erased, Failed, Rejected, Queued, Unpacked, Sorted, Other];
        all.into_iter().find(|status| status.name() == name)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
