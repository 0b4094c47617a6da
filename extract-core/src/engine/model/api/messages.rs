//! Anthropic's Messages API.

use super::{
    Options, Unusable, count_at, ended, ended_early, items, joined, object, of_type, out_of_tokens, refused, text_at,
    turns, typed_turn, unless_empty,
};
use crate::engine::model::{Attachment, ErrorKind, ReasoningEffort, Request, Usage};
use crate::json::Json;

pub(super) fn request(request: &Request, schema: Json, options: &Options) -> Json {
    let (thinking, effort) = match options.reasoning_effort {
        None => (Json::Null, Json::Null),
        Some(ReasoningEffort::None) => (object([("type", "disabled".into())]), Json::Null),
        Some(_) => (object([("type", "adaptive".into())]), options.effort()),
    };
    let format = object([("type", "json_schema".into()), ("schema", schema)]);
    object([
        ("model", options.model.as_str().into()),
        ("max_tokens", options.limit()),
        ("system", unless_empty(request.instructions(), |text| text).unwrap_or(Json::Null)),
        ("messages", Json::Array(turns(request).map(|turn| typed_turn(turn, file_part, "text")).collect())),
        ("output_config", object([("format", format), ("effort", effort)])),
        ("thinking", thinking),
        ("temperature", options.temperature()),
    ])
}

fn file_part(file: &Attachment) -> Json {
    let source = object([
        ("type", "base64".into()),
        ("media_type", file.media_type().into()),
        ("data", Json::String(file.base64())),
    ]);
    object([("type", if file.is_pdf() { "document" } else { "image" }.into()), ("source", source)])
}

pub(super) fn text(answer: &Json) -> Result<String, Unusable> {
    match text_at(answer, "/stop_reason").ok_or(Unusable::NoAnswer)? {
        "end_turn" => Ok(joined(of_type(items(answer, "/content"), "text"))),
        "refusal" => refused(),
        "max_tokens" => out_of_tokens(),
        "model_context_window_exceeded" => ended(ErrorKind::CutOff, "the model's context is full"),
        "schema_enforcement_failed" => ended(ErrorKind::WrongShape, "the provider could not enforce it"),
        _ => ended_early(),
    }
}

/// Anthropic's count of input tokens leaves out those that were read from the cache or written to it.
pub(super) fn usage(answer: &Json) -> Usage {
    let cached = count_at(answer, "/usage/cache_read_input_tokens");
    let input = count_at(answer, "/usage/input_tokens")
        .saturating_add(count_at(answer, "/usage/cache_creation_input_tokens"))
        .saturating_add(cached);
    Usage::new(input, count_at(answer, "/usage/output_tokens"))
        .with_cached_tokens(cached)
        .with_reasoning_tokens(count_at(answer, "/usage/output_tokens_details/thinking_tokens"))
}
