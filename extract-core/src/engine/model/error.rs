//! Why a call gave no reply, and what to do about it.

use std::error::Error;
use std::fmt;
use std::time::Duration;

use super::Usage;
use crate::engine::cause::Cause;
use crate::engine::http::{GaveUp, HttpError, HttpErrorKind};
use crate::engine::message::Misfit;

/// The ways in which a call fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The model declined to answer.
    Refused,
    /// The answer stopped before its end.
    CutOff,
    /// A content filter blocked the document or the answer.
    Filtered,
    /// The answer has no text.
    Empty,
    /// The answer does not follow the schema.
    WrongShape,
    /// The provider does not take the schema.
    SchemaRefused,
    /// The key or token is wrong, or lacks a permission.
    NotAuthorised,
    /// The account has no credit left.
    OutOfQuota,
    /// The provider still asked for fewer requests after every retry.
    RateLimited,
    /// The document does not fit the model's context, or the provider's limit on a request.
    TooLarge,
    /// No usable answer arrived, after every retry: a lost connection, a timeout, a fault of the server.
    Transport,
    /// The provider turned this request down for a reason that no other kind names.
    BadRequest,
    /// The provider, model, URL or key is missing or names nothing, or the model refuses one of the settings.
    Config,
}

impl ErrorKind {
    /// Its name in JSON output, logs and the audit trail, such as `cut_off`.
    pub const fn name(self) -> &'static str {
        self.words().0
    }

    /// Whether every other document of the type would fail in the same way, so that a batch may as well stop.
    pub const fn is_fatal(self) -> bool {
        matches!(self, ErrorKind::SchemaRefused | ErrorKind::NotAuthorised | ErrorKind::OutOfQuota | ErrorKind::Config)
    }

    /// The name, what happened, and what to do.
    const fn words(self) -> (&'static str, &'static str, &'static str) {
        match self {
            ErrorKind::Refused => (
                "refused",
                "the model refused to answer",
                "read its reason in the audit trail, then change the prompt or the model",
            ),
            ErrorKind::CutOff => {
                ("cut_off", "the reply was cut off", "allow more output tokens, or select fewer pages")
            }
            ErrorKind::Filtered => (
                "filtered",
                "the provider's content filter blocked the document or the reply",
                "review the filter's settings, or use another model",
            ),
            ErrorKind::Empty => {
                ("empty", "the reply is empty", "check that the document has text to read, or use another model")
            }
            ErrorKind::WrongShape => (
                "wrong_shape",
                "the reply does not follow the schema",
                "use a model and a server that enforce schemas, or allow asking again",
            ),
            ErrorKind::SchemaRefused => (
                "schema_refused",
                "the provider refused the schema",
                "check that the model has structured outputs and that the dialect is its own, or simplify the type",
            ),
            ErrorKind::NotAuthorised => {
                ("not_authorised", "the call is not authorised", "check the key or token, and its permissions")
            }
            ErrorKind::OutOfQuota => (
                "out_of_quota",
                "the account is out of quota",
                "add credit or raise the spending limit, then run again",
            ),
            ErrorKind::RateLimited => {
                ("rate_limited", "the provider's rate limit was reached", "lower the concurrency, or run again later")
            }
            ErrorKind::TooLarge => (
                "too_large",
                "the document is too large for the model",
                "select fewer pages, or use a model with a larger context",
            ),
            ErrorKind::Transport => (
                "transport",
                "no usable answer came from the provider",
                "check the URL and that the server is up, then run again",
            ),
            ErrorKind::BadRequest => (
                "bad_request",
                "the provider turned the request down",
                "read its reason in the audit trail, and check the model's name and options",
            ),
            ErrorKind::Config => ("config", "the model is not set up", "check the provider, the model and the URL"),
        }
    }
}

impl fmt::Display for ErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A failed call. Its text says what happened and what to do.
///
/// Neither `Display` nor `Debug` holds document data, a key or the provider's own words, which may quote either. Those
/// words are in [`body`](Self::body). If the connection failed, [`source`](Error::source) gives the cause.
#[derive(Clone)]
pub struct ModelError(Box<Inner>);

#[derive(Clone)]
struct Inner {
    kind: ErrorKind,
    detail: Option<String>,
    advice: Option<String>,
    status: Option<u16>,
    body: Option<String>,
    usage: Usage,
    retry_after: Option<Duration>,
    culprit: Option<Culprit>,
    cause: Option<Cause>,
}

/// What in a request made it fail, where the client can act on that.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Culprit {
    Temperature,
    ReasoningEffort,
    Pdf,
    /// The model reasoned, and then had no room left for the reply.
    Reasoning,
}

impl ModelError {
    /// A failure of this kind.
    pub fn new(kind: ErrorKind) -> ModelError {
        ModelError(Box::new(Inner {
            kind,
            detail: None,
            advice: None,
            status: None,
            body: None,
            usage: Usage::default(),
            retry_after: None,
            culprit: None,
            cause: None,
        }))
    }

    /// Adds a few words to the error's text. They are logged, so they must hold no document data and no key.
    #[must_use]
    pub fn with_detail(mut self, detail: impl fmt::Display) -> ModelError {
        self.0.detail = Some(match self.0.detail.take() {
            Some(earlier) => format!("{earlier}, {detail}"),
            None => detail.to_string(),
        });
        self
    }

    /// Adds the provider's whole response for the audit trail, which stores it as given: take keys and the caller's
    /// identity out first.
    #[must_use]
    pub fn with_body(mut self, body: impl Into<String>) -> ModelError {
        self.0.body = Some(body.into());
        self
    }

    /// Adds the tokens that the failed call used.
    #[must_use]
    pub fn with_usage(mut self, usage: Usage) -> ModelError {
        self.0.usage = usage;
        self
    }

    /// Says that the provider takes no more requests for this long. See [`retry_after`](Self::retry_after).
    #[must_use]
    pub fn with_retry_after(mut self, wait: Duration) -> ModelError {
        self.0.retry_after = Some(wait);
        self
    }

    /// Replaces the kind's general advice.
    pub(crate) fn with_advice(mut self, advice: impl Into<String>) -> ModelError {
        self.0.advice = Some(advice.into());
        self
    }

    pub(crate) fn with_more_advice(self, more: &str) -> ModelError {
        let advice = format!("{}; {more}", self.advice());
        self.with_advice(advice)
    }

    fn advice(&self) -> &str {
        self.0.advice.as_deref().unwrap_or(self.0.kind.words().2)
    }

    pub(crate) fn with_status(mut self, status: u16) -> ModelError {
        self.0.status = Some(status);
        self
    }

    pub(super) fn with_culprit(mut self, culprit: Culprit) -> ModelError {
        self.0.culprit = Some(culprit);
        self
    }

    pub(super) fn culprit(&self) -> Option<Culprit> {
        self.0.culprit
    }

    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The HTTP status of the last answer, if one came.
    pub fn status(&self) -> Option<u16> {
        self.0.status
    }

    /// The provider's whole response, without the caller's identity. It may hold document data.
    pub fn body(&self) -> Option<&str> {
        self.0.body.as_deref()
    }

    /// The tokens that the failed call used.
    pub fn usage(&self) -> Usage {
        self.0.usage
    }

    /// How long the provider asked to be left alone, if that was too long to wait for within the call: more than 120
    /// seconds, for a [`Client`](super::Client). Other documents would fail too until that time has passed.
    pub fn retry_after(&self) -> Option<Duration> {
        self.0.retry_after
    }
}

impl From<Misfit> for ModelError {
    fn from(misfit: Misfit) -> ModelError {
        let kind = if misfit.is_too_large() { ErrorKind::TooLarge } else { ErrorKind::BadRequest };
        ModelError::new(kind).with_detail(misfit).with_advice(misfit.advice())
    }
}

impl From<HttpError> for ModelError {
    fn from(failure: HttpError) -> ModelError {
        let kind = if failure.kind() == HttpErrorKind::SetUp { ErrorKind::Config } else { ErrorKind::Transport };
        let mut error = ModelError::new(kind).with_detail(&failure).with_advice(failure.advice());
        error.0.cause = failure.into_cause().map(Cause::new);
        error
    }
}

impl From<GaveUp<ModelError>> for ModelError {
    fn from(gave_up: GaveUp<ModelError>) -> ModelError {
        let mut error = match gave_up.detail() {
            Some(detail) => gave_up.error.with_detail(detail),
            None => gave_up.error,
        };
        if let Some(wait) = gave_up.retry_after {
            error = error.with_retry_after(wait).with_advice("run again when that time has passed");
        }
        error
    }
}

impl From<ErrorKind> for ModelError {
    fn from(kind: ErrorKind) -> ModelError {
        ModelError::new(kind)
    }
}

impl fmt::Display for ModelError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.kind.words().1)?;
        if let Some(detail) = &self.0.detail {
            write!(f, " ({detail})")?;
        }
        write!(f, ": {}", self.advice())
    }
}

impl fmt::Debug for ModelError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Inner { kind, detail, status, usage, .. } = &*self.0;
        let mut fields = f.debug_struct("ModelError");
        fields.field("kind", kind).field("detail", detail).field("status", status).field("usage", usage);
        fields.finish_non_exhaustive()
    }
}

impl Error for ModelError {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        self.0.cause.as_ref().map(Cause::as_error)
    }
}
