//! The gates on a record's value, and what edits, extractions and waivers make of their findings. Nothing here does I/O.

mod carry;
mod cautions;
mod compare;
mod corrections;
mod draft;
mod edit;
mod follow;
pub(crate) mod format1;
mod keys;
mod missed;
mod patch;
mod upgrade;

pub(crate) use edit::Edit;
use follow::Succession;
pub(crate) use patch::Patch;

use super::error::Error;
use super::record::pointer::{is_within, parse};
use super::record::{Audit, Record, RecordedFinding};
use crate::__private::{AnyContext, AnyDocument, Grounding, Options, Outcome, Root, Words, lock};
use crate::json::Json;
use crate::{Report, Source};

/// A document type with the trusted state of its rules.
#[derive(Clone)]
pub(crate) struct Judge {
    pub(crate) document: &'static AnyDocument,
    /// The context, and the version that the trail keeps of it.
    pub(crate) context: Option<(AnyContext, String)>,
    pub(crate) fingerprint: String,
}

/// Why a value does not have the type's shape.
pub(crate) type WrongShape = Vec<RecordedFinding>;

impl Judge {
    pub(crate) fn new(document: &'static AnyDocument) -> Judge {
        Judge { document, context: None, fingerprint: format!("{:016x}", lock::fingerprint(document.root)) }
    }

    pub(crate) fn root(&self) -> &'static Root {
        self.document.root
    }

    pub(crate) fn context_version(&self) -> Option<String> {
        self.context.as_ref().map(|(_, version)| version.clone())
    }

    pub(crate) fn require_context(&self) -> Result<(), Error> {
        let Some((_, needed)) = self.document.context_type().filter(|_| self.context.is_none()) else { return Ok(()) };
        Err(Error::set_up(format!(
            "the rules of `{}` need a `{needed}`; give it with `with_context`",
            self.root().name
        )))
    }

    /// Older code would drop what it does not know, or call it a fault of the document.
    pub(crate) fn require_known_version(&self, record: &Record) -> Result<(), Error> {
        let (stored, known) = (record.version(), self.root().version);
        if stored <= known {
            return Ok(());
        }
        Err(Error::set_up(format!(
            "the record has version {stored} of its type, and this build knows {known}; upgrade it"
        )))
    }

    /// Gates 1 and 2: the value as wire text.
    pub(crate) fn shape(&self, text: &str) -> Result<String, WrongShape> {
        let options = Options { grounding: Grounding::Skipped, ..Options::default() };
        let outcome = self.document.run(text.as_bytes(), &options);
        outcome.value.ok_or_else(|| self.recorded(&outcome.report, text))
    }

    /// Runs today's gates on a record's own value. If the type no longer takes it, the value stays as it is stored, and
    /// the findings say why.
    pub(crate) fn refresh(&self, record: &mut Record, source: Option<&Source>) -> Result<(), Error> {
        let mut upgraded = record.clone();
        self.upgrade(&mut upgraded)?;
        // The gates read the stored text, because a field that it lacks by right need not meet its constraints.
        let outcome = self.run_gates(record.value().unwrap_or_default(), Some(record.version()), source);
        let text = upgraded.value().unwrap_or_default().to_owned();
        match self.apply_gates(&mut upgraded, outcome, &text, source) {
            Ok(()) => *record = upgraded,
            Err(findings) => {
                record.body.findings.retain(|finding| finding.from_check);
                record.body.findings.splice(..0, findings);
                record.body.skipped.clear();
            }
        }
        Ok(())
    }

    /// Makes a model's `answer` the record's value, but for the places that a reviewer wrote. `disagreements` are
    /// the findings of the parts that it was merged from.
    pub(crate) fn take_answer(
        &self,
        record: &mut Record,
        answer: &str,
        mut disagreements: Vec<RecordedFinding>,
        source: &Source,
    ) -> Result<(), WrongShape> {
        record.body.dropped.clear();
        // A value that cannot be migrated may mean something else today, so nothing of it is carried over.
        let (before, mut after) = (self.upgrade(record).unwrap_or(Json::Null), parse(Some(answer)));
        let body = &mut record.body;
        if !body.amendments.is_empty() {
            let fits = |candidate: &Json| self.shape(&candidate.to_string()).is_ok();
            let (merged, dropped) = carry::carry_over(&before, &after, &mut body.amendments, fits);
            after = merged;
            body.dropped.extend(dropped);
        }
        let succession = Succession::in_place(&before, &after);
        succession.move_vouching(body);
        succession.move_waivers(body);
        if let Some(vouched) = &mut body.vouched {
            vouched.retain(|leaf| body.amendments.iter().any(|amendment| is_within(&leaf.path, &amendment.path)));
        }
        body.locations = None;
        body.findings.retain(|finding| !finding.is_disagreement());
        disagreements.retain(|place| body.amendments.iter().all(|amended| !is_within(&place.path, &amended.path)));
        body.findings.extend(disagreements);
        self.judge(record, &after.to_string(), Some(source))
    }

    /// Runs every gate on `text`, and makes it the record's value with all that follows from it. The findings of checks
    /// stay. If it has the wrong shape, the record is left as it was.
    pub(crate) fn judge(&self, record: &mut Record, text: &str, source: Option<&Source>) -> Result<(), WrongShape> {
        self.apply_gates(record, self.run_gates(text, None, source), text, source)
    }

    fn run_gates(&self, text: &str, version: Option<u32>, source: Option<&Source>) -> Outcome {
        let options = Options {
            context: self.context.as_ref().map(|(context, _)| context),
            grounding: source.map_or(Grounding::Required, Grounding::Source),
            version,
            // Waivers and vouching remove findings, so a capped list could hide the one that still blocks.
            uncapped: true,
            leaves: true,
        };
        self.document.run(text.as_bytes(), &options)
    }

    /// `text` is the value that the gates read, in today's names.
    fn apply_gates(
        &self,
        record: &mut Record,
        outcome: Outcome,
        text: &str,
        source: Option<&Source>,
    ) -> Result<(), WrongShape> {
        let mut findings = self.recorded(&outcome.report, text);
        let Some(value) = outcome.value else { return Err(findings) };
        findings.retain(|finding| !(is_grounding(finding) && record.vouch_at(&finding.path).is_some()));
        findings.extend(cautions::cautions(record, &parse(Some(&value)), source));

        let body = &mut record.body;
        findings.extend(body.audit.as_ref().and_then(Audit::warning));
        findings.extend(body.findings.drain(..).filter(|finding| finding.from_check));
        if body.value.as_ref() != Some(&value) {
            body.confidence.clear();
        }
        if body.locations.is_none() || body.value.as_ref() != Some(&value) {
            let locations = source.map(|source| source.locate_leaves(&outcome.leaves));
            body.locations = locations.and_then(|locations| serde_json::to_string(&locations).ok());
        }
        missed::repoint(&mut body.waivers, &findings);
        body.findings = findings;
        body.skipped = outcome.report.skipped().iter().map(|skip| (skip.path().into(), skip.code().into())).collect();
        body.value = Some(value);
        body.version = self.root().version;
        body.fingerprint.clone_from(&self.fingerprint);
        body.context_version = self.context_version();
        record.settle_findings();
        Ok(())
    }

    /// The findings of the gates on `text`, each with its words for a clerk.
    fn recorded(&self, report: &Report, text: &str) -> Vec<RecordedFinding> {
        let words = Words::new(self.root(), text);
        report.findings().iter().map(|found| missed::recorded(found).with_explanation(words.of(found))).collect()
    }
}

fn is_grounding(finding: &RecordedFinding) -> bool {
    finding.gate == 3 && finding.rule.is_none() && matches!(finding.code(), "not_in_source" | "ambiguous" | "unchecked")
}
