//! HTTP with a timeout, a limit on the size of a response, and retries. It knows nothing of what is sent.

mod error;
mod retry;

use std::net::IpAddr;
use std::time::Duration;

use reqwest::header::HeaderMap;
use reqwest::redirect::Policy as Redirects;
use reqwest::{RequestBuilder, Url};

pub(crate) use error::{HttpError, HttpErrorKind};
pub(crate) use retry::{Failure, GaveUp, parse_seconds};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// This is far more than any model writes, so only a broken server reaches it.
const MAX_BODY_MIB: usize = 32;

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
    /// The scheme, host and port, for errors. The rest of a URL may hold a secret.
    server: String,
    policy: Policy,
}

impl Http {
    pub(crate) fn new(url: &Url, policy: Policy) -> Result<Http, HttpError> {
        let mut builder = reqwest::Client::builder()
            .user_agent(concat!(env!("CARGO_PKG_NAME"), "/", env!("CARGO_PKG_VERSION")))
            .connect_timeout(CONNECT_TIMEOUT)
            // A redirect would take the document to another host, and with it any key in a custom header.
            .redirect(Redirects::none());
        if is_loopback(url) {
            builder = builder.no_proxy();
            if url.scheme() == "http" {
                // Load no root certificates, so that a local server also works on a system that has none.
                builder = builder.tls_certs_only([]);
            }
        }
        let server = url.origin().ascii_serialization();
        let client =
            builder.build().map_err(|cause| HttpError::new(HttpErrorKind::SetUp, &server).with_cause(cause))?;
        Ok(Http { client, server, policy })
    }

    pub(crate) fn get(&self, url: &Url) -> RequestBuilder {
        self.client.get(url.clone())
    }

    pub(crate) fn post(&self, url: &Url) -> RequestBuilder {
        self.client.post(url.clone())
    }

    /// Sends the request once, and reads the response whatever its status.
    pub(crate) async fn send(&self, request: RequestBuilder) -> Result<HttpResponse, HttpError> {
        let exchange = async {
            let mut response = request.send().await.map_err(|cause| self.connection_error(cause))?;
            let mut body = Vec::new();
            while let Some(chunk) = response.chunk().await.map_err(|cause| self.connection_error(cause))? {
                if body.len() + chunk.len() > MAX_BODY_MIB << 20 {
                    return Err(HttpError::new(HttpErrorKind::BodyTooLarge, &self.server));
                }
                body.extend_from_slice(&chunk);
            }
            let headers = std::mem::take(response.headers_mut());
            Ok(HttpResponse { status: response.status().as_u16(), headers, body })
        };
        self.within_timeout(exchange).await?
    }

    /// Gives `work` as much time as one request has.
    pub(crate) async fn within_timeout<T>(&self, work: impl Future<Output = T>) -> Result<T, HttpError> {
        let timeout = self.policy.timeout;
        let timed_out = |_| HttpError::new(HttpErrorKind::TimedOut(timeout), &self.server);
        tokio::time::timeout(timeout, work).await.map_err(timed_out)
    }

    fn connection_error(&self, cause: reqwest::Error) -> HttpError {
        let kind = if cause.is_connect() { HttpErrorKind::CannotConnect } else { HttpErrorKind::ConnectionLost };
        HttpError::new(kind, &self.server).with_cause(cause)
    }
}

/// A response that has been read to its end.
pub(crate) struct HttpResponse {
    pub(crate) status: u16,
    pub(crate) headers: HeaderMap,
    pub(crate) body: Vec<u8>,
}

impl HttpResponse {
    pub(crate) fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }
}

/// Whether the URL's host is this machine.
pub(crate) fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default();
    host == "localhost" || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}
