//! What the gates found. Nothing that is displayed, debugged or serialized here holds document data.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use serde_core::ser::{Serialize, SerializeStruct, Serializer};

use crate::ground::Place;
use crate::rules::{Gap, MissedRow};
use crate::shape::{Rule, Shape, Waive};

/// A report lists this many findings at the most.
pub(crate) const MAX_FINDINGS: usize = 100;

/// Everything that the gates found in one document.
///
/// It serializes as `{"findings": [...], "skipped": [...], "truncated": false}`.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Report {
    /// An empty report has none, so that an accepted value is hardly larger or slower to move than the value alone.
    contents: Option<Box<Contents>>,
}

#[derive(Clone, Default, PartialEq, Eq)]
struct Contents {
    findings: Vec<Finding>,
    skipped: Vec<Skipped>,
    truncated: bool,
}

impl Report {
    /// The findings, errors before warnings. The list stops at 100.
    #[inline]
    pub fn findings(&self) -> &[Finding] {
        self.contents.as_ref().map_or(&[], |contents| &contents.findings)
    }

    /// The checks that had nothing to go on, and are allowed to: a `warn` or an `if_known` rule over a null,
    /// grounding after `without_source`, and `complete` on an empty list.
    pub fn skipped(&self) -> &[Skipped] {
        self.contents.as_ref().map_or(&[], |contents| &contents.skipped)
    }

    /// Whether there were more findings than are listed.
    pub fn truncated(&self) -> bool {
        self.contents.as_ref().is_some_and(|contents| contents.truncated)
    }

    /// Whether nothing blocks the document. There may be warnings.
    #[inline]
    pub fn is_accepted(&self) -> bool {
        self.findings().first().is_none_or(|finding| finding.severity != Severity::Error)
    }

    /// Adds an error of gate 3 that comes from outside the type. `compared` is a named value to draw with it.
    #[doc(hidden)]
    pub fn __add_error(
        &mut self,
        code: &'static str,
        rule: &'static str,
        path: &str,
        message: String,
        compared: Option<(&'static str, String)>,
    ) {
        let (rule, compared) = (Some(rule), Vec::from_iter(compared));
        let findings = &mut self.contents.get_or_insert_default().findings;
        let errors = findings.partition_point(|finding| finding.severity == Severity::Error);
        findings.insert(errors, Finding { rule, compared, ..Finding::new(3, code, path.to_owned(), message) });
    }
}

/// Builds a report under its cap. Errors and warnings are capped apart, so warnings cannot crowd an error out.
#[derive(Debug)]
pub(crate) struct Collector {
    pub(crate) errors: Vec<Finding>,
    warnings: Vec<Finding>,
    pub(crate) skipped: Vec<Skipped>,
    pub(crate) truncated: bool,
    cap: usize,
}

impl Collector {
    #[inline]
    pub(crate) fn new(cap: usize) -> Collector {
        Collector { errors: Vec::new(), warnings: Vec::new(), skipped: Vec::new(), truncated: false, cap }
    }

    /// Adds a finding, which is built only if there is room for it.
    pub(crate) fn add(&mut self, severity: Severity, build: impl FnOnce() -> Finding) {
        let list = if severity == Severity::Error { &mut self.errors } else { &mut self.warnings };
        if list.len() < self.cap {
            list.push(Finding { severity, ..build() });
        } else {
            self.truncated = true;
        }
    }

    /// Takes out all that was added.
    #[inline]
    pub(crate) fn finish(&mut self) -> Report {
        let is_empty = self.errors.is_empty() && self.warnings.is_empty() && self.skipped.is_empty() && !self.truncated;
        Report { contents: (!is_empty).then(|| self.take_contents()) }
    }

    #[cold]
    fn take_contents(&mut self) -> Box<Contents> {
        let mut findings = std::mem::take(&mut self.errors);
        findings.append(&mut self.warnings);
        let truncated = self.truncated || findings.len() > self.cap;
        findings.truncate(self.cap);
        Box::new(Contents { findings, skipped: std::mem::take(&mut self.skipped), truncated })
    }
}

/// One fault. Its [`gate`](Self::gate) and [`code`](Self::code) together identify its kind.
///
/// It serializes as `{"gate", "path", "code", "severity", "message"}`, and `"rule"` and `"place"` if it has them.
#[derive(Clone, PartialEq, Eq)]
pub struct Finding {
    pub(crate) gate: u8,
    pub(crate) code: &'static str,
    pub(crate) path: String,
    pub(crate) severity: Severity,
    pub(crate) rule: Option<&'static str>,
    pub(crate) message: Cow<'static, str>,
    /// The offending bytes of the reply, after any byte order mark, where the path does not lead to them.
    pub(crate) span: Option<Range<usize>>,
    /// The pointers of the values that the verdict rests on, where those are not the one at `path`.
    pub(crate) scope: Vec<String>,
    /// Each operand that a rule compared, and its value. This is document data.
    pub(crate) compared: Vec<(&'static str, String)>,
    pub(crate) origin: Option<Origin>,
    pub(crate) row: Option<Box<MissedRow>>,
}

/// The rule behind a finding, with what it takes to put that in words.
#[derive(Clone)]
pub(crate) struct Origin {
    /// The type that declares the rule.
    pub(crate) shape: &'static Shape,
    pub(crate) rule: &'static Rule,
    /// The finding is about one item of the rule's list.
    pub(crate) is_item: bool,
    /// Why the rule had no result; `None` if it is false.
    pub(crate) gap: Option<Gap>,
    /// The value of each expression in `explain`. This is document data.
    pub(crate) told: Vec<String>,
    /// What the rule's function said. This is document data.
    pub(crate) words: Option<String>,
}

/// The rest follows from the finding's other members.
impl PartialEq for Origin {
    fn eq(&self, other: &Origin) -> bool {
        (&self.told, &self.words) == (&other.told, &other.words)
    }
}

impl Eq for Origin {}

impl Finding {
    /// An error, until a [`Collector`] gives it its severity.
    pub(crate) fn new(gate: u8, code: &'static str, path: String, message: impl Into<Cow<'static, str>>) -> Finding {
        let (severity, message) = (Severity::Error, message.into());
        let (scope, compared) = (Vec::new(), Vec::new());
        Finding {
            gate,
            code,
            path,
            severity,
            rule: None,
            message,
            span: None,
            scope,
            compared,
            origin: None,
            row: None,
        }
    }

    /// The gate that found it: 1 for syntax, 2 for shape, 3 for rules.
    pub fn gate(&self) -> u8 {
        self.gate
    }

    /// The kind of fault, such as `missing_key`; for a broken rule, the rule's name.
    pub fn code(&self) -> &str {
        self.code
    }

    /// Where it is: a JSON Pointer in wire names. The whole document is `""`.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Whether it blocks the document.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// The rule that it came from, also where the code is `unchecked` or `arithmetic`.
    pub fn rule(&self) -> Option<&str> {
        self.rule
    }

    /// What was expected, in words.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// For `row_missed`, where the source prints the row.
    pub fn place(&self) -> Option<&Place> {
        self.row.as_ref().map(|row| &row.place)
    }

    /// The pointers of the values that the verdict rests on.
    #[doc(hidden)]
    pub fn __scope(&self) -> &[String] {
        if self.scope.is_empty() { std::slice::from_ref(&self.path) } else { &self.scope }
    }

    /// Who may let it pass. A rule's `waive` also covers its `unchecked` and `arithmetic`, or a null would get round
    /// it.
    #[doc(hidden)]
    pub fn __waive(&self) -> Waive {
        self.origin.as_ref().map_or(Waive::Reviewer, |origin| origin.rule.waive)
    }
}

/// Whether a finding blocks the document.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The document is not accepted.
    Error,
    /// Worth a look, and no bar to acceptance.
    Warning,
}

/// A check that did not run. It serializes as `{"path", "code"}`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Skipped {
    pub(crate) path: String,
    pub(crate) code: &'static str,
}

impl Skipped {
    /// Where the check would have pointed.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The code that it would have had: a rule's name, `not_in_source` or `row_missed`.
    pub fn code(&self) -> &str {
        self.code
    }
}

/// A document that the gates stopped, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rejection(pub(crate) Report);

impl Rejection {
    /// Every reason.
    pub fn report(&self) -> &Report {
        &self.0
    }

    /// Gives up the report.
    pub fn into_report(self) -> Report {
        self.0
    }
}

impl std::error::Error for Rejection {}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the document was rejected:\n{}", self.0)
    }
}

/// A line for each finding.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((first, others)) = self.findings().split_first() else { return f.write_str("no findings") };
        write!(f, "{first}")?;
        others.iter().try_for_each(|finding| write!(f, "\n{finding}"))?;
        if self.truncated() { f.write_str("\nand more findings, which are not listed") } else { Ok(()) }
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Report")
            .field("findings", &self.findings())
            .field("skipped", &self.skipped())
            .field("truncated", &self.truncated())
            .finish()
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let at = if self.path.is_empty() { "" } else { " at " };
        write!(f, "{}[{}]{at}{}: {}", self.severity, self.code, self.path, self.message)
    }
}

impl fmt::Debug for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Finding")
            .field("gate", &self.gate)
            .field("code", &self.code)
            .field("path", &self.path)
            .field("severity", &self.severity)
            .field("rule", &self.rule)
            .field("message", &self.message)
            .finish_non_exhaustive()
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
        })
    }
}

impl Serialize for Severity {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("Report", 3)?;
        object.serialize_field("findings", self.findings())?;
        object.serialize_field("skipped", self.skipped())?;
        object.serialize_field("truncated", &self.truncated())?;
        object.end()
    }
}

impl Serialize for Finding {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let optional = usize::from(self.rule.is_some()) + usize::from(self.row.is_some());
        let mut object = serializer.serialize_struct("Finding", 5 + optional)?;
        object.serialize_field("gate", &self.gate)?;
        object.serialize_field("path", &self.path)?;
        object.serialize_field("code", self.code)?;
        object.serialize_field("severity", &self.severity)?;
        object.serialize_field("message", &*self.message)?;
        if let Some(rule) = self.rule {
            object.serialize_field("rule", rule)?;
        }
        if let Some(place) = self.place() {
            object.serialize_field("place", place)?;
        }
        object.end()
    }
}

impl Serialize for Skipped {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("Skipped", 2)?;
        object.serialize_field("path", &self.path)?;
        object.serialize_field("code", self.code)?;
        object.end()
    }
}
