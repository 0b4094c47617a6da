//! Which failures are tried again, and after how long. The rules are those of the SDKs of OpenAI and Anthropic.

use std::time::Duration;

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;

use super::{Http, HttpError, HttpErrorKind, HttpResponse};

/// If a server asks for a longer wait, the call ends at once, so that a batch does not seem to hang.
const LONGEST_WAIT: Duration = Duration::from_secs(120);

/// A failed attempt, with the caller's own error.
pub(crate) struct Failure<E> {
    error: E,
    retry: bool,
    /// The status of the response, if one came.
    status: Option<u16>,
    /// The wait that the server asked for.
    wait: Option<Duration>,
}

impl<E> Failure<E> {
    /// A failure that another attempt would not cure.
    pub(crate) fn permanent(error: E) -> Failure<E> {
        Failure { error, retry: false, status: None, wait: None }
    }

    /// A failure that is retried if the status or the headers of `response` say so. A success that holds nothing usable
    /// is a fault of the server, and is retried too.
    pub(crate) fn of_response(response: &HttpResponse, error: E) -> Failure<E> {
        let is_passing = response.is_success() || matches!(response.status, 408 | 409 | 429 | 500..);
        let retry = response.header("x-should-retry").and_then(|value| value.parse().ok()).unwrap_or(is_passing);
        let wait = requested_wait(response).filter(|_| retry || is_passing);
        Failure { error, retry, status: Some(response.status), wait }
    }

    /// Adds a wait that the body of the response asks for. One in the headers counts for more.
    pub(crate) fn or_wait(self, wait: Option<Duration>) -> Failure<E> {
        Failure { wait: self.wait.or(wait.filter(|_| self.retry)), ..self }
    }

    pub(crate) fn error(&self) -> &E {
        &self.error
    }

    pub(crate) fn map<F>(self, change: impl FnOnce(E) -> F) -> Failure<F> {
        Failure { error: change(self.error), retry: self.retry, status: self.status, wait: self.wait }
    }
}

impl<E: From<HttpError>> From<HttpError> for Failure<E> {
    fn from(error: HttpError) -> Failure<E> {
        let retry = !matches!(error.kind(), HttpErrorKind::SetUp | HttpErrorKind::BodyTooLarge);
        Failure { error: error.into(), retry, status: None, wait: None }
    }
}

/// The error of the last attempt, and why there was no other.
pub(crate) struct GaveUp<E> {
    pub(crate) error: E,
    /// The wait that the server asked for, if it was too long to keep.
    pub(crate) retry_after: Option<Duration>,
    attempts: u64,
}

impl<E> GaveUp<E> {
    /// A few words for the error's text, unless there was just one attempt and no wait.
    pub(crate) fn detail(&self) -> Option<String> {
        match self.retry_after {
            Some(wait) => Some(format!("asked to wait {} s", wait.as_secs())),
            None => (self.attempts > 1).then(|| format!("{} attempts", self.attempts)),
        }
    }
}

impl Http {
    /// Runs `attempt` until it succeeds, fails for good, or has used up the retries.
    pub(crate) async fn retrying<T, E, F>(&self, mut attempt: impl FnMut() -> F) -> Result<T, GaveUp<E>>
    where
        F: Future<Output = Result<T, Failure<E>>>,
    {
        let mut retries = 0;
        loop {
            let Failure { error, retry, status, wait } = match attempt().await {
                Ok(value) => return Ok(value),
                Err(failure) => failure,
            };
            let retry_after = wait.filter(|wait| *wait > LONGEST_WAIT);
            if !retry || retry_after.is_some() || retries >= self.policy.retries {
                return Err(GaveUp { error, retry_after, attempts: u64::from(retries) + 1 });
            }
            let wait = wait.unwrap_or_else(|| self.backoff(retries));
            retries += 1;
            tracing::warn!(server = self.server, status, retry = retries, wait_ms = wait.as_millis(), "retrying");
            tokio::time::sleep(wait).await;
        }
    }

    /// Up to a quarter is taken off at random, so that the calls of a batch do not all come back at once.
    fn backoff(&self, retries: u32) -> Duration {
        let full = self.policy.backoff.min(LONGEST_WAIT) * (1 << retries.min(4));
        full.mul_f64(1.0 - fastrand::f64() / 4.0)
    }
}

fn requested_wait(response: &HttpResponse) -> Option<Duration> {
    if let Some(thousandfold) = response.header("retry-after-ms").and_then(parse_seconds) {
        return Some(thousandfold / 1000);
    }
    let after = response.header("retry-after")?;
    parse_seconds(after).or_else(|| {
        let date = DateTimeParser::new().parse_timestamp(after).ok()?;
        date.duration_since(Timestamp::now()).try_into().ok()
    })
}

/// Reads a number of seconds, which may have a fraction.
pub(crate) fn parse_seconds(text: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(text.trim().parse().ok()?).ok()
}
