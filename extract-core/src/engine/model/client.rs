//! The client of the providers' HTTP APIs: one call, from the request to an answer or a named failure.

use std::fmt;
use std::sync::Arc;

use reqwest::Url;
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderValue};
use tracing::Instrument as _;
use tracing::field::Empty;

use super::api::{Options, Unusable};
use super::ollama::{self, ContextGuard};
use super::provider::{Provider, Scheme};
use super::{BoxFuture, ClientBuilder, ErrorKind, Model, ModelError, Request, Response, failure, redact};
use crate::Dialect;
use crate::engine::http::{Failure, Http, HttpResponse};
use crate::json::Json;

/// A [`Model`] at OpenAI, Azure OpenAI, Anthropic, Gemini, Ollama or any server of Chat Completions.
///
/// Calls need a Tokio runtime with I/O and time enabled. Clones share their connections.
///
/// ```
/// use extract_core::engine::model::Client;
///
/// let model = Client::builder("chat:qwen3").base_url("http://127.0.0.1:8080/v1").retries(4).build()?;
/// assert_eq!(model.url(), "http://127.0.0.1:8080/v1/chat/completions");
/// # Ok::<(), extract_core::engine::model::ModelError>(())
/// ```
#[derive(Clone)]
pub struct Client(Arc<Inner>);

pub(super) struct Inner {
    pub(super) name: String,
    pub(super) provider: Provider,
    pub(super) url: Url,
    pub(super) headers: HeaderMap,
    pub(super) credential: Credential,
    pub(super) http: Http,
    pub(super) options: Options,
    pub(super) dialect: Dialect,
    pub(super) takes_files: bool,
}

pub(super) enum Credential {
    None,
    Key(Scheme, String),
    Tokens(Arc<dyn TokenSource>),
}

/// Gives bearer tokens that expire, such as those of Microsoft Entra ID.
pub trait TokenSource: Send + Sync {
    /// A token that is valid now. It is asked for before every attempt, so keep it until it nears its end.
    fn token(&self) -> BoxFuture<'_, Result<String, ModelError>>;
}

impl Client {
    /// The model `PROVIDER:MODEL`, such as `openai:gpt-5`, with the URL and key of the provider's usual variables.
    /// The providers are `openai`, `azure`, `anthropic`, `gemini`, `ollama` and `chat`.
    ///
    /// # Errors
    ///
    /// As [`ClientBuilder::build`].
    pub fn new(name: impl Into<String>) -> Result<Client, ModelError> {
        Client::builder(name).build()
    }

    /// As [`new`](Self::new), with settings of your own.
    pub fn builder(name: impl Into<String>) -> ClientBuilder {
        ClientBuilder::new(name.into())
    }

    /// Where documents are sent.
    pub fn url(&self) -> &str {
        self.0.url.as_str()
    }

    pub(super) fn from_inner(inner: Inner) -> Client {
        Client(Arc::new(inner))
    }
}

impl Inner {
    async fn call(&self, request: &Request) -> Result<Response, ModelError> {
        let joined = (self.provider == Provider::Ollama).then(|| ollama::in_one_message(request));
        let request = joined.as_ref().unwrap_or(request);
        let body = self.provider.api().request(request, &self.options).to_string();
        if self.provider == Provider::Ollama {
            ContextGuard::new(self, request).before().await?;
        }
        Ok(self.http.retrying(|| self.attempt(request, &body)).await?)
    }

    async fn attempt(&self, request: &Request, body: &str) -> Result<Response, Failure<ModelError>> {
        let (headers, secret) = self.authorise().await.map_err(Failure::permanent)?;
        let response = self.http.send(self.http.post(&self.url).headers(headers).body(body.to_owned())).await?;
        if matches!(response.status, 429 | 529) {
            request.report_throttle();
        }
        let json = Json::parse(&response.body).ok();
        let usage = json.as_ref().map(|json| self.provider.api().usage(json)).unwrap_or_default();
        let mut text = self.read(&response, json.as_ref());
        let from_ollama = self.provider == Provider::Ollama || json.as_ref().is_some_and(ollama::signed);
        if from_ollama && let Err(error) = ContextGuard::new(self, request).after(usage, text.is_ok()).await {
            text = Err(Failure::permanent(error));
        }
        let body = redact::body(&response, json, secret.as_deref());
        match text {
            Ok(text) => Response::new(text).with_body(body).with_usage(usage).complete().map_err(Failure::permanent),
            Err(failure) => {
                Err(failure.map(|error| error.with_status(response.status).with_body(body).with_usage(usage)))
            }
        }
    }

    fn read(&self, response: &HttpResponse, json: Option<&Json>) -> Result<String, Failure<ModelError>> {
        let Some(json) = json.filter(|_| response.is_success()) else { return Err(failure::classify(response, json)) };
        self.provider.api().text(json, &self.options).map_err(|unusable| match unusable {
            // The answer is complete and paid for, so it is never asked for again.
            Unusable::Ended(error) => Failure::permanent(error),
            Unusable::NoAnswer => failure::classify(response, Some(json)),
        })
    }

    /// The headers of a request, and the secret among them.
    pub(super) async fn authorise(&self) -> Result<(HeaderMap, Option<String>), ModelError> {
        let mut headers = self.headers.clone();
        let (scheme, secret) = match &self.credential {
            Credential::None => return Ok((headers, None)),
            Credential::Key(scheme, key) => (*scheme, key.clone()),
            Credential::Tokens(tokens) => (Scheme::Bearer, self.http.within_timeout(tokens.token()).await??),
        };
        match scheme {
            Scheme::Bearer => headers.insert(AUTHORIZATION, secret_header(&format!("Bearer {secret}"))?),
            Scheme::Header(name) => headers.insert(name, secret_header(&secret)?),
        };
        Ok((headers, Some(secret)))
    }
}

/// A header's value that the HTTP libraries keep out of their logs.
pub(super) fn secret_header(value: &str) -> Result<HeaderValue, ModelError> {
    let mut header = HeaderValue::from_str(value).ok().filter(|_| value.is_ascii()).ok_or_else(|| {
        ModelError::new(ErrorKind::Config)
            .with_detail("a key holds a line break or a character that is not ASCII")
            .with_advice("copy it again")
    })?;
    header.set_sensitive(true);
    Ok(header)
}

impl Model for Client {
    fn name(&self) -> &str {
        &self.0.name
    }

    fn dialect(&self) -> Dialect {
        self.0.dialect
    }

    fn takes_files(&self) -> bool {
        self.0.takes_files
    }

    fn call<'a>(&'a self, request: &'a Request) -> BoxFuture<'a, Result<Response, ModelError>> {
        let span = tracing::info_span!(
            "model_call",
            model = self.name(),
            document = request.name(),
            outcome = Empty,
            input_tokens = Empty,
            output_tokens = Empty,
        );
        Box::pin(async move {
            let result = self.0.call(request).instrument(span.clone()).await;
            let (outcome, usage) = match &result {
                Ok(response) => ("ok", response.usage()),
                Err(error) => (error.kind().name(), error.usage()),
            };
            span.record("outcome", outcome);
            span.record("input_tokens", usage.input_tokens()).record("output_tokens", usage.output_tokens());
            tracing::debug!(parent: &span, "the call ended");
            result
        })
    }
}

impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A URL may hold a password, or a key in its query.
        let server = self.0.url.origin().ascii_serialization();
        f.debug_struct("Client").field("name", &self.0.name).field("server", &server).finish_non_exhaustive()
    }
}
