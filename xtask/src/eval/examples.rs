//! A labelled set as the examples that `learn` takes.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::Context as _;
use extract_learn::Example;

use super::replies::{Reply, Said};
use super::{labels, set};
use crate::project::Project;
use crate::source_args::{Conventions, Dates, Decimals};

#[derive(clap::Args)]
pub(crate) struct LabelledSet {
    /// Learn from this labelled set, which is written as for `eval`
    #[arg(long, value_name = "FILE")]
    set: Option<PathBuf>,
    /// The model's replies to the set, so that the certificate covers that model
    #[arg(long, value_name = "FILE")]
    replies: Option<PathBuf>,
    #[command(flatten)]
    conventions: Conventions,
    /// The order of dates in labels that are copied as printed, if it is not that of --dates
    #[arg(long, value_name = "ORDER")]
    label_dates: Option<Dates>,
    /// The decimal mark in labels that are copied as printed, if it is not that of --decimals
    #[arg(long, value_name = "MARK")]
    label_decimals: Option<Decimals>,
}

impl LabelledSet {
    /// The files that it reads.
    pub(crate) fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.set.iter().chain(&self.replies)
    }

    pub(crate) fn examples(&self, project: &Project, name: &str) -> anyhow::Result<Vec<Example>> {
        let Some(path) = &self.set else { return Ok(Vec::new()) };
        let mut cases = set::read(path)?;
        let in_labels = self.conventions.overridden(self.label_dates, self.label_decimals);
        labels::settle(&mut cases, project.document(name)?.root, &in_labels)
            .with_context(|| path.display().to_string())?;
        let mut replies: HashMap<String, Reply> = super::replies_to(&mut cases, self.replies.as_deref())?;
        let example = |case: set::Case| {
            let source = case.source(project, &self.conventions)?;
            let source = source.map(|source| set::within(&source, case.pages)).with_context(|| {
                format!("{}: line {} has no `text`, `file` or `lines` to learn from", path.display(), case.line)
            })?;
            let example = Example::new(source, case.labels.to_string());
            Ok(match replies.remove(&case.name).map(|reply| reply.said) {
                Some(Said::Text(reply)) => example.with_reply(reply),
                // A model that gives no reply gets nothing accepted.
                Some(Said::Failed(_)) => example.with_reply(""),
                None => example,
            })
        };
        cases.into_iter().map(example).collect()
    }
}
