//! `--dates` and `--decimals`, and reading the file that `--source` names.

use std::path::Path;

use anyhow::Context as _;
use extract_core::Source;
use extract_core::ground::{DateOrder, DecimalMark};

use crate::project::Project;

/// How a source spells dates and amounts.
#[derive(Clone, Default, clap::Args)]
pub(crate) struct Conventions {
    /// How to read 03/04/2025. If absent, the source's other dates may settle it
    #[arg(long, value_name = "ORDER")]
    dates: Option<Dates>,
    /// How to read 4.125. If absent, the source's other amounts may settle it
    #[arg(long, value_name = "MARK")]
    decimals: Option<Decimals>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Dates {
    Dmy,
    Mdy,
    Ymd,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Decimals {
    Point,
    Comma,
}

impl Conventions {
    /// These conventions, but for those given.
    pub(crate) fn overridden(&self, dates: Option<Dates>, decimals: Option<Decimals>) -> Conventions {
        Conventions { dates: dates.or(self.dates), decimals: decimals.or(self.decimals) }
    }

    /// States these conventions on `source`.
    pub(crate) fn apply(&self, source: Source) -> Source {
        let source = match self.dates {
            Some(Dates::Dmy) => source.with_dates(DateOrder::Dmy),
            Some(Dates::Mdy) => source.with_dates(DateOrder::Mdy),
            Some(Dates::Ymd) => source.with_dates(DateOrder::Ymd),
            None => source,
        };
        match self.decimals {
            Some(Decimals::Point) => source.with_decimals(DecimalMark::Point),
            Some(Decimals::Comma) => source.with_decimals(DecimalMark::Comma),
            None => source,
        }
    }

    /// Reads a source from a file: a layout if it is named `.json`, text, or with the engine any document. Warnings go
    /// to standard error.
    pub(crate) fn read(&self, project: &Project, path: &Path) -> anyhow::Result<Source> {
        let (source, warnings) =
            read_file(project, path).with_context(|| format!("cannot read the source {}", path.display()))?;
        for warning in warnings {
            anstream::eprintln!("warning: {}: {warning}", path.display());
        }
        Ok(self.apply(source))
    }
}

#[cfg(feature = "engine")]
fn read_file(project: &Project, path: &Path) -> anyhow::Result<(Source, Vec<String>)> {
    let input = project.extensions.open(path)?.decode()?;
    Ok((input.source().clone(), input.warnings()))
}

#[cfg(not(feature = "engine"))]
fn read_file(_: &Project, path: &Path) -> anyhow::Result<(Source, Vec<String>)> {
    let bytes = std::fs::read(path)?;
    anyhow::ensure!(
        !bytes.starts_with(b"%PDF-"),
        "it is a PDF, which needs the feature `engine` of extract-xtask; or give its text or its layout file"
    );
    let source = if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
        Source::from_layout(bytes)?
    } else {
        let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
        Source::new(text.context("it is not UTF-8 text; save it as UTF-8")?)
    };
    let warnings = source.warnings().to_vec();
    Ok((source, warnings))
}
