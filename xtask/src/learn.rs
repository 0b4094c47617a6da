//! `learn`: a second reader from labels or from reviewed records.

use std::io::{self, Write as _};
use std::path::PathBuf;

use anyhow::ensure;
use extract_learn::{Example, Learner, Mode, Rate, Reader, reviewed_examples};

use crate::engine::engines::engine;
use crate::engine::{block_on, store_args};
use crate::eval::LabelledSet;
use crate::project::Project;
use crate::staged::Staged;
use crate::text::{count, printable};
use crate::verdict::Verdict;

/// Learn which printed value each field means, so that --learned catches a wrong one
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("examples").required(true).args(["set", "store"]))]
pub(crate) struct Args {
    /// The document type
    name: String,
    /// Where to write what is learned
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    set: LabelledSet,
    /// Learn from the records of this store that a person has submitted
    #[arg(long, value_name = "PATH", conflicts_with_all = ["replies", "dates", "decimals", "label_dates", "label_decimals", "ocr"])]
    store: Option<PathBuf>,
    /// Learn these fields, such as date,total or lines/*/amount, and not the amounts and dates outside lists
    #[arg(long, value_name = "FIELDS", value_delimiter = ',')]
    fields: Vec<String>,
    /// Certify a threshold at which at most this share of the accepted documents is wrong, such as 1%
    #[arg(long, value_name = "SHARE")]
    max_wrong: Option<Rate>,
    /// The field that names a document's issuer, so that the certificate also covers new issuers
    #[arg(long, value_name = "FIELD", requires = "max_wrong")]
    group: Option<String>,
    #[command(flatten)]
    _ocr: crate::ocr_args::OcrArgs,
}

impl Args {
    pub(crate) fn run(self, project: &Project) -> anyhow::Result<Verdict> {
        let out = self.out.canonicalize().ok();
        let is_input = |input: &PathBuf| out.is_some() && input.canonicalize().ok() == out;
        ensure!(!self.set.paths().chain(&self.store).any(is_input), "--out would overwrite a file that `learn` reads");

        let learner = Learner::new(&self.name, project.document(&self.name)?.root.version);
        let learner = learner.with_fields(self.fields.iter().map(|field| pointer(field)));
        let learner = self.group.as_deref().map(pointer).into_iter().fold(learner, Learner::with_group);
        let learner = self.max_wrong.into_iter().fold(learner, Learner::with_max_wrong);
        let reader = learner.learn(self.examples(project)?)?;

        let is_good = reader.certification(Mode::Doubt).is_none_or(|tried| tried.threshold().is_some());
        if is_good {
            let mut staged = Staged::default();
            staged.write(&self.out, &reader.to_json())?;
            staged.commit()?;
        }
        self.report(&reader, is_good)?;
        Ok(Verdict::passed_if(is_good))
    }

    fn examples(&self, project: &Project) -> anyhow::Result<Vec<Example>> {
        let Some(store) = &self.store else { return self.set.examples(project, &self.name) };
        let examples = block_on(async {
            let records = store_args::open(store, store_args::Purpose::Read).await?;
            Ok(reviewed_examples(engine(project, &self.name, records, None)?).await?)
        })?;
        ensure!(
            !examples.is_empty(),
            "no person has submitted a record of `{}` in this store, and automatic submits teach nothing",
            self.name
        );
        Ok(examples)
    }

    fn report(&self, reader: &Reader, is_written: bool) -> io::Result<()> {
        let (out, fields) = (&mut io::stdout().lock(), Vec::from_iter(reader.fields()).join(", "));
        writeln!(out, "Learned {} from {}.", printable(&fields), count(reader.examples() as u64, "document"))?;
        match reader.certification(Mode::Doubt) {
            None => {
                writeln!(out, "The threshold is {}, and nothing is promised; see --max-wrong.", reader.threshold())?
            }
            Some(tried) => writeln!(out, "\n{tried}")?,
        }
        if self.max_wrong.is_some() && self.store.is_some() {
            writeln!(
                out,
                "Only the records that --audit drew count as labels here. They were clean when they were drawn, so they \
                 say nothing about documents that were flagged then."
            )?;
        }
        if let Some(tried) = reader.certification(Mode::Correct).filter(|_| is_written) {
            let (accepted, sample, wrong) = (tried.accepted(), tried.sample(), tried.wrong());
            match tried.threshold() {
                Some(threshold) => writeln!(
                    out,
                    "\n--correct meets the target too, at the threshold {threshold}, which accepts {accepted} of {sample} \
                     with {wrong} wrong."
                )?,
                None => writeln!(out, "\n--correct does not meet the target, so this file refuses it.")?,
            }
        }
        match is_written {
            true => writeln!(out, "Wrote {}.", self.out.display()),
            false => writeln!(out, "Nothing was written. Without --max-wrong, the file is written with no promise."),
        }
    }
}

/// A field may be named without its first slash.
fn pointer(field: &str) -> String {
    format!("/{}", field.trim().trim_start_matches('/'))
}
