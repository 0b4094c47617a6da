//! The one place that turns `INPUT` into documents: files, folders and globs.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context as _, ensure};
use extract_core::engine::Job;
use extract_core::engine::source::{FoundFiles, Input, InputFile, Pages, SourceError};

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
    #[command(flatten)]
    reading: Reading,
    #[cfg(feature = "azure")]
    #[command(flatten)]
    search: super::azure::SearchArgs,
}

/// How to read each file.
#[derive(Clone, clap::Args)]
pub(super) struct Reading {
    /// Only these pages of each document, such as 1-3,7
    #[arg(long)]
    pages: Option<Pages>,
    #[command(flatten)]
    conventions: Conventions,
}

impl Reading {
    pub(super) fn decode(&self, file: InputFile) -> Result<Input, SourceError> {
        let input = self.pages.iter().cloned().fold(file, InputFile::with_pages).decode()?;
        Ok(input.map_source(|source| self.conventions.apply(source)))
    }
}

/// The documents of a batch. Each is read only when its turn comes.
pub(super) type Jobs = Box<dyn ExactSizeIterator<Item = Job>>;

impl InputArgs {
    pub(super) fn jobs(&self) -> anyhow::Result<Jobs> {
        #[cfg(feature = "azure")]
        if let Some(jobs) = self.search.jobs(&self.inputs, &self.reading.conventions)? {
            return Ok(jobs);
        }
        let reading = Arc::new(self.reading.clone());
        Ok(Box::new(files(&self.inputs)?.into_iter().map(move |path| {
            let reading = Arc::clone(&reading);
            Job::file_with(path, move |file| reading.decode(file))
        })))
    }
}

/// The documents that `inputs` name. One that is no file and no folder is taken for a glob.
fn files(inputs: &[PathBuf]) -> anyhow::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for input in inputs {
        if input.symlink_metadata().is_ok() {
            paths.push(input.clone());
            continue;
        }
        let options = glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
        let (pattern, before) = (input.to_string_lossy(), paths.len());
        for path in glob::glob_with(&pattern, options).with_context(|| format!("{pattern} is no file, and no glob"))? {
            paths.push(path?);
        }
        ensure!(paths.len() > before, "there is no file or folder {pattern}");
    }
    let found = FoundFiles::search(paths);
    if let [first, ..] = found.passed_over() {
        let (others, first) = (count(found.passed_over().len() as u64, "file"), first.to_string_lossy());
        anstream::eprintln!("note: passed over {others} of other kinds, such as {}", printable(&first));
    }
    ensure!(!found.documents().is_empty(), "found no PDF, text, Markdown or image; name other files one by one");
    Ok(found.documents().to_vec())
}
