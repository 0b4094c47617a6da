//! Gemini's `generateContent`.

use super::{
    Options, Unusable, ended, ended_early, filtered, items, joined, object, out_of_tokens, text_at, unless_empty,
};
use crate::engine::model::{ErrorKind, Message, Request, Role};
use crate::json::Json;

pub(super) fn request(request: &Request, schema: Json, options: &Options) -> Json {
    let system = |text| object([("parts", Json::Array(vec![object([("text", text)])]))]);
    let config = object([
        ("responseMimeType", "application/json".into()),
        ("responseJsonSchema", schema),
        ("maxOutputTokens", options.limit()),
        ("temperature", options.temperature()),
    ]);
    object([
        ("systemInstruction", unless_empty(request.instructions(), system).unwrap_or(Json::Null)),
        ("contents", Json::Array(request.messages().iter().map(message).collect())),
        ("generationConfig", config),
    ])
}

fn message(message: &Message) -> Json {
    let file = message.file().map(|file| {
        let data = object([("mimeType", file.media_type().into()), ("data", Json::String(file.base64()))]);
        object([("inlineData", data)])
    });
    let parts = file.into_iter().chain([object([("text", message.text().into())])]);
    let role = if message.role() == Role::User { "user" } else { "model" };
    object([("role", role.into()), ("parts", Json::Array(parts.collect()))])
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
        "MAX_TOKENS" => out_of_tokens(),
        "SAFETY" => ended(ErrorKind::Refused, "its safety filter blocked the reply"),
        "SPII" => ended(ErrorKind::Filtered, "personal data"),
        "RECITATION" => ended(ErrorKind::Filtered, "recited text"),
        "BLOCKLIST" | "PROHIBITED_CONTENT" | "IMAGE_SAFETY" | "IMAGE_PROHIBITED_CONTENT" | "MODEL_ARMOR" => filtered(),
        _ => ended_early(),
    }
}
