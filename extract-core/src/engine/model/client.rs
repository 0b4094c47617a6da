//! The client of the providers' HTTP APIs: one call, from the request to an answer or a named failure.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use reqwest::Url;
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderValue};
use tracing::Instrument as _;
use tracing::field::Empty;

use super::api::{Options, Unusable};
use super::error::Culprit;
use super::ollama::{self, ContextGuard};
use super::provider::{Provider, Scheme};
use super::{
    BoxFuture, ClientBuilder, ErrorKind, Message, Model, ModelError, ReasoningEffort, Request, Response, failure,
    redact,
};
use crate::Dialect;
use crate::engine::http::{Failure, Http};
use crate::engine::message::FileLimits;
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
    pub(super) refusals: Refusals,
}

/// What the server has refused, and so is not sent again. Only the server can tell what it takes.
#[derive(Default)]
pub(super) struct Refusals {
    default_temperature: AtomicBool,
    pdf: AtomicBool,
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

    /// What a user should know before relying on this model, such as that it is on Ollama's cloud, which ignores
    /// schemas.
    pub fn warning(&self) -> Option<&str> {
        ollama::is_cloud(&self.0).then_some(
            "Ollama's cloud does not enforce schemas, so expect replies of the wrong shape; the gates still stop them",
        )
    }

    pub(super) fn from_inner(inner: Inner) -> Client {
        Client(Arc::new(inner))
    }
}

impl Inner {
    fn file_limits(&self) -> FileLimits {
        let limits = self.provider.file_limits();
        FileLimits { takes_pdf: limits.takes_pdf && !self.refusals.pdf.load(Relaxed), ..limits }
    }

    async fn call(&self, request: &Request) -> Result<Response, ModelError> {
        for file in request.messages().iter().filter_map(Message::file) {
            self.file_limits().check(file)?;
        }
        let joined = (self.provider == Provider::Ollama).then(|| ollama::in_one_turn(request));
        let request = joined.as_ref().unwrap_or(request);
        if self.provider == Provider::Ollama {
            ContextGuard::new(self, request).before().await?;
        }
        let mut options = self.options.clone();
        if !self.provider.is_hosted() && !self.refusals.default_temperature.load(Relaxed) {
            options.temperature.get_or_insert(0.0);
        }
        match self.ask(request, &options).await {
            Err(error) => self.recover(request, options, error).await,
            response => response,
        }
    }

    /// Asks once more if the failure came from a default. A setting that the user chose is never changed.
    async fn recover(&self, request: &Request, options: Options, error: ModelError) -> Result<Response, ModelError> {
        match error.culprit() {
            Some(Culprit::Temperature) if self.options.temperature.is_none() => {
                tracing::info!("the model takes no temperature, so none is sent from now on");
                self.refusals.default_temperature.store(true, Relaxed);
                self.ask(request, &self.options).await
            }
            // Ollama's models reason unless told not to. That stays the default, because some versions of Ollama do not
            // apply the schema to some models when they do not reason.
            Some(Culprit::Reasoning) if self.provider == Provider::Ollama && options.reasoning_effort.is_none() => {
                tracing::warn!("reasoning left no room for the reply, so the model is asked again without it");
                let options = Options { reasoning_effort: Some(ReasoningEffort::None), ..options };
                match self.ask(request, &options).await {
                    Ok(second) => {
                        let usage = error.usage() + second.usage();
                        Ok(second.with_usage(usage))
                    }
                    Err(second) if second.culprit() == Some(Culprit::ReasoningEffort) => Err(error),
                    Err(second) => {
                        let usage = error.usage() + second.usage();
                        Err(second.with_usage(usage))
                    }
                }
            }
            _ => Err(error),
        }
    }

    /// Sends the request with these options, and retries it while no usable answer comes.
    async fn ask(&self, request: &Request, options: &Options) -> Result<Response, ModelError> {
        let body = self.provider.api().request(request, options).to_string();
        let result = self.http.retrying(|| self.attempt(request, options, &body)).await.map_err(ModelError::from);
        if result.as_ref().is_err_and(|error| error.culprit() == Some(Culprit::Pdf)) {
            self.refusals.pdf.store(true, Relaxed);
        }
        result
    }

    async fn attempt(&self, request: &Request, options: &Options, body: &str) -> Result<Response, Failure<ModelError>> {
        let (headers, secret) = self.authorise().await.map_err(Failure::permanent)?;
        let response = self.http.send(self.http.post(&self.url).headers(headers).body(body.to_owned())).await?;
        let json = Json::parse(&response.body).ok();
        let api = self.provider.api();
        let usage = json.as_ref().map(|json| api.usage(json)).unwrap_or_default();
        let mut text = match json.as_ref().filter(|_| response.is_success()).map(|json| api.text(json, options)) {
            Some(Ok(text)) => Ok(text),
            // The answer is complete and paid for, so it is not retried.
            Some(Err(Unusable::Ended(error))) => Err(Failure::permanent(error)),
            Some(Err(Unusable::NoAnswer)) | None => Err(failure::classify(&response, json.as_ref(), request, options)),
        };
        let is_rate_limited = text.as_ref().is_err_and(|failure| failure.error().kind() == ErrorKind::RateLimited);
        if is_rate_limited || matches!(response.status, 429 | 529) {
            request.report_throttle();
        }
        let from_ollama = self.provider == Provider::Ollama || json.as_ref().is_some_and(ollama::signed);
        if from_ollama && let Err(error) = ContextGuard::new(self, request).after(usage, text.is_ok()).await {
            text = Err(Failure::permanent(error));
        }
        let has_reasoned = json.as_ref().is_some_and(|json| api.has_reasoned(json));
        let body = redact::body(&response, json, secret.as_deref());
        match text {
            Ok(text) => Response::new(text).with_body(body).with_usage(usage).complete().map_err(Failure::permanent),
            Err(failure) => Err(failure.map(|error| {
                let error = if has_reasoned { blame_reasoning(error) } else { error };
                error.with_status(response.status).with_body(body).with_usage(usage)
            })),
        }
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

/// Reasoning counts against the limit on output tokens and against the context, so it may be why either ran out.
fn blame_reasoning(error: ModelError) -> ModelError {
    match error.kind() {
        ErrorKind::CutOff => error
            .with_advice("lower the reasoning effort, allow more output tokens, or select fewer pages")
            .with_culprit(Culprit::Reasoning),
        ErrorKind::TooLarge => error.with_culprit(Culprit::Reasoning),
        _ => error,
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

    fn __file_limits(&self) -> Option<FileLimits> {
        self.0.takes_files.then(|| self.0.file_limits())
    }

    fn call<'a>(&'a self, request: &'a Request) -> BoxFuture<'a, Result<Response, ModelError>> {
        let span = tracing::info_span!(
            "model_call",
            model = self.name(),
            document = request.name(),
            outcome = Empty,
            input_tokens = Empty,
            output_tokens = Empty,
            cached_tokens = Empty,
            reasoning_tokens = Empty,
        );
        Box::pin(async move {
            let result = self.0.call(request).instrument(span.clone()).await;
            let (outcome, usage) = match &result {
                Ok(response) => ("ok", response.usage()),
                Err(error) => (error.kind().name(), error.usage()),
            };
            span.record("outcome", outcome);
            span.record("input_tokens", usage.input_tokens()).record("output_tokens", usage.output_tokens());
            span.record("cached_tokens", usage.cached_tokens()).record("reasoning_tokens", usage.reasoning_tokens());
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
