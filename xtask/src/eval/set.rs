//! A labelled set: each document's name, labels and source.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, bail};
use extract_core::__private::Json;
use extract_core::Source;
use extract_core::ground::PageWords;

use super::lines::{self, given};
use super::replies::Reply;
use crate::project::Project;
use crate::source_args::Conventions;

/// One document of a set.
pub(super) struct Case {
    pub(super) line: usize,
    pub(super) name: String,
    /// An object. A field that it lacks is not scored.
    pub(super) labels: Json,
    pub(super) origin: Option<Origin>,
    /// Its first and its last page, if the source holds other documents too.
    pub(super) pages: Option<(u32, u32)>,
    pub(super) reply: Option<Reply>,
}

pub(super) enum Origin {
    Inline(Source),
    File(PathBuf),
}

impl Case {
    pub(super) fn has_source(&self) -> bool {
        self.origin.is_some()
    }

    pub(super) fn source(&self, project: &Project, conventions: &Conventions) -> anyhow::Result<Option<Source>> {
        Ok(match &self.origin {
            Some(Origin::Inline(source)) => Some(conventions.apply(source.clone())),
            Some(Origin::File(path)) => Some(conventions.read(project, path)?),
            None => None,
        })
    }
}

/// The source from the first of `pages` to the last, or all of it.
pub(super) fn within(source: &Source, pages: Option<(u32, u32)>) -> Source {
    pages.map_or_else(|| source.clone(), |(first, last)| source.select_pages(|page| (first..=last).contains(&page)))
}

pub(super) fn read(path: &Path) -> anyhow::Result<Vec<Case>> {
    lines::read(path, |line, name, json| {
        // Sets of key information, such as SROIE, call their labels `key`.
        let labels = json.get("expected").or(json.get("key")).filter(|labels| labels.as_object().is_some());
        let labels = labels.context("it needs `expected`, an object with the right values")?.clone();
        let origin = match ["text", "file", "lines"].map(|key| given(json, key)) {
            [None, None, None] => None,
            [Some(Json::String(text)), None, None] => Some(Origin::Inline(Source::new(text))),
            [None, Some(Json::String(file)), None] => {
                // Checked now, before any model call is paid for.
                let file = path.parent().unwrap_or(path).join(file);
                std::fs::metadata(&file).with_context(|| format!("cannot read the source {}", file.display()))?;
                Some(Origin::File(file))
            }
            [None, None, Some(Json::Array(lines))] => Some(Origin::Inline(boxed(lines)?)),
            _ => bail!("its source must be one of `text` (a string), `file` (a path) and `lines` (a list)"),
        };
        let pages = match ["first_page", "last_page"].map(|key| given(json, key).map(|page| page.to_string().parse())) {
            [None, None] => None,
            [Some(Ok(first)), Some(Ok(last))] if (1..=last).contains(&first) => Some((first, last)),
            _ => bail!("`first_page` and `last_page` go together, and count from 1"),
        };
        Ok(Case { line, name, labels, origin, pages, reply: Reply::of(json) })
    })
}

/// One page of OCR. Its size is not given, so it ends where its boxes do.
fn boxed(lines: &[Json]) -> anyhow::Result<Source> {
    let segments: Option<Vec<_>> =
        lines.iter().map(|line| Some((line.get("text")?.as_str()?, bounds(line.get("box")?)?))).collect();
    let segments = segments.context("each of `lines` needs `text`, and a `box` of two or four corners: x, y, x, y")?;
    let (width, height) =
        segments.iter().fold((1.0_f64, 1.0_f64), |(x, y), (_, [.., right, bottom])| (x.max(*right), y.max(*bottom)));
    let mut page = PageWords::new(width, height);
    segments.into_iter().for_each(|(text, bounds)| page.push(text, bounds));
    Ok(Source::from_pages([page]))
}

fn bounds(corners: &Json) -> Option<[f64; 4]> {
    let number = |json: &Json| if let Json::Number(digits) = json { digits.parse().ok() } else { None };
    let points: Vec<f64> = corners.as_array()?.iter().map(number).collect::<Option<_>>()?;
    let edge = |axis: usize, pick: fn(f64, f64) -> f64| points.iter().copied().skip(axis).step_by(2).reduce(pick);
    matches!(points.len(), 4 | 8).then_some([
        edge(0, f64::min)?,
        edge(1, f64::min)?,
        edge(0, f64::max)?,
        edge(1, f64::max)?,
    ])
}
