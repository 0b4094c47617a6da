//! `validate`: the three gates on files of replies.

mod input;
mod output;

use std::io::Write;
use std::num::NonZero;
use std::path::PathBuf;

use anyhow::{bail, ensure};
use extract_core::__private::{Grounding, Options};
use indicatif::{ProgressBar, ProgressStyle};

use crate::context::ContextFile;
use crate::project::Project;
use crate::second_opinion::Gates;
use crate::source_args::Conventions;
use crate::verdict::Verdict;
use input::{Input, Reply};
use output::{Form, Output};

/// Run the three gates on replies
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The document type
    name: String,
    /// A file with one document, a .jsonl file with one on each line, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Read every input as JSON Lines, whatever its name
    #[arg(long)]
    lines: bool,
    #[command(flatten)]
    context: ContextFile,
    /// The document that the replies were read from. If absent, grounding is listed as skipped
    #[arg(long, value_name = "FILE")]
    source: Option<PathBuf>,
    #[command(flatten)]
    conventions: Conventions,
    #[cfg(feature = "engine")]
    #[command(flatten)]
    _ocr: crate::ocr_args::OcrArgs,
    #[cfg(feature = "engine")]
    #[command(flatten)]
    _learned: crate::learned::LearnedArgs,
    /// Print a line of JSON for each document
    #[arg(long)]
    json: bool,
    /// Put every finding in a clerk's words, and not only those whose rule has words of its own
    #[arg(long, conflicts_with = "json")]
    words: bool,
}

impl Args {
    pub(crate) fn run(self, project: &Project) -> anyhow::Result<Verdict> {
        let document = project.document(&self.name)?;
        let context = self.context.read(project, document)?;
        if context.is_none() && self.context.path().is_some() {
            anstream::eprintln!("warning: `{}` declares no context, so --context is not read", self.name);
        }
        let gates = Gates::new(project, document)?;
        ensure!(self.source.is_some() || !gates.has_reader(), "--learned needs --source, the document to read");
        let source = self.source.as_deref().map(|path| self.conventions.read(project, path)).transpose()?;
        let options = Options {
            context: context.as_ref(),
            grounding: source.as_ref().map_or(Grounding::Skipped, Grounding::Source),
            ..Options::default()
        };

        // JSON goes out untouched: the stream that strips colours would also strip a value's control characters.
        let mut out: Box<dyn Write> =
            if self.json { Box::new(std::io::stdout().lock()) } else { Box::new(anstream::stdout().lock()) };
        let progress = self.progress();
        let form = if self.json { Form::Json } else { Form::Drawn { worded: self.words.then_some(document.root) } };
        let (mut total, mut unreadable) = (Output::new(form), 0_usize);
        for path in &self.files {
            let mut batches = Input::new(path, self.lines, document.root.max_bytes, &progress);
            while let Some(batch) = batches.next() {
                match batch {
                    Ok(replies) => {
                        for part in judge(&gates, &options, &batches.name, &replies, form) {
                            progress.suspend(|| out.write_all(part.text.as_bytes()))?;
                            total.count(part);
                        }
                    }
                    Err(error) => {
                        progress.suspend(|| anstream::eprintln!("error: cannot read {}: {error}", batches.name));
                        unreadable += 1;
                    }
                }
            }
        }
        progress.finish_and_clear();
        if !self.json {
            out.write_all(total.summary().as_bytes())?;
        }
        out.flush()?;
        if unreadable > 0 {
            bail!("{unreadable} of {} inputs could not be read", self.files.len());
        }
        Ok(Verdict::passed_if(total.rejected == 0))
    }

    /// A bar on a terminal, for inputs that take long enough to want one.
    fn progress(&self) -> ProgressBar {
        let bytes: u64 = self.files.iter().filter_map(|path| path.metadata().ok()).map(|metadata| metadata.len()).sum();
        match ProgressStyle::with_template("{wide_bar} {bytes}/{total_bytes}, {eta} left") {
            Ok(style) if bytes > 4 << 20 => ProgressBar::new(bytes).with_style(style),
            _ => ProgressBar::hidden(),
        }
    }
}

/// Runs the gates on all cores, and gives the output in order.
fn judge(gates: &Gates, options: &Options<'_>, file: &str, replies: &[Reply], form: Form) -> Vec<Output> {
    let run = |replies: &[Reply]| {
        let mut output = Output::new(form);
        replies.iter().for_each(|reply| output.add(file, reply, gates.run(&reply.bytes, options)));
        output
    };
    let cores = if replies.len() < 64 { 1 } else { std::thread::available_parallelism().map_or(1, NonZero::get) };
    let mut shares = replies.chunks(replies.len().div_ceil(cores).max(1));
    let own = shares.next();
    std::thread::scope(|scope| {
        let others: Vec<_> = shares.map(|share| scope.spawn(|| run(share))).collect();
        let others =
            others.into_iter().map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        own.map(run).into_iter().chain(others).collect()
    })
}
