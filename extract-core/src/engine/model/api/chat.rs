//! Chat Completions, as Ollama, llama.cpp and vLLM serve it.

use super::{
    FILE_NAME, Options, Unusable, ended_early, filtered, joined, object, of_type, out_of_tokens, refused, text_at,
    unless_empty,
};
use crate::engine::model::{Message, Request};
use crate::json::Json;

pub(super) fn request(request: &Request, schema: Json, options: &Options) -> Json {
    let system = unless_empty(request.instructions(), |text| object([("role", "system".into()), ("content", text)]));
    let format = object([("name", request.name().into()), ("strict", Json::Bool(true)), ("schema", schema)]);
    object([
        ("model", options.model.as_str().into()),
        ("messages", Json::Array(system.into_iter().chain(request.messages().iter().map(message)).collect())),
        ("response_format", object([("type", "json_schema".into()), ("json_schema", format)])),
        // Ollama ignores its successor, `max_completion_tokens`.
        ("max_tokens", options.limit()),
        ("temperature", options.temperature()),
    ])
}

fn message(message: &Message) -> Json {
    let content = message.file().map_or(message.text().into(), |file| {
        let data = Json::String(file.data_url());
        let file = if file.is_pdf() {
            object([("type", "file".into()), ("file", object([("filename", FILE_NAME.into()), ("file_data", data)]))])
        } else {
            object([("type", "image_url".into()), ("image_url", object([("url", data)]))])
        };
        Json::Array(vec![file, object([("type", "text".into()), ("text", message.text().into())])])
    });
    object([("role", message.role().name().into()), ("content", content)])
}

pub(super) fn text(answer: &Json) -> Result<String, Unusable> {
    let choice = answer.pointer("/choices/0").ok_or(Unusable::NoAnswer)?;
    if text_at(choice, "/message/refusal").is_some() {
        return refused();
    }
    match text_at(choice, "/finish_reason") {
        Some("stop" | "eos" | "eos_token") | None => {}
        Some("length") => return out_of_tokens(),
        Some("content_filter") => return filtered(),
        Some("error") => return Err(Unusable::NoAnswer),
        Some(_) => return ended_early(),
    }
    let message = choice.get("message").filter(|message| message.as_object().is_some()).ok_or(Unusable::NoAnswer)?;
    Ok(match message.get("content") {
        Some(Json::String(text)) => text.clone(),
        Some(Json::Array(parts)) => joined(of_type(parts, "text")),
        _ => String::new(),
    })
}
