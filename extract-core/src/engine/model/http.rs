//! Bounded HTTP: timeouts, a limit on an answer's size, and retries as in the SDKs of OpenAI and Anthropic.

use std::error::Error;
use std::net::IpAddr;
use std::time::Duration;

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use reqwest::header::HeaderMap;
use reqwest::redirect::Policy as Redirects;
use reqwest::{RequestBuilder, Url};

use super::{ErrorKind, ModelError};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// A server that asks for a longer wait is given up on, so that a batch does not seem to hang.
const LONGEST_WAIT: Duration = Duration::from_secs(120);
/// Far above what any model writes, so only a broken server reaches it.
const MAX_ANSWER_MIB: usize = 32;

/// How long to wait, and how often to try again.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Policy {
    pub(crate) timeout: Duration,
    pub(crate) retries: u32,
    pub(crate) backoff: Duration,
}

impl Default for Policy {
    fn default() -> Policy {
        Policy { timeout: Duration::from_secs(600), retries: 2, backoff: Duration::from_millis(500) }
    }
}

/// The connections to one server.
pub(crate) struct Http {
    client: reqwest::Client,
    /// Scheme, host and port: the rest of a URL may hold a secret.
    server: String,
    policy: Policy,
}

/// A whole HTTP response.
pub(crate) struct Answer {
    pub(crate) status: u16,
    pub(crate) headers: HeaderMap,
    pub(crate) body: Vec<u8>,
}

/// A failed attempt. A bare [`ModelError`] converts to one that is not retried.
pub(crate) struct Failure {
    pub(crate) error: ModelError,
    pub(crate) retry: bool,
    /// The wait that the server asked for.
    pub(crate) wait: Option<Duration>,
}

impl Http {
    pub(crate) fn new(url: &Url, policy: Policy) -> Result<Http, ModelError> {
        let mut builder = reqwest::Client::builder()
            .user_agent(concat!(env!("CARGO_PKG_NAME"), "/", env!("CARGO_PKG_VERSION")))
            .connect_timeout(CONNECT_TIMEOUT)
            // A redirect would take the document, and a key in a header of the provider's own, to another host.
            .redirect(Redirects::none());
        if is_loopback(url) {
            builder = builder.no_proxy();
            if url.scheme() == "http" {
                // A local model also works on a system without root certificates.
                builder = builder.tls_certs_only([]);
            }
        }
        let client = builder.build().map_err(|error| {
            ModelError::new(ErrorKind::Config)
                .with_detail(cause(&error))
                .with_advice("check the system's root certificates and proxy settings")
        })?;
        Ok(Http { client, server: url.origin().ascii_serialization(), policy })
    }

    pub(crate) fn get(&self, url: &Url) -> RequestBuilder {
        self.client.get(url.clone())
    }

    pub(crate) fn post(&self, url: &Url) -> RequestBuilder {
        self.client.post(url.clone())
    }

    /// Sends once, and reads the answer whatever its status.
    pub(crate) async fn send(&self, request: RequestBuilder) -> Result<Answer, Failure> {
        let exchange = async {
            let mut response = request.send().await.map_err(|error| self.lost(&error))?;
            let mut body = Vec::new();
            while let Some(chunk) = response.chunk().await.map_err(|error| self.lost(&error))? {
                if body.len() + chunk.len() > MAX_ANSWER_MIB << 20 {
                    return Err(self.transport(format!("the answer is larger than {MAX_ANSWER_MIB} MiB")).into());
                }
                body.extend_from_slice(&chunk);
            }
            Ok(Answer { status: response.status().as_u16(), headers: std::mem::take(response.headers_mut()), body })
        };
        self.within_timeout(exchange).await.map_err(Failure::retried)?
    }

    pub(crate) async fn within_timeout<T>(&self, work: impl Future<Output = T>) -> Result<T, ModelError> {
        tokio::time::timeout(self.policy.timeout, work).await.map_err(|_| {
            self.transport(format!("timed out after {:?}", self.policy.timeout))
                .with_advice("check that the server is up, or allow a longer timeout")
        })
    }

    /// Runs `attempt` until it succeeds, fails for good, or has used up the retries.
    pub(crate) async fn retrying<T, F>(&self, mut attempt: impl FnMut() -> F) -> Result<T, ModelError>
    where
        F: Future<Output = Result<T, Failure>>,
    {
        let mut retries = 0;
        loop {
            let Failure { error, retry, wait } = match attempt().await {
                Ok(value) => return Ok(value),
                Err(failure) => failure,
            };
            if let Some(wait) = wait.filter(|wait| retry && *wait > LONGEST_WAIT) {
                return Err(error.with_detail(format_args!("asked to wait {} s", wait.as_secs())));
            }
            if !retry || retries >= self.policy.retries {
                let attempts = u64::from(retries) + 1;
                return Err(if retries == 0 { error } else { error.with_detail(format_args!("{attempts} attempts")) });
            }
            let wait = wait.unwrap_or_else(|| self.backoff(retries));
            retries += 1;
            let (kind, status) = (error.kind().name(), error.status());
            tracing::warn!(kind, status, retry = retries, wait_ms = wait.as_millis(), "retrying");
            tokio::time::sleep(wait).await;
        }
    }

    /// Up to a quarter is taken off at random, so that the calls of a batch do not return together.
    fn backoff(&self, retries: u32) -> Duration {
        let full = self.policy.backoff.min(LONGEST_WAIT) * (1 << retries.min(4));
        full.mul_f64(1.0 - fastrand::f64() / 4.0)
    }

    fn lost(&self, error: &reqwest::Error) -> Failure {
        let what = if error.is_connect() { "cannot connect" } else { "the connection was lost" };
        Failure::retried(self.transport(format!("{what}: {}", cause(error))))
    }

    fn transport(&self, what: String) -> ModelError {
        ModelError::new(ErrorKind::Transport).with_detail(&self.server).with_detail(what)
    }
}

impl Answer {
    pub(crate) fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// `error`, to be retried if this answer's status or headers say so. A success that holds no answer is a fault of
    /// the server, and is retried too.
    pub(crate) fn failure(&self, error: ModelError) -> Failure {
        let retry = match self.header("x-should-retry") {
            Some("true") => true,
            Some("false") => false,
            _ => self.is_success() || matches!(self.status, 408 | 409 | 429 | 500..),
        };
        Failure { error, retry, wait: self.wait() }
    }

    fn wait(&self) -> Option<Duration> {
        let millis = self.header("retry-after-ms").and_then(seconds).map(|wait| wait / 1000);
        millis.or_else(|| {
            let after = self.header("retry-after")?;
            seconds(after).or_else(|| {
                let date = DateTimeParser::new().parse_timestamp(after).ok()?;
                date.duration_since(Timestamp::now()).try_into().ok()
            })
        })
    }

    fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }
}

/// A number of seconds, which may have a fraction.
pub(super) fn seconds(text: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(text.trim().parse().ok()?).ok()
}

impl Failure {
    fn retried(error: ModelError) -> Failure {
        Failure { error, retry: true, wait: None }
    }

    pub(crate) fn map(self, change: impl FnOnce(ModelError) -> ModelError) -> Failure {
        Failure { error: change(self.error), ..self }
    }
}

impl From<ModelError> for Failure {
    fn from(error: ModelError) -> Failure {
        Failure { error, retry: false, wait: None }
    }
}

pub(crate) fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default();
    host == "localhost" || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}

/// The innermost cause. The outermost error is passed over, as it quotes the URL.
fn cause(error: &reqwest::Error) -> String {
    let causes = std::iter::successors(error.source(), |&cause| cause.source());
    causes.last().map_or_else(|| String::from("no cause given"), ToString::to_string)
}
