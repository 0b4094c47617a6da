//! A document type's lock: what goes into it, and what `check` reads back from it.

use anyhow::{Error, Result, anyhow};
use extract_core::__private::Root;
use extract_core::__private::lock::fingerprints;
use extract_syntax::lock::{Fault, Lock, file_hash};

use super::facts::{self, Fact};
use super::files::Files;

/// What a lock says beyond the schemas.
pub(super) struct Locked {
    pub(super) version: u32,
    pub(super) facts: Vec<Fact>,
}

pub(super) fn write(root: &'static Root, schemas: &Files) -> String {
    let lock = Lock {
        document: root.name.to_owned(),
        version: root.version,
        files: schemas.iter().map(|(name, json)| (file_hash(json), name.clone())).collect(),
        facts: facts::of(root).iter().map(Fact::to_line).collect(),
        parts: fingerprints(root),
    };
    lock.to_string()
}

/// Reads the `text` of the lock that messages call `file`.
pub(super) fn read(file: &str, text: &str) -> Result<Locked> {
    let lock = Lock::parse(text).map_err(|fault| error(file, fault))?;
    let facts: Option<_> = lock.facts.iter().map(|line| Fact::from_line(line)).collect();
    Ok(Locked { version: lock.version, facts: facts.ok_or_else(|| error(file, Fault::Edited))? })
}

/// A fault of an exported file, in words.
pub(super) fn error(file: &str, fault: Fault) -> Error {
    match fault {
        Fault::Newer(_) => anyhow!("{file} {fault}; upgrade extract-xtask"),
        Fault::MergeMarkers | Fault::Edited => anyhow!("{file} {fault}"),
    }
}
