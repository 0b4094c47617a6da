//! Why a request got no response.

use std::error::Error;
use std::fmt;
use std::time::Duration;

use super::MAX_BODY_MIB;

/// A request that got no whole response. Of the URL, it and its causes name only the scheme, host and port.
#[derive(Debug)]
pub(crate) struct HttpError {
    kind: HttpErrorKind,
    server: String,
    cause: Option<reqwest::Error>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HttpErrorKind {
    /// The client could not be built, so nothing was sent.
    SetUp,
    CannotConnect,
    ConnectionLost,
    TimedOut(Duration),
    BodyTooLarge,
}

impl HttpError {
    pub(super) fn new(kind: HttpErrorKind, server: &str) -> HttpError {
        HttpError { kind, server: server.to_owned(), cause: None }
    }

    pub(super) fn with_cause(self, cause: reqwest::Error) -> HttpError {
        // The URL may hold a password, or a key in its query.
        HttpError { cause: Some(cause.without_url()), ..self }
    }

    pub(crate) fn kind(&self) -> HttpErrorKind {
        self.kind
    }

    /// The error of the HTTP library, if there is one.
    pub(crate) fn into_cause(self) -> Option<reqwest::Error> {
        self.cause
    }

    /// What the user can do about it.
    pub(crate) fn advice(&self) -> &'static str {
        match self.kind {
            HttpErrorKind::SetUp => "check the system's root certificates and proxy settings",
            HttpErrorKind::TimedOut(_) => "check that the server is up, or allow a longer timeout",
            _ => "check the URL and that the server is up, then run again",
        }
    }
}

impl fmt::Display for HttpError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, ", self.server)?;
        match self.kind {
            HttpErrorKind::SetUp => f.write_str("cannot set up HTTP")?,
            HttpErrorKind::CannotConnect => f.write_str("cannot connect")?,
            HttpErrorKind::ConnectionLost => f.write_str("the connection was lost")?,
            HttpErrorKind::TimedOut(timeout) => write!(f, "timed out after {timeout:?}")?,
            HttpErrorKind::BodyTooLarge => write!(f, "the answer is larger than {MAX_BODY_MIB} MiB")?,
        }
        // The innermost cause is the one that a user can act on, such as "connection refused".
        match std::iter::successors(self.source(), |&cause| cause.source()).last() {
            Some(innermost) => write!(f, ": {innermost}"),
            None => Ok(()),
        }
    }
}

impl Error for HttpError {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        self.cause.as_ref().map(|cause| cause as _)
    }
}
