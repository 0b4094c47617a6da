//! Which files, among those that are named and those in folders, are documents.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::file::{has_extension, is_document};
use super::layout::is_layout;

/// The documents among some files and folders.
#[derive(Clone, Debug, Default)]
pub struct FoundFiles {
    documents: Vec<PathBuf>,
    passed_over: Vec<PathBuf>,
}

impl FoundFiles {
    /// Looks through `paths`, and through all that is below those that are folders. It blocks.
    ///
    /// A file that is named is a document whatever its extension. In a folder, the documents are the PDFs, the text and
    /// Markdown files and the images, and hidden files are left out. A layout file beside its document is no document.
    pub fn search(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> FoundFiles {
        FoundFiles::search_also(paths, &[])
    }

    /// As [`search`](Self::search), but files with these extensions are documents too. Give them without the dot.
    pub fn search_also(paths: impl IntoIterator<Item = impl Into<PathBuf>>, extensions: &[&str]) -> FoundFiles {
        let mut found = FoundFiles::default();
        // Each folder is entered once, so that a link cannot lead in a circle.
        let mut entered = HashSet::new();
        for path in paths.into_iter().map(Into::into) {
            if path.is_dir() {
                found.enter(path, extensions, &mut entered);
            } else {
                found.documents.push(path);
            }
        }
        found.drop_layouts();
        found
    }

    /// The documents, in the order of the paths and then of their names.
    pub fn documents(&self) -> &[PathBuf] {
        &self.documents
    }

    /// The files of other kinds that the folders hold.
    pub fn passed_over(&self) -> &[PathBuf] {
        &self.passed_over
    }

    fn enter(&mut self, folder: PathBuf, extensions: &[&str], entered: &mut HashSet<PathBuf>) {
        let mut folders = vec![folder];
        while let Some(folder) = folders.pop() {
            if !entered.insert(folder.canonicalize().unwrap_or_else(|_| folder.clone())) {
                continue;
            }
            // A folder that cannot be read fails in its turn, as a file would, and stops nothing.
            let Ok(entries) = visible_entries(&folder) else {
                self.documents.push(folder);
                continue;
            };
            let (inner, files): (Vec<_>, Vec<_>) = entries.into_iter().partition(|path| path.is_dir());
            folders.extend(inner.into_iter().rev());
            for file in files {
                // A pipe would block for ever. A dead link is reported when it is read.
                let is_special = file.metadata().is_ok_and(|metadata| !metadata.is_file());
                let is_taken = is_document(&file) || has_extension(&file, extensions);
                if is_taken && !is_special { &mut self.documents } else { &mut self.passed_over }.push(file);
            }
        }
    }

    fn drop_layouts(&mut self) {
        if !self.documents.iter().chain(&self.passed_over).any(is_layout) {
            return;
        }
        let owners = self.documents.iter().filter(|path| !is_layout(path));
        let stems: HashSet<PathBuf> = owners.flat_map(|path| [path.clone(), path.with_extension("")]).collect();
        let stands_alone =
            |path: &PathBuf| !is_layout(path) || !stems.contains(&path.with_extension("").with_extension(""));
        self.documents.retain(stands_alone);
        self.passed_over.retain(stands_alone);
    }
}

fn visible_entries(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        if !entry.file_name().as_encoded_bytes().starts_with(b".") {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}
