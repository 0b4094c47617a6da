//! Changes to several files, made only once all of the new contents are on the disk.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempPath;

/// If it is dropped before `commit`, it leaves no trace.
#[derive(Default)]
pub(crate) struct Staged {
    writes: Vec<(TempPath, PathBuf)>,
    removals: Vec<PathBuf>,
    new_folders: Vec<PathBuf>,
}

impl Staged {
    pub(crate) fn write(&mut self, path: &Path, text: &str) -> Result<()> {
        // A link stays a link.
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let temporary = self.beside(&path, text).with_context(|| format!("cannot write {}", path.display()))?;
        self.writes.push((temporary, path));
        Ok(())
    }

    pub(crate) fn remove(&mut self, path: &Path) -> Result<()> {
        // Write a temporary file, so that a read-only folder fails before `commit`.
        self.beside(path, "").with_context(|| format!("cannot remove {}", path.display()))?;
        self.removals.push(path.to_owned());
        Ok(())
    }

    fn beside(&mut self, path: &Path, text: &str) -> std::io::Result<TempPath> {
        let folder = path.parent().unwrap_or(Path::new("."));
        self.new_folders.extend(folder.ancestors().take_while(|folder| !folder.exists()).map(Path::to_owned));
        fs::create_dir_all(folder)?;
        let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        file.as_file_mut().write_all(text.as_bytes())?;
        if let Ok(existing) = path.metadata() {
            file.as_file().set_permissions(existing.permissions())?;
        }
        Ok(file.into_temp_path())
    }

    /// Removes first: where case does not count, an old name may be a new one too.
    pub(crate) fn commit(mut self) -> Result<()> {
        for path in &self.removals {
            fs::remove_file(path).with_context(|| format!("cannot remove {}", path.display()))?;
        }
        for (temporary, path) in self.writes.drain(..) {
            temporary
                .persist(&path)
                .map_err(|fault| fault.error)
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        self.new_folders.clear();
        Ok(())
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        self.writes.clear();
        self.new_folders.sort();
        // One that is not empty stays.
        self.new_folders.iter().rev().for_each(|folder| drop(fs::remove_dir(folder)));
    }
}
