//! Names the failure behind an error response. The provider's words decide the kind and are never repeated, as they
//! may quote the document or the key.

use std::time::Duration;

use super::api::{items, text_at};
use super::{ErrorKind, ModelError};
use crate::engine::http::{Failure, HttpResponse, parse_seconds};
use crate::json::Json;

/// A kind, the codes and types that mean it, and the phrases that do where a provider has no code. The first that
/// matches wins.
const SIGNS: [(ErrorKind, &[&str], &[&str]); 5] = [
    (
        ErrorKind::OutOfQuota,
        &[
            "insufficient_quota",
            "credit_balance_exhausted",
            "billing_not_active",
            "billing_hard_limit_reached",
            "billing_error",
            "organization_spend_limit_exceeded",
            "project_spend_limit_exceeded",
            "api_key_spend_limit_exceeded",
        ],
        &["credit balance is too low", "api usage limits", "spend limit", "spending cap", "credits are depleted"],
    ),
    (ErrorKind::NotAuthorised, &["invalid_api_key", "authentication_error"], &["api key not valid", "api key expired"]),
    (ErrorKind::Filtered, &["content_filter", "content_policy_violation", "invalid_prompt"], &[]),
    (
        ErrorKind::TooLarge,
        &["context_length_exceeded", "exceed_context_size_error", "request_too_large", "string_above_max_length"],
        &[
            "maximum context length",
            "exceeds the context",
            "longer than the context",
            "prompt is too long",
            "maximum number of tokens allowed",
            "payload size exceeds",
            // More tokens than a minute's allowance come as a 429 that no wait cures.
            "request too large",
        ],
    ),
    (ErrorKind::SchemaRefused, &["invalid_json_schema"], &["invalid json schema"]),
];

/// In a refused request, these point at the schema.
const SCHEMA_WORDS: [&str; 5] = ["schema", "grammar", "response_format", "text.format", "output_config"];

/// The failure that an answer without a reply stands for.
pub(super) fn classify(response: &HttpResponse, json: Option<&Json>) -> Failure<ModelError> {
    let error = json.map_or(&Json::Null, |json| json.get("error").unwrap_or(json));
    let kind = named_kind(error, response.status).unwrap_or(match response.status {
        401 | 403 | 407 => ErrorKind::NotAuthorised,
        402 => ErrorKind::OutOfQuota,
        413 => ErrorKind::TooLarge,
        429 => ErrorKind::RateLimited,
        300..400 | 404 | 405 => ErrorKind::Config,
        408 | 409 => ErrorKind::Transport,
        400..500 => ErrorKind::BadRequest,
        _ => ErrorKind::Transport,
    });
    let failed = ModelError::new(kind).with_detail(format_args!("HTTP {}", response.status));
    let failed = match (kind, response.status) {
        (ErrorKind::Config, 300..400) => failed.with_advice("redirects are not followed, so give the final URL"),
        (ErrorKind::Config, _) => failed.with_advice(
            "check that the server has a model of that name, and the base URL, which for openai and chat ends in /v1",
        ),
        (ErrorKind::Transport, _) if json.is_none() => failed.with_detail("not JSON"),
        (ErrorKind::Transport, 200..300) => failed.with_detail("no reply in the answer"),
        _ => failed,
    };
    match kind {
        ErrorKind::RateLimited | ErrorKind::Transport | ErrorKind::BadRequest => {
            Failure::of_response(response, failed).or_wait(retry_delay(error))
        }
        _ => Failure::permanent(failed),
    }
}

fn named_kind(error: &Json, status: u16) -> Option<ErrorKind> {
    let codes = ["/code", "/type"].map(|pointer| text_at(error, pointer));
    let message = error.as_str().or_else(|| text_at(error, "/message")).unwrap_or_default();
    let words = format!("{} {message}", text_at(error, "/param").unwrap_or_default()).to_lowercase();
    // A message may quote the document, so any code counts for more than any phrase.
    let by_code = SIGNS.iter().find(|(_, known, _)| codes.iter().flatten().any(|code| known.contains(code)));
    let by_phrase = || SIGNS.iter().find(|(_, _, phrases)| phrases.iter().any(|phrase| words.contains(phrase)));
    if let Some((kind, ..)) = by_code.or_else(by_phrase) {
        Some(*kind)
    } else if matches!(status, 400 | 422) && SCHEMA_WORDS.iter().any(|word| words.contains(word)) {
        Some(ErrorKind::SchemaRefused)
    } else {
        daily_quota_is_spent(error).then_some(ErrorKind::OutOfQuota)
    }
}

/// Gemini words a limit by the minute and a limit by the day alike; only the quota's name differs.
fn daily_quota_is_spent(error: &Json) -> bool {
    let mut violations = items(error, "/details").iter().flat_map(|detail| items(detail, "/violations"));
    violations.any(|violation| text_at(violation, "/quotaId").is_some_and(|quota| quota.contains("PerDay")))
}

/// Gemini puts its wait in the body.
fn retry_delay(error: &Json) -> Option<Duration> {
    items(error, "/details").iter().find_map(|detail| parse_seconds(text_at(detail, "/retryDelay")?.strip_suffix('s')?))
}
