//! The providers: their names, variables, URLs and defaults.

use reqwest::Url;

use super::api::Api;
use super::{ErrorKind, ModelError, ReasoningEffort};
use crate::Dialect;
use crate::engine::message::FileLimits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Provider {
    OpenAi,
    Azure,
    Anthropic,
    Gemini,
    Ollama,
    Chat,
}

/// The header that carries a key.
#[derive(Clone, Copy)]
pub(super) enum Scheme {
    Bearer,
    Header(&'static str),
}

impl Provider {
    const ALL: [Provider; 6] =
        [Provider::OpenAi, Provider::Azure, Provider::Anthropic, Provider::Gemini, Provider::Ollama, Provider::Chat];

    /// Splits `PROVIDER:MODEL` at its first colon, as a model's name may hold more.
    pub(super) fn parse(name: &str) -> Result<(Provider, &str), ModelError> {
        let parsed = name.split_once(':').and_then(|(provider, model)| {
            let provider = Provider::ALL.into_iter().find(|known| known.name() == provider)?;
            (!model.trim().is_empty()).then_some((provider, model))
        });
        parsed.ok_or_else(|| {
            let names = Provider::ALL.map(Provider::name).join(", ");
            ModelError::new(ErrorKind::Config)
                .with_advice(format!("name it as PROVIDER:MODEL, such as openai:gpt-5; the providers are {names}"))
        })
    }

    pub(super) const fn name(self) -> &'static str {
        match self {
            Provider::OpenAi => "openai",
            Provider::Azure => "azure",
            Provider::Anthropic => "anthropic",
            Provider::Gemini => "gemini",
            Provider::Ollama => "ollama",
            Provider::Chat => "chat",
        }
    }

    pub(super) const fn api(self) -> Api {
        match self {
            Provider::OpenAi | Provider::Azure => Api::Responses,
            Provider::Anthropic => Api::Messages,
            Provider::Gemini => Api::Gemini,
            Provider::Ollama | Provider::Chat => Api::Chat,
        }
    }

    pub(super) const fn dialect(self) -> Dialect {
        match self {
            Provider::OpenAi | Provider::Azure => Dialect::OpenAi,
            Provider::Anthropic => Dialect::Anthropic,
            Provider::Gemini => Dialect::Gemini,
            // A `chat` server may be llama.cpp, which drops its whole grammar over a `\d` of OpenAI's dialect.
            Provider::Ollama | Provider::Chat => Dialect::LlamaCpp,
        }
    }

    /// A hosted provider needs a key and takes files. A server of one's own may do neither.
    pub(super) const fn is_hosted(self) -> bool {
        !matches!(self, Provider::Ollama | Provider::Chat)
    }

    pub(super) const fn max_output_tokens(self) -> Option<u32> {
        match self {
            // The API has no default.
            Provider::Anthropic => Some(16_384),
            // Its default lets a model that loops write ten contexts full.
            Provider::Ollama => Some(4096),
            _ => None,
        }
    }

    /// The files that the provider's documentation or source says it takes.
    pub(super) const fn file_limits(self) -> FileLimits {
        let general = FileLimits::GENERAL;
        match self {
            Provider::OpenAi | Provider::Azure => FileLimits { pdf_bytes: 50_000_000, ..general },
            // An image may take 10 MiB and a request 32 MB, both after Base64 has added a third. Models with a small
            // context take only 100 pages, which their name does not tell.
            Provider::Anthropic => FileLimits {
                image_bytes: (10 << 20) / 4 * 3,
                image_side: Some(8000),
                pdf_bytes: 23_000_000,
                pdf_pages: Some(600),
                ..general
            },
            Provider::Gemini => FileLimits { pdf_bytes: 50_000_000, pdf_pages: Some(1000), ..general },
            Provider::Ollama => FileLimits { takes_pdf: false, takes_gif: false, ..general },
            // Gateways take a PDF, while vLLM and llama.cpp do not. The first refusal tells the client which it has.
            Provider::Chat => general,
        }
    }

    /// The provider's level that is nearest to `effort`.
    pub(super) const fn nearest_effort(self, effort: ReasoningEffort) -> ReasoningEffort {
        use ReasoningEffort::{ExtraHigh, High, Low, Max, Minimal};
        match (self, effort) {
            (Provider::Anthropic | Provider::Ollama, Minimal) => Low,
            (Provider::Gemini | Provider::Ollama, ExtraHigh | Max) => High,
            _ => effort,
        }
    }

    /// The variables that may hold the key, by precedence. A key given in code is sent as the first would be.
    pub(super) const fn keys(self) -> &'static [(&'static str, Scheme)] {
        match self {
            Provider::OpenAi | Provider::Chat => &[("OPENAI_API_KEY", Scheme::Bearer)],
            Provider::Azure => {
                &[("AZURE_OPENAI_API_KEY", Scheme::Header("api-key")), ("AZURE_OPENAI_AD_TOKEN", Scheme::Bearer)]
            }
            Provider::Anthropic => {
                &[("ANTHROPIC_API_KEY", Scheme::Header("x-api-key")), ("ANTHROPIC_AUTH_TOKEN", Scheme::Bearer)]
            }
            Provider::Gemini => &[
                ("GOOGLE_API_KEY", Scheme::Header("x-goog-api-key")),
                ("GEMINI_API_KEY", Scheme::Header("x-goog-api-key")),
            ],
            Provider::Ollama => &[("OLLAMA_API_KEY", Scheme::Bearer)],
        }
    }

    /// Variables that say who pays, each with its header.
    pub(super) const fn account(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Provider::OpenAi => &[("OPENAI_ORG_ID", "openai-organization"), ("OPENAI_PROJECT_ID", "openai-project")],
            _ => &[],
        }
    }

    /// The variable that holds the base URL, and the default.
    pub(super) const fn base_url(self) -> (&'static str, Option<&'static str>) {
        match self {
            Provider::OpenAi => ("OPENAI_BASE_URL", Some("https://api.openai.com/v1")),
            Provider::Azure => ("AZURE_OPENAI_ENDPOINT", None),
            Provider::Anthropic => ("ANTHROPIC_BASE_URL", Some("https://api.anthropic.com")),
            Provider::Gemini => ("GOOGLE_GEMINI_BASE_URL", Some("https://generativelanguage.googleapis.com")),
            Provider::Ollama => ("OLLAMA_HOST", Some("http://127.0.0.1:11434")),
            // No default, so that a document meant for one's own server never goes to OpenAI.
            Provider::Chat => ("OPENAI_BASE_URL", None),
        }
    }

    /// The URL that requests go to. Where the provider's SDK adds a version to the base URL, the base may hold it too.
    pub(super) fn endpoint(self, base: &str, model: &str) -> Option<Url> {
        let mut url = if self == Provider::Ollama { ollama_host(base)? } else { Url::parse(base).ok()? };
        if !matches!(url.scheme(), "http" | "https") {
            return None;
        }
        let method = format!("{}:generateContent", model.strip_prefix("models/").unwrap_or(model));
        let path = url.path().trim_end_matches('/').to_owned();
        let (version, route): (&[&str], &[&str]) = match self {
            Provider::OpenAi => (&[], &["responses"]),
            Provider::Azure if path.ends_with("/openai") => (&["v1"], &["responses"]),
            Provider::Azure => (&["openai", "v1"], &["responses"]),
            Provider::Anthropic => (&["v1"], &["messages"]),
            Provider::Gemini => (&["v1beta"], &["models", &method]),
            Provider::Ollama => (&["v1"], &["chat", "completions"]),
            Provider::Chat => (&[], &["chat", "completions"]),
        };
        let version = if path.ends_with("/v1") || path.ends_with("/v1beta") { &[] } else { version };
        url.path_segments_mut().ok()?.pop_if_empty().extend(version).extend(route);
        Some(url)
    }
}

/// Ollama takes a bare `HOST`, `HOST:PORT` or `:PORT`, and the same variable tells its server where to listen.
fn ollama_host(base: &str) -> Option<Url> {
    let mut url = if base.contains("://") {
        Url::parse(base).ok()?
    } else {
        let host = if base.starts_with(':') { "127.0.0.1" } else { "" };
        // Under a scheme that has no default port, a stated port 80 is told from none.
        let port = Url::parse(&format!("ollama://{host}{base}")).ok()?.port().unwrap_or(11434);
        let mut url = Url::parse(&format!("http://{host}{base}")).ok()?;
        url.set_port(Some(port)).ok()?;
        url
    };
    if url.host_str() == Some("0.0.0.0") {
        url.set_host(Some("127.0.0.1")).ok()?;
    }
    Some(url)
}
