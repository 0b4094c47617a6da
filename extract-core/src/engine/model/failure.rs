//! Names the failure behind an error response. The provider's words decide the kind, but are never repeated, as they
//! may quote the document or the key.

use std::time::Duration;

use super::api::{Options, count_at, items, text_at};
use super::error::Culprit;
use super::{ErrorKind, ModelError, Request};
use crate::engine::http::{Failure, HttpResponse, parse_seconds};
use crate::engine::message::{Attachment, Message, Misfit};
use crate::json::Json;

/// How providers word one kind of failure that no retry cures.
struct Signs {
    kind: ErrorKind,
    /// Values of an error's `code` or `type`.
    codes: &'static [&'static str],
    /// Parts of its message, in lower case, for providers that have no code for it.
    phrases: &'static [&'static str],
    /// What to do, where the kind's general advice does not fit.
    advice: Option<&'static str>,
}

/// The first that matches wins.
const SIGNS: &[Signs] = &[
    Signs {
        kind: ErrorKind::OutOfQuota,
        codes: &[
            "insufficient_quota",
            "credit_balance_exhausted",
            "billing_not_active",
            "billing_hard_limit_reached",
            "billing_error",
            "organization_usage_limit_exceeded",
            "organization_spend_limit_exceeded",
            "project_spend_limit_exceeded",
            "api_key_spend_limit_exceeded",
        ],
        phrases: &[
            "credit balance is too low",
            "api usage limits",
            "spend limit",
            "spending cap",
            "credits are depleted",
        ],
        advice: None,
    },
    Signs {
        kind: ErrorKind::NotAuthorised,
        codes: &["invalid_api_key", "authentication_error"],
        phrases: &["api key not valid", "api key expired"],
        advice: None,
    },
    Signs {
        kind: ErrorKind::Config,
        codes: &["data_residency_mismatch"],
        phrases: &[],
        advice: Some("use the base URL of the region that the project keeps its data in"),
    },
    Signs {
        kind: ErrorKind::Filtered,
        codes: &[
            "content_filter",
            "content_policy_violation",
            "image_content_policy_violation",
            "misalignment_policy_violation",
            "bio_policy",
            "cyber_policy",
            "invalid_prompt",
        ],
        phrases: &[],
        advice: None,
    },
    Signs {
        kind: ErrorKind::TooLarge,
        codes: &["image_too_large", "image_file_too_large"],
        phrases: &[
            "image exceeds",
            "image dimensions exceed",
            "pdf pages may be provided",
            "exceeds the supported page",
        ],
        advice: Some("scale the image down, or split the PDF"),
    },
    Signs {
        kind: ErrorKind::TooLarge,
        codes: &[
            "context_length_exceeded",
            "exceed_context_size_error",
            "request_too_large",
            "string_above_max_length",
        ],
        phrases: &[
            "maximum context length",
            "maximum model length",
            "exceeds the context",
            "exceeds the available context",
            "exceed context limit",
            "longer than the context",
            "prompt is too long",
            "maximum number of tokens allowed",
            "payload size exceeds",
            // A request for more tokens than a minute allows gets a 429, but no wait cures it.
            "request too large",
        ],
        advice: None,
    },
    Signs {
        kind: ErrorKind::BadRequest,
        codes: &[
            "invalid_image",
            "invalid_image_format",
            "invalid_image_mode",
            "invalid_image_url",
            "invalid_base64_image",
            "image_parse_error",
            "image_too_small",
            "image_file_not_found",
            "empty_image_file",
            "failed_to_download_image",
            "unsupported_image_media_type",
        ],
        // llama.cpp and Ollama give the last two with status 500.
        phrases: &["could not process image", "invalid image input", "image input is not supported", "for image input"],
        advice: Some("check that the model reads images, and that this one is a whole PNG or JPEG file"),
    },
    Signs {
        kind: ErrorKind::SchemaRefused,
        codes: &["invalid_json_schema"],
        phrases: &["invalid json schema", "failed to parse grammar"],
        advice: None,
    },
];

/// How vLLM (in two versions), llama.cpp and Ollama refuse the part of a message that holds a PDF.
const PDF_PHRASES: [&str; 4] =
    ["unknown part type", "unsupported chat content part", "unsupported content[].type", "invalid message format"];

/// A sentence that names a setting and has one of these words says that the setting is refused.
const REFUSAL_WORDS: [&str; 10] = [
    "deprecated",
    "unsupported",
    "not support",
    "not permitted",
    "invalid",
    "must be",
    "may only",
    "should be",
    "range:",
    "maximum allowed",
];

/// In a refused request, these words point at the schema.
const SCHEMA_WORDS: [&str; 5] = ["schema", "grammar", "response_format", "text.format", "output_config"];

/// The failure that a response without a reply stands for.
pub(super) fn classify(
    response: &HttpResponse,
    json: Option<&Json>,
    request: &Request,
    options: &Options,
) -> Failure<ModelError> {
    let complaint = Complaint::read(response, json);
    let named = complaint
        .by_signs()
        .or_else(|| complaint.of_pdf(request))
        .or_else(|| complaint.of_setting(options))
        .or_else(|| complaint.of_schema_or_quota());
    if let Some(error) = named {
        return Failure::permanent(error.with_detail(format_args!("HTTP {}", response.status)));
    }
    let error = complaint.by_status().with_detail(format_args!("HTTP {}", response.status));
    let error = match error.kind() {
        ErrorKind::Transport if json.is_none() => error.with_detail("not JSON"),
        ErrorKind::Transport if response.is_success() => error.with_detail("no reply in the answer"),
        ErrorKind::Transport | ErrorKind::RateLimited => error,
        // A header may still ask for a retry.
        ErrorKind::BadRequest if !response.is_success() => error,
        _ => return Failure::permanent(error),
    };
    Failure::of_response(response, error).or_wait(complaint.retry_delay())
}

/// What a provider says in an error response.
struct Complaint<'a> {
    error: &'a Json,
    /// The status of the response, or the one that its body stands for if it came as a success.
    status: u64,
    /// The parameter that it blames and its message, in lower case.
    words: String,
}

impl<'a> Complaint<'a> {
    fn read(response: &HttpResponse, json: Option<&'a Json>) -> Complaint<'a> {
        let json = json.unwrap_or(&Json::Null);
        let error = json.get("error").or_else(|| json.pointer("/choices/0/error")).unwrap_or(json);
        // Gateways that have already sent status 200 put the real one in the body.
        let status = match count_at(error, "/code") {
            _ if !response.is_success() => response.status.into(),
            _ if text_at(error, "/code") == Some("rate_limit_exceeded") => 429,
            status @ 400..600 => status,
            _ => response.status.into(),
        };
        let message = error.as_str().or_else(|| text_at(error, "/message")).unwrap_or_default();
        let words = format!("{} {message}", text_at(error, "/param").unwrap_or_default()).to_lowercase();
        Complaint { error, status, words }
    }

    fn says_any(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.words.contains(phrase))
    }

    fn is_bad_request(&self) -> bool {
        matches!(self.status, 400 | 422)
    }

    fn by_signs(&self) -> Option<ModelError> {
        let codes = ["/code", "/type"].map(|pointer| text_at(self.error, pointer));
        // A message may quote the document, so any code counts for more than any phrase.
        let by_code = SIGNS.iter().find(|signs| codes.iter().flatten().any(|code| signs.codes.contains(code)));
        let signs = by_code.or_else(|| SIGNS.iter().find(|signs| self.says_any(signs.phrases)))?;
        let error = ModelError::new(signs.kind);
        Some(match signs.advice {
            Some(advice) => error.with_advice(advice),
            None => error,
        })
    }

    fn of_pdf(&self, request: &Request) -> Option<ModelError> {
        let has_pdf = request.messages().iter().filter_map(Message::file).any(Attachment::is_pdf);
        (has_pdf && self.says_any(&PDF_PHRASES)).then(|| ModelError::from(Misfit::Pdf).with_culprit(Culprit::Pdf))
    }

    /// A setting is the same in every request, so its refusal is a fault of the set-up, and stops a batch.
    fn of_setting(&self, options: &Options) -> Option<ModelError> {
        let refuses = |names: &[&str]| {
            let mut sentences = self.words.split(". ").flat_map(str::lines);
            sentences.any(|sentence| {
                let has_any = |words: &[&str]| words.iter().any(|word| sentence.contains(word));
                has_any(names) && has_any(&REFUSAL_WORDS)
            })
        };
        let error = ModelError::new(ErrorKind::Config);
        if !self.is_bad_request() {
            None
        } else if options.temperature.is_some() && refuses(&["temperature"]) {
            let error = error.with_detail("it does not take this temperature").with_advice("set no temperature");
            Some(error.with_culprit(Culprit::Temperature))
        } else if options.reasoning_effort.is_some() && refuses(&["effort", "think", "reasoning value"]) {
            let error = error.with_detail("it does not take this reasoning effort");
            Some(error.with_advice("choose another level, or set none").with_culprit(Culprit::ReasoningEffort))
        } else if options.max_output_tokens.is_some()
            && refuses(&["max_tokens", "max_output_tokens", "maxoutputtokens"])
        {
            let error = error.with_detail("it does not take this limit on output tokens");
            Some(error.with_advice("set a limit within the model's own"))
        } else {
            None
        }
    }

    fn of_schema_or_quota(&self) -> Option<ModelError> {
        if self.is_bad_request() && self.says_any(&SCHEMA_WORDS) {
            return Some(ErrorKind::SchemaRefused.into());
        }
        // Gemini words a limit by the minute and a limit by the day alike. Only the quota's name differs.
        let mut violations = items(self.error, "/details").iter().flat_map(|detail| items(detail, "/violations"));
        let is_daily = |violation| text_at(violation, "/quotaId").is_some_and(|quota| quota.contains("PerDay"));
        violations.any(is_daily).then(|| ErrorKind::OutOfQuota.into())
    }

    fn by_status(&self) -> ModelError {
        match self.status {
            300..400 => {
                ModelError::new(ErrorKind::Config).with_advice("redirects are not followed, so give the final URL")
            }
            404 | 405 => ModelError::new(ErrorKind::Config).with_advice(
                "check that the server has a model of that name, and the base URL, which for openai and chat \
                 ends in /v1",
            ),
            // Gemini says no more than this of a schema that is too complex, and of a file that it cannot read.
            400 if self.says_any(&["request contains an invalid argument"]) => ModelError::new(ErrorKind::BadRequest)
                .with_advice("if every document fails so, simplify the type; otherwise check that the file opens"),
            401 | 403 | 407 => ErrorKind::NotAuthorised.into(),
            402 => ErrorKind::OutOfQuota.into(),
            413 => ErrorKind::TooLarge.into(),
            429 => ErrorKind::RateLimited.into(),
            408 | 409 => ErrorKind::Transport.into(),
            400..500 => ErrorKind::BadRequest.into(),
            _ => ErrorKind::Transport.into(),
        }
    }

    /// Gemini puts its wait in the body.
    fn retry_delay(&self) -> Option<Duration> {
        let delay = |detail| parse_seconds(text_at(detail, "/retryDelay")?.strip_suffix('s')?);
        items(self.error, "/details").iter().find_map(delay)
    }
}
