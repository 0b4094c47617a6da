//! The Responses API of OpenAI and Azure OpenAI.

use super::{
    FILE_NAME, Options, Unusable, count_at, ended_early, filtered, items, joined, object, of_type, out_of_tokens,
    refused, text_at, turns, typed_turn, unless_empty,
};
use crate::engine::model::{Attachment, Request, Usage};
use crate::json::Json;

pub(super) fn request(request: &Request, schema: Json, options: &Options) -> Json {
    let format = object([
        ("type", "json_schema".into()),
        ("name", request.name().into()),
        ("strict", Json::Bool(true)),
        ("schema", schema),
    ]);
    object([
        ("model", options.model.as_str().into()),
        ("instructions", unless_empty(request.instructions(), |text| text).unwrap_or(Json::Null)),
        ("input", Json::Array(turns(request).map(|turn| typed_turn(turn, file_part, "input_text")).collect())),
        ("text", object([("format", format)])),
        // Otherwise the provider keeps the document for at least 30 days.
        ("store", Json::Bool(false)),
        ("max_output_tokens", options.limit()),
        ("temperature", options.temperature()),
        ("reasoning", options.reasoning_effort.map_or(Json::Null, |_| object([("effort", options.effort())]))),
    ])
}

fn file_part(file: &Attachment) -> Json {
    let data = Json::String(file.data_url());
    if file.is_pdf() {
        object([("type", "input_file".into()), ("filename", FILE_NAME.into()), ("file_data", data)])
    } else {
        object([("type", "input_image".into()), ("image_url", data), ("detail", "auto".into())])
    }
}

pub(super) fn text(answer: &Json, options: &Options) -> Result<String, Unusable> {
    if items(answer, "/content_filters").iter().any(|filter| filter.get("blocked") == Some(&Json::Bool(true))) {
        return filtered();
    }
    let messages = || of_type(items(answer, "/output"), "message");
    let mut refusals = messages().flat_map(|message| of_type(items(message, "/content"), "refusal"));
    if refusals.any(|part| text_at(part, "/refusal").is_some()) {
        return refused();
    }
    match (text_at(answer, "/status"), text_at(answer, "/incomplete_details/reason")) {
        (_, Some("content_filter")) => return filtered(),
        (_, Some("max_output_tokens")) => return out_of_tokens(),
        (Some("incomplete" | "cancelled"), _) => return ended_early(),
        (Some("completed") | None, _) if answer.get("output").and_then(Json::as_array).is_some() => {}
        _ => return Err(Unusable::NoAnswer),
    }
    // Ollama and llama.cpp say `completed` of a reply that they cut at the limit.
    let limit = options.max_output_tokens.map_or(count_at(answer, "/max_output_tokens"), u64::from);
    if limit > 0 && count_at(answer, "/usage/output_tokens") == limit {
        return out_of_tokens();
    }
    // The first is taken, as a message sometimes comes twice. Commentary is no part of the answer.
    let mut answers = messages().filter(|message| matches!(text_at(message, "/phase"), None | Some("final_answer")));
    let text = |message| joined(of_type(items(message, "/content"), "output_text"));
    match answers.find(|message| !text(message).trim().is_empty()) {
        Some(message) if matches!(text_at(message, "/status"), Some("incomplete" | "in_progress")) => ended_early(),
        message => Ok(message.map(text).unwrap_or_default()),
    }
}

pub(super) fn usage(answer: &Json) -> Usage {
    Usage::new(count_at(answer, "/usage/input_tokens"), count_at(answer, "/usage/output_tokens"))
        .with_cached_tokens(count_at(answer, "/usage/input_tokens_details/cached_tokens"))
        .with_reasoning_tokens(count_at(answer, "/usage/output_tokens_details/reasoning_tokens"))
}
