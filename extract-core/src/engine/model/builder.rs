//! Setting a client up, from code and from the provider's usual variables.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderValue};

use super::api::Options;
use super::client::{Credential, Inner, Refusals, secret_header};
use super::provider::{Provider, Scheme};
use super::{Client, ErrorKind, ModelError, ReasoningEffort, TokenSource};
use crate::Dialect;
use crate::engine::http::{Http, Policy};

/// The version of Anthropic's API whose replies the tests hold.
const ANTHROPIC_VERSION: &str = "2023-06-01";

/// The settings of a [`Client`]. What is not set here comes from the provider's usual variables.
#[must_use]
pub struct ClientBuilder {
    name: String,
    base_url: Option<String>,
    api_key: Option<String>,
    tokens: Option<Arc<dyn TokenSource>>,
    environment: Option<HashMap<String, String>>,
    dialect: Option<Dialect>,
    takes_files: Option<bool>,
    max_output_tokens: Option<u32>,
    temperature: Option<f64>,
    reasoning_effort: Option<ReasoningEffort>,
    policy: Policy,
}

impl ClientBuilder {
    pub(super) fn new(name: String) -> ClientBuilder {
        ClientBuilder {
            name,
            base_url: None,
            api_key: None,
            tokens: None,
            environment: None,
            dialect: None,
            takes_files: None,
            max_output_tokens: None,
            temperature: None,
            reasoning_effort: None,
            policy: Policy::default(),
        }
    }

    /// The base URL, as the provider's own SDK takes it: that of `openai` and `chat` ends in `/v1`.
    pub fn base_url(self, url: impl Into<String>) -> ClientBuilder {
        ClientBuilder { base_url: Some(url.into()), ..self }
    }

    /// The API key.
    pub fn api_key(self, key: impl Into<String>) -> ClientBuilder {
        ClientBuilder { api_key: Some(key.into()), ..self }
    }

    /// Sends bearer tokens from `tokens`, and no key.
    pub fn token_source(self, tokens: impl TokenSource + 'static) -> ClientBuilder {
        ClientBuilder { tokens: Some(Arc::new(tokens)), ..self }
    }

    /// Reads the provider's variables from these pairs, and not from the process's environment.
    pub fn environment<'a>(self, variables: impl IntoIterator<Item = (&'a str, &'a str)>) -> ClientBuilder {
        let variables = variables.into_iter().map(|(name, value)| (name.to_owned(), value.to_owned()));
        ClientBuilder { environment: Some(variables.collect()), ..self }
    }

    /// A dialect other than the provider's: [`Dialect::OpenAi`] for vLLM, or [`Dialect::Basic`] for an Azure
    /// deployment that refuses OpenAI's keywords.
    pub fn dialect(self, dialect: Dialect) -> ClientBuilder {
        ClientBuilder { dialect: Some(dialect), ..self }
    }

    /// Whether images and scanned PDFs are sent. By default they are, except to `ollama` and `chat`.
    pub fn takes_files(self, takes_files: bool) -> ClientBuilder {
        ClientBuilder { takes_files: Some(takes_files), ..self }
    }

    /// The most tokens of a reply, reasoning included. By default 16,384 for `anthropic`, 4,096 for `ollama`, and
    /// elsewhere the provider's own limit.
    pub fn max_output_tokens(self, tokens: u32) -> ClientBuilder {
        ClientBuilder { max_output_tokens: Some(tokens), ..self }
    }

    /// The sampling temperature. By default `ollama` and `chat` get 0 unless the model refuses it, and hosted providers
    /// get none. If a model refuses the one that is set here, the call fails with [`ErrorKind::Config`].
    pub fn temperature(self, temperature: f64) -> ClientBuilder {
        ClientBuilder { temperature: Some(temperature), ..self }
    }

    /// How much the model reasons before it answers. By default the provider decides. If the model refuses the level,
    /// the call fails with [`ErrorKind::Config`].
    pub fn reasoning_effort(self, effort: ReasoningEffort) -> ClientBuilder {
        ClientBuilder { reasoning_effort: Some(effort), ..self }
    }

    /// How long one attempt may take, to the last byte of its answer: 600 seconds by default.
    pub fn timeout(mut self, timeout: Duration) -> ClientBuilder {
        self.policy.timeout = timeout;
        self
    }

    /// How often a request that got no usable answer is sent again: twice by default.
    pub fn retries(mut self, retries: u32) -> ClientBuilder {
        self.policy.retries = retries;
        self
    }

    /// The wait before the first retry, unless the provider names one: half a second by default. It doubles up to
    /// 16 times as long.
    pub fn backoff(mut self, first_wait: Duration) -> ClientBuilder {
        self.policy.backoff = first_wait;
        self
    }

    /// The client. Nothing is sent yet.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Config`] if the provider is unknown, or its URL or key is missing or malformed.
    pub fn build(self) -> Result<Client, ModelError> {
        let (provider, model) = Provider::parse(&self.name)?;
        let (variable, default) = provider.base_url();
        let base = self.base_url.clone().or_else(|| self.variable(variable)).or_else(|| default.map(str::to_owned));
        let base = base.ok_or_else(|| not_set_up("no URL", format!("give a base URL, or set {variable}")))?;
        let url = provider.endpoint(base.trim(), model).ok_or_else(|| {
            not_set_up("its base URL is malformed", format!("give an http:// or https:// URL, or check {variable}"))
        })?;
        if self.temperature.is_some_and(|temperature| !temperature.is_finite() || temperature < 0.0) {
            return Err(not_set_up("its temperature is out of range", "give a number that is 0 or more"));
        }
        let options = Options {
            model: model.to_owned(),
            max_output_tokens: self.max_output_tokens.or(provider.max_output_tokens()),
            temperature: self.temperature,
            reasoning_effort: self.reasoning_effort.map(|effort| provider.nearest_effort(effort)),
        };
        Ok(Client::from_inner(Inner {
            credential: self.credential(provider)?,
            headers: self.headers(provider)?,
            http: Http::new(&url, self.policy)?,
            dialect: self.dialect.unwrap_or(provider.dialect()),
            takes_files: self.takes_files.unwrap_or(provider.is_hosted()),
            refusals: Refusals::default(),
            name: self.name,
            provider,
            url,
            options,
        }))
    }

    /// A blank variable counts as unset, and the line end that a key file leaves is dropped.
    fn variable(&self, name: &str) -> Option<String> {
        let value = match &self.environment {
            Some(variables) => variables.get(name).cloned(),
            None => std::env::var(name).ok(),
        };
        value.map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
    }

    fn credential(&self, provider: Provider) -> Result<Credential, ModelError> {
        if let Some(tokens) = &self.tokens {
            return Ok(Credential::Tokens(Arc::clone(tokens)));
        }
        let given = self.api_key.as_deref().map(str::trim).filter(|key| !key.is_empty());
        let key = |&(name, scheme): &(&str, Scheme)| Some((scheme, given.map(str::to_owned).or(self.variable(name))?));
        match provider.keys().iter().find_map(key) {
            Some((scheme, key)) => secret_header(&key).map(|_| Credential::Key(scheme, key)),
            None if provider.is_hosted() => {
                let names: Vec<_> = provider.keys().iter().map(|(name, _)| *name).collect();
                Err(not_set_up("no key", format!("set {}", names.join(" or "))))
            }
            None => Ok(Credential::None),
        }
    }

    fn headers(&self, provider: Provider) -> Result<HeaderMap, ModelError> {
        let mut headers = HeaderMap::new();
        headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
        if provider == Provider::Anthropic {
            headers.insert("anthropic-version", HeaderValue::from_static(ANTHROPIC_VERSION));
        }
        for (variable, header) in provider.account() {
            if let Some(value) = self.variable(variable) {
                headers.insert(*header, secret_header(&value).map_err(|error| error.with_detail(variable))?);
            }
        }
        Ok(headers)
    }
}

fn not_set_up(detail: &str, advice: impl Into<String>) -> ModelError {
    ModelError::new(ErrorKind::Config).with_detail(detail).with_advice(advice)
}

impl fmt::Debug for ClientBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ClientBuilder").field("name", &self.name).finish_non_exhaustive()
    }
}
