//! Chat Completions, as Ollama, llama.cpp and vLLM serve it.

use super::{
    FILE_NAME, Options, Unusable, count_at, ended_early, filtered, joined, object, of_type, out_of_tokens, refused,
    text_at, turns, typed_turn, unless_empty,
};
use crate::engine::model::{Attachment, Request, Usage};
use crate::json::Json;

pub(super) fn request(request: &Request, schema: Json, options: &Options) -> Json {
    let system = unless_empty(request.instructions(), |text| object([("role", "system".into()), ("content", text)]));
    let format = object([("name", request.name().into()), ("strict", Json::Bool(true)), ("schema", schema)]);
    object([
        ("model", options.model.as_str().into()),
        (
            "messages",
            Json::Array(
                system.into_iter().chain(turns(request).map(|turn| typed_turn(turn, file_part, "text"))).collect(),
            ),
        ),
        ("response_format", object([("type", "json_schema".into()), ("json_schema", format)])),
        // Ollama ignores its successor, `max_completion_tokens`.
        ("max_tokens", options.limit()),
        ("temperature", options.temperature()),
        ("reasoning_effort", options.effort()),
    ])
}

fn file_part(file: &Attachment) -> Json {
    let data = Json::String(file.data_url());
    if file.is_pdf() {
        object([("type", "file".into()), ("file", object([("filename", FILE_NAME.into()), ("file_data", data)]))])
    } else {
        object([("type", "image_url".into()), ("image_url", object([("url", data)]))])
    }
}

pub(super) fn text(answer: &Json) -> Result<String, Unusable> {
    let choice = answer.pointer("/choices/0").ok_or(Unusable::NoAnswer)?;
    if text_at(choice, "/message/refusal").is_some() {
        return refused();
    }
    // A gateway may pass on the word of the provider behind it: Anthropic's, Gemini's, Cohere's or Bedrock's.
    match text_at(choice, "/finish_reason").map(str::to_ascii_lowercase).as_deref() {
        Some("stop" | "eos" | "eos_token" | "end_turn" | "stop_sequence" | "complete" | "completed") | None => {}
        Some("length" | "max_tokens" | "max_output_tokens" | "model_length") => return out_of_tokens(),
        Some("refusal" | "safety") => return refused(),
        Some(
            "content_filter"
            | "content_filtered"
            | "guardrail_intervened"
            | "recitation"
            | "spii"
            | "blocklist"
            | "prohibited_content",
        ) => return filtered(),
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

pub(super) fn usage(answer: &Json) -> Usage {
    Usage::new(count_at(answer, "/usage/prompt_tokens"), count_at(answer, "/usage/completion_tokens"))
        .with_cached_tokens(count_at(answer, "/usage/prompt_tokens_details/cached_tokens"))
        .with_reasoning_tokens(count_at(answer, "/usage/completion_tokens_details/reasoning_tokens"))
}

/// Ollama, llama.cpp and vLLM give the text of the reasoning, and may not count its tokens.
pub(super) fn shows_reasoning(answer: &Json) -> bool {
    let pointers = ["/choices/0/message/reasoning", "/choices/0/message/reasoning_content"];
    pointers.iter().any(|pointer| text_at(answer, pointer).is_some())
}
