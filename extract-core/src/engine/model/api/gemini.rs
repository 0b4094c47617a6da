//! Gemini's `generateContent`.

use super::{
    Options, Unusable, count_at, ended, ended_early, filtered, items, joined, object, out_of_tokens, parts, text_at,
    turns, unless_empty,
};
use crate::engine::model::{Attachment, ErrorKind, Message, ModelError, ReasoningEffort, Request, Role, Usage};
use crate::json::Json;

pub(super) fn request(request: &Request, schema: Json, options: &Options) -> Json {
    let system = |text| object([("parts", Json::Array(vec![object([("text", text)])]))]);
    let config = object([
        ("responseMimeType", "application/json".into()),
        ("responseJsonSchema", schema),
        ("maxOutputTokens", options.limit()),
        ("temperature", options.temperature()),
        ("thinkingConfig", options.reasoning_effort.map_or(Json::Null, |effort| thinking(effort, &options.model))),
    ]);
    object([
        ("systemInstruction", unless_empty(request.instructions(), system).unwrap_or(Json::Null)),
        ("contents", Json::Array(turns(request).map(turn).collect())),
        ("generationConfig", config),
    ])
}

/// Gemini 2 takes a budget of tokens, and later models take a level. No level turns thinking off.
fn thinking(effort: ReasoningEffort, model: &str) -> Json {
    let budget = match effort {
        ReasoningEffort::None => 0,
        _ if !model.contains("gemini-2.") => {
            return object([("thinkingLevel", Json::String(effort.name().to_ascii_uppercase()))]);
        }
        ReasoningEffort::Minimal | ReasoningEffort::Low => 1024,
        ReasoningEffort::Medium => 8192,
        _ => 24_576,
    };
    object([("thinkingBudget", Json::Number(budget.to_string()))])
}

fn turn((role, turn): (Role, &[Message])) -> Json {
    let role = if role == Role::User { "user" } else { "model" };
    object([("role", role.into()), ("parts", parts(turn, file_part, |text| object([("text", text)])))])
}

fn file_part(file: &Attachment) -> Json {
    let data = object([("mimeType", file.media_type().into()), ("data", Json::String(file.base64()))]);
    object([("inlineData", data)])
}

pub(super) fn text(answer: &Json) -> Result<String, Unusable> {
    // Gemini has no refusal of its own: it declines through its safety settings.
    if text_at(answer, "/promptFeedback/blockReason").is_some() {
        return ended(ErrorKind::Refused, "its safety filter blocked the prompt");
    }
    match text_at(answer, "/candidates/0/finishReason").ok_or(Unusable::NoAnswer)? {
        "STOP" => {
            let parts = items(answer, "/candidates/0/content/parts").iter();
            Ok(joined(parts.filter(|part| part.get("thought") != Some(&Json::Bool(true)))))
        }
        "MAX_TOKENS" | "CONTINUATION" => out_of_tokens(),
        "SAFETY" => ended(ErrorKind::Refused, "its safety filter blocked the reply"),
        "SPII" => ended(ErrorKind::Filtered, "personal data"),
        "RECITATION" | "IMAGE_RECITATION" => ended(ErrorKind::Filtered, "recited text"),
        "BLOCKLIST"
        | "PROHIBITED_CONTENT"
        | "IMAGE_SAFETY"
        | "IMAGE_PROHIBITED_CONTENT"
        | "MODEL_ARMOR"
        | "ESCALATION" => filtered(),
        "PUP_LIMITED_DISABLED" => Err(Unusable::Ended(
            ModelError::new(ErrorKind::NotAuthorised)
                .with_detail("Google has limited or disabled the account under its Prohibited Use Policy")
                .with_advice("take it up with Google, or use another provider"),
        )),
        _ => ended_early(),
    }
}

/// Gemini's count of output tokens leaves out those of the reasoning.
pub(super) fn usage(answer: &Json) -> Usage {
    let reasoning = count_at(answer, "/usageMetadata/thoughtsTokenCount");
    let output = count_at(answer, "/usageMetadata/candidatesTokenCount").saturating_add(reasoning);
    Usage::new(count_at(answer, "/usageMetadata/promptTokenCount"), output)
        .with_cached_tokens(count_at(answer, "/usageMetadata/cachedContentTokenCount"))
        .with_reasoning_tokens(reasoning)
}
