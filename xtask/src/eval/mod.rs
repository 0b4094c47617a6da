//! `eval`: scores replies, recorded or live, against labels, and compares two runs.

mod assignment;
mod curve;
#[cfg(feature = "engine")]
mod examples;
mod labels;
mod lines;
#[cfg(feature = "engine")]
mod live;
mod print;
mod replies;
mod score;
mod set;
mod tally;

use std::collections::{HashMap, HashSet};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, bail, ensure};
use extract_core::__private::{AnyContext, Grounding, Options};
use extract_core::{Severity, Source};

#[cfg(feature = "engine")]
pub(crate) use self::examples::LabelledSet;
use self::replies::{Recorded, Reply, Said, Saver};
use self::score::Scored;
use self::set::Case;
use self::tally::{Comparison, Fields, Tally};
use crate::context::ContextFile;
use crate::project::Project;
use crate::second_opinion::Gates;
use crate::source_args::{Conventions, Dates, Decimals};
use crate::verdict::Verdict;

/// Score replies against a labelled set: how many accepted documents are wrong?
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The document type
    name: String,
    /// JSON Lines, a line a document: {"name", "expected", and one of "text", "file" and "lines"}
    set: PathBuf,
    /// Recorded replies as JSON Lines of {"name", "reply"}, or a saved run
    #[arg(long, value_name = "FILE")]
    replies: Option<PathBuf>,
    /// Write this run's replies and scores, which hold document data
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Compare with a saved run, or with other recorded replies
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    /// Score only these fields, such as date,total or lines/*/amount
    #[arg(long, value_name = "FIELDS", value_delimiter = ',')]
    fields: Vec<String>,
    /// Take only the first N documents
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroUsize>,
    #[command(flatten)]
    context: ContextFile,
    #[command(flatten)]
    conventions: Conventions,
    #[cfg(feature = "engine")]
    #[command(flatten)]
    _ocr: crate::ocr_args::OcrArgs,
    #[cfg(feature = "engine")]
    #[command(flatten)]
    _learned: crate::learned::LearnedArgs,
    /// The order of dates in labels that are copied as printed, if it is not that of --dates
    #[arg(long, value_name = "ORDER")]
    label_dates: Option<Dates>,
    /// The decimal mark in labels that are copied as printed, if it is not that of --decimals
    #[arg(long, value_name = "MARK")]
    label_decimals: Option<Decimals>,
    /// Exit with status 1 if more than N accepted documents are wrong
    #[arg(long, value_name = "N")]
    max_wrong: Option<usize>,
    /// List each wrong value beside its label, and each right one that was flagged
    #[arg(long, conflicts_with = "json")]
    show: bool,
    /// Print the figures as one line of JSON
    #[arg(long)]
    json: bool,
    #[cfg(feature = "engine")]
    #[command(flatten)]
    live: live::Args,
}

/// Runs the gates on a reply and scores it.
struct Judge<'a> {
    project: &'a Project,
    gates: Gates,
    context: Option<&'a AnyContext>,
    conventions: &'a Conventions,
}

impl Judge<'_> {
    fn score(&self, case: &Case, reply: &Reply) -> anyhow::Result<Scored> {
        Ok(self.score_in(case, case.source(self.project, self.conventions)?.as_ref(), reply))
    }

    /// `source` has all pages of the case's file.
    fn score_in(&self, case: &Case, source: Option<&Source>, Reply { said, facts }: &Reply) -> Scored {
        let own = source.map(|source| set::within(source, facts.split.or(case.pages)));
        let mut scored = match said {
            Said::Text(text) => self.score_text(case, own.as_ref(), text),
            Said::Failed(kind) => score::failure(case, kind),
        };
        facts.parts_disagree.iter().for_each(|place| scored.disagree_at(place));
        let all = source.and_then(|source| Some((1, source.pages().last()?.number())));
        if let Some((got, label)) = facts.split.zip(case.pages.or(all)) {
            scored.split_into(got, label);
        }
        Scored { tokens: facts.tokens, ..scored }
    }

    fn score_text(&self, case: &Case, source: Option<&Source>, text: &str) -> Scored {
        let grounding = source.map_or(Grounding::Skipped, Grounding::Source);
        let options = Options { context: self.context, grounding, uncapped: true, ..Options::default() };
        let (outcome, opinion) = self.gates.run(text.as_bytes(), &options);
        let errors = outcome.report.findings().iter().filter(|finding| finding.severity() == Severity::Error);
        let passes_the_rest = errors.count() == opinion.doubted;
        let confidence = passes_the_rest.then(|| opinion.confidence.into_values().fold(1.0, f64::min));
        Scored { confidence, ..score::reply(case, text, &outcome) }
    }
}

impl Args {
    pub(crate) fn run(self, project: &Project) -> anyhow::Result<Verdict> {
        let document = project.document(&self.name)?;
        let context = self.context.read(project, document)?;
        let gates = Gates::new(project, document)?;
        let judge = Judge { project, gates, context: context.as_ref(), conventions: &self.conventions };

        let mut cases = set::read(&self.set)?;
        let in_labels = self.conventions.overridden(self.label_dates, self.label_decimals);
        labels::settle(&mut cases, document.root, &in_labels).with_context(|| self.set.display().to_string())?;
        let fields = Fields::new(&self.fields, &cases)?;
        let mut replies = replies_to(&mut cases, self.replies.as_deref())?;
        if self.is_live() && self.replies.is_none() {
            // A model is to give new replies in place of those in the set.
            replies.clear();
        }
        let earlier = self.against.as_deref().map(replies::read).transpose()?;
        let inputs = [Some(&*self.set), self.replies.as_deref(), self.against.as_deref(), self.context.path()];
        let mut saver = Saver::new(self.save.as_deref(), inputs.into_iter().flatten(), document.root.name)?;

        let (mut scores, mut unanswered) = (Vec::new(), Vec::new());
        let mut keep = |reply: &Reply, scored: Scored| saver.write(reply, &scored).map(|()| scores.push(scored));
        let answered = |case: &&Case| self.is_live() || replies.contains_key(&case.name);
        let taken: Vec<&Case> = cases.iter().filter(answered).collect();
        let without_reply = cases.len() - taken.len();
        for case in taken.into_iter().take(self.limit.map_or(usize::MAX, NonZeroUsize::get)) {
            match replies.remove(&case.name).filter(|reply| !self.is_live() || matches!(reply.said, Said::Text(_))) {
                Some(reply) => keep(&reply, judge.score(case, &reply)?)?,
                None => unanswered.push(case),
            }
        }
        #[cfg(feature = "engine")]
        self.live.ask(&judge, &self.context, &unanswered, &mut keep)?;
        if scores.is_empty() {
            bail!("no document of the set has a reply: give --replies FILE, or --model under the feature `engine`");
        }
        let ungrounded = cases.iter().filter(|case| !case.has_source()).count();
        if ungrounded > 0 {
            anstream::eprintln!("warning: documents without a source are not grounded ({ungrounded} in all)");
        }

        let tally = Tally::new(&scores, &fields);
        let earlier = earlier.map(|earlier| rescored(earlier, &cases, &judge)).transpose()?;
        let comparison = earlier.map(|earlier| Comparison::new(&earlier, &scores, &fields)).transpose()?;
        let curve = judge.gates.has_reader().then(|| curve::points(&scores, &fields));
        let out = &mut std::io::stdout().lock();
        if self.json {
            print::json(out, document.root.name, &tally, without_reply, comparison.as_ref(), curve.as_deref())?;
        } else {
            print::figures(out, &tally, without_reply)?;
            curve.iter().try_for_each(|points| curve::draw(out, points, tally.documents))?;
            comparison.iter().try_for_each(|comparison| print::comparison(out, comparison))?;
            if self.show {
                print::values(out, &scores, &fields)?;
            }
        }
        Ok(Verdict::passed_if(self.max_wrong.is_none_or(|most| tally.accepted_wrong <= most)))
    }

    fn is_live(&self) -> bool {
        #[cfg(feature = "engine")]
        return self.live.is_wanted();
        #[cfg(not(feature = "engine"))]
        false
    }
}

/// The replies in the file at `path`, or else those in the set.
fn replies_to(cases: &mut [Case], path: Option<&Path>) -> anyhow::Result<HashMap<String, Reply>> {
    let Some(path) = path else {
        let own = cases.iter_mut().filter_map(|case| Some((case.name.clone(), case.reply.take()?)));
        return Ok(own.collect());
    };
    let (recorded, names) = (replies::read(path)?, cases.iter().map(|case| &case.name).collect::<HashSet<_>>());
    let strangers = recorded.iter().filter(|recorded| !names.contains(&recorded.name)).count();
    ensure!(strangers < recorded.len(), "{}: none of its names is in the set", path.display());
    if strangers > 0 {
        anstream::eprintln!("warning: {}: replies to documents outside the set ({strangers} in all)", path.display());
    }
    Ok(recorded.into_iter().map(|recorded| (recorded.name, recorded.reply)).collect())
}

/// A saved run keeps the verdicts of its day, so that a change of rule shows. Bare replies get today's.
fn rescored(earlier: Vec<Recorded>, cases: &[Case], judge: &Judge<'_>) -> anyhow::Result<Vec<Scored>> {
    let cases: HashMap<&str, &Case> = cases.iter().map(|case| (case.name.as_str(), case)).collect();
    let score = |recorded: Recorded| {
        let case = cases.get(recorded.name.as_str())?;
        let saved = recorded.scored.map(|scored| Scored { tokens: recorded.reply.facts.tokens, ..scored });
        Some(saved.map_or_else(|| judge.score(case, &recorded.reply), Ok))
    };
    earlier.into_iter().filter_map(score).collect()
}
