//! Reads a `locked` type's exported files, and holds them against the hashes in their lock.

use std::io::ErrorKind;
use std::path::PathBuf;

use extract_syntax::lock::{self, Lock};

pub(crate) struct Files {
    pub(crate) folder: PathBuf,
    /// Those that Cargo is to watch.
    pub(crate) read: Vec<String>,
}

impl Files {
    /// The fingerprints and labels in the lock, if it and the files beside it are as they were exported.
    pub(crate) fn verify(&mut self, name: &str, providers: &[&str]) -> Result<Vec<(u64, String)>, Fault> {
        let lock_name = format!("{name}.lock");
        let lock = Lock::parse(&self.text(&lock_name)?).map_err(|fault| match fault {
            lock::Fault::Newer(_) => Fault::Other(format!("schemas/{lock_name} {fault}. Upgrade extract-core")),
            lock::Fault::MergeMarkers | lock::Fault::Edited => Fault::Stale(format!("schemas/{lock_name} {fault}")),
        })?;
        let expected: Vec<_> = ["schema"].iter().chain(providers).map(|kind| format!("{name}.{kind}.json")).collect();
        if let Some((_, file)) = lock.files.iter().find(|(_, file)| !expected.contains(file)) {
            return Err(Fault::Stale(format!("schemas/{file} is no longer one of its files")));
        }
        for file in &expected {
            let hash = lock::file_hash(&self.text(file)?);
            if !lock.files.iter().any(|(locked, listed)| *locked == hash && listed == file) {
                return Err(Fault::Stale(format!("schemas/{file} is not as it was exported")));
            }
        }
        Ok(lock.parts)
    }

    fn text(&mut self, file: &str) -> Result<String, Fault> {
        let bytes = std::fs::read(self.folder.join(file)).map_err(|error| match error.kind() {
            ErrorKind::NotFound => Fault::Stale(format!("schemas/{file} is missing")),
            _ => Fault::Other(format!("schemas/{file} cannot be read: {error}")),
        })?;
        self.read.push(file.to_owned());
        Ok(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned())
    }
}

pub(crate) enum Fault {
    /// `export` mends it.
    Stale(String),
    Other(String),
}
