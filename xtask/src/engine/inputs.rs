//! The one place that turns `INPUT` into documents: files, folders and globs.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, ensure};
use extract_core::engine::__private::{is_document, is_layout};
use extract_core::engine::Job;
use extract_core::engine::source::{InputFile, Pages};

use crate::source_args::Conventions;
use crate::text::{count, printable};

/// Which documents, and how to read them.
#[derive(clap::Args)]
pub(crate) struct InputArgs {
    /// Files, folders (with all that is below them) or globs: PDF, text, Markdown or images
    #[arg(value_name = "INPUT")]
    #[cfg_attr(not(feature = "azure"), arg(required = true))]
    #[cfg_attr(feature = "azure", arg(required_unless_present = "ids"))]
    inputs: Vec<PathBuf>,
    /// Only these pages of each document, such as 1-3,7
    #[arg(long)]
    pages: Option<Pages>,
    #[command(flatten)]
    conventions: Conventions,
    #[cfg(feature = "azure")]
    #[command(flatten)]
    search: super::azure::SearchArgs,
}

/// The documents of a batch. Each is read only when its turn comes.
pub(super) type Jobs = Box<dyn ExactSizeIterator<Item = Job>>;

impl InputArgs {
    pub(super) fn jobs(&self) -> anyhow::Result<Jobs> {
        #[cfg(feature = "azure")]
        if let Some(jobs) = self.search.jobs(&self.inputs, &self.conventions)? {
            return Ok(jobs);
        }
        let settings = Arc::new((self.pages.clone(), self.conventions.clone()));
        Ok(Box::new(files(&self.inputs)?.into_iter().map(move |path| {
            let settings = Arc::clone(&settings);
            Job::file_with(path, move |file| {
                let (pages, conventions) = &*settings;
                let input = pages.iter().cloned().fold(file, InputFile::with_pages).decode()?;
                Ok(input.map_source(|source| conventions.apply(source)))
            })
        })))
    }
}

#[derive(Default)]
struct Found {
    documents: Vec<PathBuf>,
    /// What a folder holds besides documents.
    others: Vec<PathBuf>,
    /// The folders that have been entered, so that a link cannot lead in a circle.
    entered: HashSet<PathBuf>,
}

fn files(inputs: &[PathBuf]) -> anyhow::Result<Vec<PathBuf>> {
    let mut found = Found::default();
    for input in inputs {
        if input.symlink_metadata().is_ok() {
            found.add(input.clone());
            continue;
        }
        let options = glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
        let (pattern, mut matched) = (input.to_string_lossy(), false);
        for path in glob::glob_with(&pattern, options).with_context(|| format!("{pattern} is no file, and no glob"))? {
            found.add(path?);
            matched = true;
        }
        ensure!(matched, "there is no file or folder {pattern}");
    }
    let Found { mut documents, mut others, .. } = found;
    if documents.iter().chain(&others).any(is_layout) {
        let owners = documents.iter().filter(|path| !is_layout(path));
        let stems: HashSet<PathBuf> = owners.flat_map(|path| [path.clone(), path.with_extension("")]).collect();
        let stands_alone =
            |path: &PathBuf| !is_layout(path) || !stems.contains(&path.with_extension("").with_extension(""));
        documents.retain(stands_alone);
        others.retain(stands_alone);
    }
    if let Some(first) = others.first() {
        let (others, first) = (count(others.len() as u64, "file"), first.to_string_lossy());
        anstream::eprintln!("note: passed over {others} of other kinds, such as {}", printable(&first));
    }
    ensure!(!documents.is_empty(), "found no PDF, text, Markdown or image; name other files one by one");
    Ok(documents)
}

impl Found {
    /// A file that the user named is a document whatever its extension.
    fn add(&mut self, path: PathBuf) {
        if !path.is_dir() {
            return self.documents.push(path);
        }
        let mut folders = vec![path];
        while let Some(folder) = folders.pop() {
            if !self.entered.insert(folder.canonicalize().unwrap_or_else(|_| folder.clone())) {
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
                if is_document(&file) && !is_special { &mut self.documents } else { &mut self.others }.push(file);
            }
        }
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
