//! The opening for findings that come from outside a record's type.

use std::fmt;
use std::sync::Arc;

use super::message::BoxFuture;
use super::record::{Record, RecordedFinding, Suggestion};
use crate::ground::Place;
use crate::{Severity, Source};

/// Why a [`Check`] could not give its verdict. Its text is neither logged nor stored, as it may hold document data.
pub type CheckError = Box<dyn std::error::Error + Send + Sync>;

/// Looks at one record, and may take its time: it can ask a database whether an order still has that much open.
///
/// Its findings are stored, shown and waived like those of rules. It runs whenever the gates do, and so again at
/// `submit`. In an engine that lacks it, and while it fails, its stored findings stay until they are waived or their
/// values amended. While it fails, the record also has the error `unchecked`.
///
/// ```
/// use extract_core::engine::model::BoxFuture;
/// use extract_core::engine::{Check, CheckError, CheckFinding, Subject};
///
/// struct KnownSupplier(Vec<String>);
///
/// impl Check for KnownSupplier {
///     fn name(&self) -> &str {
///         "known_supplier"
///     }
///
///     fn run<'a>(&'a self, subject: Subject<'a>) -> BoxFuture<'a, Result<Vec<CheckFinding>, CheckError>> {
///         Box::pin(async move {
///             let supplier = subject.record().value_at("/supplier").ok_or("the type has no supplier")?;
///             if self.0.contains(&serde_json::from_str(&supplier)?) {
///                 return Ok(Vec::new());
///             }
///             Ok(vec![CheckFinding::error("/supplier", "unknown_supplier", "expected a supplier that we know")])
///         })
///     }
/// }
/// ```
pub trait Check: Send + Sync {
    /// The [rule](RecordedFinding::rule) of its findings. Stored findings are known by it, so keep it stable.
    fn name(&self) -> &str;

    /// Names what it judges by, such as a learned file. An [audit](super::Audit) keeps it.
    fn version(&self) -> Option<String> {
        None
    }

    /// What is wrong with the record; nothing if all is well.
    fn run<'a>(&'a self, subject: Subject<'a>) -> BoxFuture<'a, Result<Vec<CheckFinding>, CheckError>>;
}

impl<C: Check + ?Sized> Check for Arc<C> {
    fn name(&self) -> &str {
        (**self).name()
    }

    fn version(&self) -> Option<String> {
        (**self).version()
    }

    fn run<'a>(&'a self, subject: Subject<'a>) -> BoxFuture<'a, Result<Vec<CheckFinding>, CheckError>> {
        (**self).run(subject)
    }
}

/// What a [`Check`] looks at.
#[derive(Clone, Copy, Debug)]
pub struct Subject<'a> {
    pub(crate) record: &'a Record,
    pub(crate) source: Option<&'a Source>,
}

impl<'a> Subject<'a> {
    /// The record as it is about to be stored. Its value has passed gate 2 of today's type, so
    /// [`Document::parse`](crate::Document::parse) reads it.
    pub fn record(&self) -> &'a Record {
        self.record
    }

    /// The document's text.
    pub fn source(&self) -> Option<&'a Source> {
        self.source
    }
}

/// A fault that a [`Check`] found, or how sure it is of a value.
#[derive(Clone, Debug)]
pub struct CheckFinding {
    finding: RecordedFinding,
    /// With this it is no fault, and only its path counts.
    confidence: Option<f64>,
}

impl CheckFinding {
    /// A fault that blocks `submit`, at the JSON Pointer `path`. `code` and `message` are logged, so they must hold no
    /// document data.
    pub fn error(path: &str, code: &str, message: impl Into<String>) -> CheckFinding {
        CheckFinding { finding: RecordedFinding::new(Severity::Error, code, path, message), confidence: None }
    }

    /// As [`error`](Self::error), for a fault that only flags the record.
    pub fn warning(path: &str, code: &str, message: impl Into<String>) -> CheckFinding {
        CheckFinding { finding: RecordedFinding::new(Severity::Warning, code, path, message), confidence: None }
    }

    /// No fault, but how sure the check is of the value at `path`, from 0 to 1. The record keeps it among its
    /// [confidences](Record::confidences) until its value changes.
    pub fn confidence(path: &str, confidence: f64) -> CheckFinding {
        CheckFinding { confidence: Some(confidence), ..CheckFinding::warning(path, "", "") }
    }

    /// Adds a value that the verdict rests on, beside the one at its path. A waiver lapses when any of them changes.
    #[must_use]
    pub fn with_read(mut self, pointer: impl Into<String>) -> CheckFinding {
        self.finding.scope.push(pointer.into());
        self
    }

    /// Adds words for a clerk. They may hold document data, and appear only where data is shown.
    #[must_use]
    pub fn with_explanation(self, words: impl fmt::Display) -> CheckFinding {
        CheckFinding { finding: self.finding.with_explanation(words.to_string()), ..self }
    }

    /// Offers a reviewer the value `json` for its path, with the place that prints it.
    #[must_use]
    pub fn with_suggestion(self, json: impl Into<String>, place: Option<&Place>) -> CheckFinding {
        self.suggesting(json.into(), place, false)
    }

    /// As [`with_suggestion`](Self::with_suggestion), and in a record that no person has touched, the engine takes the
    /// value. That is an [act of its own](super::Action::Correct), and the gates and checks then run again.
    #[must_use]
    pub fn with_correction(self, json: impl Into<String>, place: Option<&Place>) -> CheckFinding {
        self.suggesting(json.into(), place, true)
    }

    fn suggesting(mut self, value: String, place: Option<&Place>, corrects: bool) -> CheckFinding {
        let place = place.and_then(|place| serde_json::to_string(place).ok());
        self.finding.suggestion.0 = Some(Suggestion { value, place, corrects });
        self
    }

    /// The finding that says that a check gave no verdict.
    pub(crate) fn unchecked(check: &str) -> CheckFinding {
        CheckFinding::error("", "unchecked", format!("cannot check `{check}`: the check failed; try again later"))
            .with_explanation(format_args!("The check “{check}” could not be made. Try again later."))
    }

    pub(crate) fn add_to(self, record: &mut Record, check: &str) {
        let CheckFinding { finding, confidence } = self;
        match confidence {
            Some(confidence) => record.set_confidence(finding.path, confidence),
            None => {
                record.body.findings.push(RecordedFinding {
                    rule: Some(check.to_owned()),
                    from_check: true,
                    ..finding
                });
            }
        }
    }
}
