//! The one place that turns `INPUT` into documents: files, folders and globs.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context as _, ensure};
use extract_core::engine::Job;
use extract_core::engine::source::{FoundFiles, Input, InputFile, Pages, SourceError};
use extract_formats::Formats;

use crate::ocr_args::OcrArgs;
use crate::source_args::Conventions;
use crate::text::{count, printable};

const ALL_KINDS: &str = "all";

/// Which documents, and how to read them.
#[derive(clap::Args)]
pub(crate) struct InputArgs {
    /// Files, folders (with all that is below them) or globs: PDF, text, Markdown, images, mail or office files
    #[arg(value_name = "INPUT")]
    #[cfg_attr(not(feature = "azure"), arg(required = true))]
    #[cfg_attr(feature = "azure", arg(required_unless_present = "ids"))]
    inputs: Vec<PathBuf>,
    /// In folders, also take these kinds of file, as in eml,docx; all of them if bare
    #[arg(long, value_name = "KINDS", value_delimiter = ',', num_args = 0..=1, default_missing_value = ALL_KINDS)]
    #[arg(value_parser = kinds(), ignore_case = true)]
    kinds: Vec<String>,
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
    #[command(flatten)]
    _ocr: OcrArgs,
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
    pub(super) fn take_all_kinds(&mut self) {
        self.kinds = vec![ALL_KINDS.to_owned()];
    }

    pub(super) fn selects_pages(&self) -> bool {
        self.reading.pages.is_some()
    }

    pub(super) fn jobs(&self) -> anyhow::Result<Jobs> {
        #[cfg(feature = "azure")]
        if let Some(jobs) = self.search.jobs(&self.inputs, &self.reading.conventions)? {
            return Ok(jobs);
        }
        let reading = Arc::new(self.reading.clone());
        Ok(Box::new(files(&self.inputs, &self.extensions())?.into_iter().map(move |path| {
            let reading = Arc::clone(&reading);
            Job::file_with(path, move |file| reading.decode(file))
        })))
    }

    /// The extensions that `--kinds` adds.
    fn extensions(&self) -> Vec<&'static str> {
        let is_named = |name: &str| self.kinds.iter().any(|kind| kind.eq_ignore_ascii_case(name));
        let is_wanted = |extension: &&str| match *extension {
            "htm" | "html" => is_named("htm") || is_named("html"),
            "tif" | "tiff" => is_named("tif") || is_named("tiff"),
            other => is_named(other),
        };
        Formats::EXTENSIONS.iter().copied().filter(|extension| is_named(ALL_KINDS) || is_wanted(extension)).collect()
    }
}

fn kinds() -> clap::builder::PossibleValuesParser {
    clap::builder::PossibleValuesParser::new([ALL_KINDS].iter().chain(Formats::EXTENSIONS).copied())
}

/// The documents that `inputs` name. One that is no file and no folder is taken for a glob.
fn files(inputs: &[PathBuf], extensions: &[&str]) -> anyhow::Result<Vec<PathBuf>> {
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
    let found = FoundFiles::search_also(paths, extensions);
    if let [first, ..] = found.passed_over() {
        let (others, first) = (count(found.passed_over().len() as u64, "file"), first.to_string_lossy());
        anstream::eprintln!("note: passed over {others} of other kinds, such as {}", printable(&first));
    }
    let is_read = |path: &PathBuf| {
        path.extension().is_some_and(|found| Formats::EXTENSIONS.iter().any(|known| found.eq_ignore_ascii_case(known)))
    };
    if found.passed_over().iter().any(is_read) {
        anstream::eprintln!("note: --kinds takes mail, office files, HTML, CSV, XML and TIFF too");
    }
    ensure!(!found.documents().is_empty(), "found no PDF, text, Markdown or image; name other files one by one");
    Ok(found.documents().to_vec())
}
