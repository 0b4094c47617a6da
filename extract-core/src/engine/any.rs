//! The engine for a type that is known only at run time. [`Engine`](super::Engine) and the commands both stand on it.

use std::sync::Arc;
use std::time::Duration;

use super::model::Model;
use super::store::Key;
use super::{Error, ErrorKind, Record, Records, hex};
use crate::__private::{AnyContext, AnyDocument, Json, lock};

/// How long a claim lasts unless the caller says otherwise. A live worker renews it.
const LEASE: Duration = Duration::from_secs(15);

/// The engine of one document type.
#[derive(Clone)]
pub struct AnyEngine {
    /// The type.
    pub document: &'static AnyDocument,
    /// The store.
    pub records: Records,
    /// What extractions ask.
    pub model: Option<Arc<dyn Model>>,
    /// The trusted state of the rules, and its version.
    pub context: Option<(AnyContext, String)>,
    /// Offers each `grounded` date only the printed dates.
    pub narrow: bool,
    /// How often a reply of the wrong shape is asked for again.
    pub reasks: u8,
    /// How long a dead worker's claim lasts.
    pub lease: Duration,
    pub(super) fingerprint: String,
}

impl AnyEngine {
    /// The most times that a reply is asked for again.
    pub const MAX_REASKS: u8 = 3;

    /// An engine with no model and no context.
    pub fn new(document: &'static AnyDocument, records: Records) -> AnyEngine {
        let (fingerprint, lease) = (format!("{:016x}", lock::fingerprint(document.root)), LEASE);
        AnyEngine { document, records, model: None, context: None, narrow: false, reasks: 0, lease, fingerprint }
    }

    /// The key of this type's record for a document.
    pub fn key(&self, id: &str) -> Key {
        Key::new(self.document.root.name, id)
    }

    pub(super) fn lacks_context(&self) -> Option<&'static str> {
        self.document.context_type().filter(|_| self.context.is_none()).map(|(_, name)| name)
    }

    pub(super) fn require_context(&self) -> Result<(), Error> {
        let Some(name) = self.lacks_context() else { return Ok(()) };
        let message =
            format!("the rules of `{}` need a `{name}`; give it with `with_context`", self.document.root.name);
        Err(Error::new(ErrorKind::Usage, message))
    }

    /// Older code would drop what it does not know, or call it a fault of the document.
    pub(super) fn require_known_version(&self, record: &Record) -> Result<(), Error> {
        let (stored, known) = (record.version(), self.document.root.version);
        if stored <= known {
            return Ok(());
        }
        let message = format!("the record has version {stored} of its type, and this build knows {known}; upgrade it");
        Err(Error::new(ErrorKind::Usage, message))
    }
}

/// A version for a context that has none of its own: a hash of its JSON, however that is spaced.
pub fn context_version(json: &Json) -> String {
    hex::sha256(json.to_string()).chars().take(16).collect()
}
