//! The engine for a type that is known only at run time. [`Engine`](super::Engine) and the commands both stand on it.

use std::sync::Arc;
use std::time::Duration;

use super::model::Model;
use super::record::is_within;
use super::store::Key;
use super::value::{parse, same};
use super::{Error, ErrorKind, Record, RecordedFinding, Records, hex};
use crate::__private::{AnyContext, AnyDocument, Grounding, Json, Options, lock};
use crate::Source;

/// How long a claim lasts unless the caller says otherwise. A live worker renews it.
const LEASE: Duration = Duration::from_secs(15);

/// The engine of one document type.
#[derive(Clone)]
pub struct AnyEngine {
    /// The type.
    pub document: &'static AnyDocument,
    /// The store.
    pub records: Records,
    /// What extractions ask.
    pub model: Option<Arc<dyn Model>>,
    /// The trusted state of the rules, and its version.
    pub context: Option<(AnyContext, String)>,
    /// Offers each `grounded` date only the printed dates.
    pub narrow: bool,
    /// How often a reply of the wrong shape is asked for again.
    pub reasks: u8,
    /// How long a dead worker's claim lasts.
    pub lease: Duration,
    pub(super) fingerprint: String,
}

impl AnyEngine {
    /// The most times that a reply is asked for again.
    pub const MAX_REASKS: u8 = 3;

    /// An engine with no model and no context.
    pub fn new(document: &'static AnyDocument, records: Records) -> AnyEngine {
        let (fingerprint, lease) = (format!("{:016x}", lock::fingerprint(document.root)), LEASE);
        AnyEngine { document, records, model: None, context: None, narrow: false, reasks: 0, lease, fingerprint }
    }

    /// The key of this type's record for a document.
    pub fn key(&self, id: &str) -> Key {
        Key::new(self.document.root.name, id)
    }

    pub(super) fn lacks_context(&self) -> Option<&'static str> {
        self.document.context_type().filter(|_| self.context.is_none()).map(|(_, name)| name)
    }

    pub(super) fn require_context(&self) -> Result<(), Error> {
        let Some(name) = self.lacks_context() else { return Ok(()) };
        let message =
            format!("the rules of `{}` need a `{name}`; give it with `with_context`", self.document.root.name);
        Err(Error::new(ErrorKind::Usage, message))
    }

    /// Older code would drop what it does not know, or call it a fault of the document.
    pub(super) fn require_known_version(&self, record: &Record) -> Result<(), Error> {
        let (stored, known) = (record.version(), self.document.root.version);
        if stored <= known {
            return Ok(());
        }
        let message = format!("the record has version {stored} of its type, and this build knows {known}; upgrade it");
        Err(Error::new(ErrorKind::Usage, message))
    }

    /// Gates 1 and 2: the value as today's wire text, or what is wrong with its shape. `version` is that of stored text.
    pub(super) fn shape(&self, text: &str, version: Option<u32>) -> Result<String, Vec<RecordedFinding>> {
        let options = Options { grounding: Grounding::Skipped, version, ..Options::default() };
        let outcome = self.document.run(text.as_bytes(), &options);
        outcome.value.ok_or_else(|| outcome.report.findings().iter().map(RecordedFinding::from).collect())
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

/// A version for a context that has none of its own: a hash of its JSON, however that is spaced.
pub fn context_version(json: &Json) -> String {
    hex::sha256(json.to_string()).chars().take(16).collect()
}

/// Forgets the amendments that a new one at `pointer` replaces.
pub(super) fn supersede(record: &mut Record, pointer: &str) {
    record.body.amendments.retain(|amendment| !is_within(&amendment.path, pointer));
    record.body.dropped.retain(|path| !is_within(path, pointer));
}

fn is_grounding(finding: &RecordedFinding) -> bool {
    finding.gate == 3 && finding.rule.is_none() && matches!(finding.code(), "not_in_source" | "ambiguous" | "unchecked")
}

fn warning(code: &str, path: &str, message: &str) -> RecordedFinding {
    let (code, message, scope) = (code.to_owned(), message.to_owned(), vec![path.to_owned()]);
    RecordedFinding { gate: 3, path: path.to_owned(), code, error: false, message, rule: None, waived: false, scope }
}
