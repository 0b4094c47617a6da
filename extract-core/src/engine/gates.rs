//! The gates on a record's value, and what amendments and waivers make of their findings.

use super::any::AnyEngine;
use super::value::{parse, same};
use super::{Error, Record, RecordedFinding};
use crate::__private::{Grounding, Json, Options};
use crate::Source;

impl AnyEngine {
    /// Gates 1 and 2: the value as today's wire text, or what is wrong with its shape. `version` is that of stored text.
    pub(super) fn shape(&self, text: &str, version: Option<u32>) -> Result<String, Vec<RecordedFinding>> {
        let options = Options { grounding: Grounding::Skipped, version, ..Options::default() };
        let outcome = self.document.run(text.as_bytes(), &options);
        outcome.value.ok_or_else(|| outcome.report.findings().iter().map(RecordedFinding::from).collect())
    }

    /// A record's value in today's version of the type, or as it is stored if that no longer takes it.
    pub(super) fn upgraded(&self, record: &Record) -> Json {
        let upgraded = record.value().and_then(|text| self.shape(text, Some(record.version())).ok());
        parse(upgraded.as_deref().or(record.value()))
    }

    /// Runs every gate on `text`, and makes it the record's value with all that follows from it. If it has the wrong
    /// shape, the record is left as it was.
    pub(super) fn check(
        &self,
        record: &mut Record,
        text: &str,
        version: Option<u32>,
        source: Option<&Source>,
    ) -> Result<(), Vec<RecordedFinding>> {
        let options = Options {
            context: self.context.as_ref().map(|(context, _)| context),
            grounding: source.map_or(Grounding::Required, Grounding::Source),
            version,
            // Waivers and amendments remove findings, so a capped list could hide the one that still blocks.
            uncapped: true,
            leaves: true,
        };
        let outcome = self.document.run(text.as_bytes(), &options);
        let mut findings: Vec<_> = outcome.report.findings().iter().map(RecordedFinding::from).collect();
        let Some(value) = outcome.value else { return Err(findings) };
        findings.retain(|finding| !(is_grounding(finding) && record.amendment_at(&finding.path).is_some()));

        let body = &mut record.body;
        if !body.waivers.is_empty() {
            let (before, after) = (parse(body.value.as_deref()), parse(Some(&value)));
            let unchanged = |pointer: &String| same(before.pointer(pointer), after.pointer(pointer));
            body.waivers.retain(|waiver| waiver.scope.iter().all(unchanged));
        }
        if body.locations.is_none() || body.value.as_ref() != Some(&value) {
            body.locations =
                source.and_then(|source| serde_json::to_string(&source.locate_leaves(&outcome.leaves)).ok());
        }
        let mut disputed: Vec<_> = body.amendments.iter().filter_map(|amended| amended.disputed.as_deref()).collect();
        disputed.sort_unstable();
        disputed.dedup();
        let disputes = disputed.into_iter().map(|path| {
            warning("model_disagrees", path, "a later extraction gave another value; the reviewer's is kept")
        });
        let losses = body.dropped.iter().map(|path| {
            warning("amendment_dropped", path, "the reviewer's value no longer fits the type; it is in the trail")
        });
        findings.extend(disputes.chain(losses));
        for finding in &mut findings {
            finding.waived = body.waivers.iter().any(|waiver| waiver.covers(finding));
        }
        body.findings = findings;
        body.skipped = outcome.report.skipped().iter().map(|skip| (skip.path().into(), skip.code().into())).collect();
        body.value = Some(value);
        body.version = self.document.root.version;
        body.fingerprint.clone_from(&self.fingerprint);
        body.context_version = self.context.as_ref().map(|(_, version)| version.clone());
        Ok(())
    }

    /// Runs today's gates on a record's own value. If the type no longer takes it, the findings say why.
    pub(super) async fn refresh(&self, record: &mut Record) -> Result<(), Error> {
        self.require_context()?;
        self.require_known_version(record)?;
        let source = self.records.source(record.key()).await?;
        let (text, version) = (record.value().unwrap_or_default().to_owned(), record.version());
        if let Err(findings) = self.check(record, &text, Some(version), source.as_ref()) {
            record.body.findings = findings;
            record.body.skipped.clear();
        }
        Ok(())
    }
}

fn is_grounding(finding: &RecordedFinding) -> bool {
    finding.gate == 3 && finding.rule.is_none() && matches!(finding.code(), "not_in_source" | "ambiguous" | "unchecked")
}

fn warning(code: &str, path: &str, message: &str) -> RecordedFinding {
    let (code, message, scope) = (code.to_owned(), message.to_owned(), vec![path.to_owned()]);
    RecordedFinding { gate: 3, path: path.to_owned(), code, error: false, message, rule: None, waived: false, scope }
}
