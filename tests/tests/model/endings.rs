//! How an answer ended is settled before its text is parsed, and a finished answer is never asked for twice.

use extract_core::engine::model::ErrorKind::{self, *};
use extract_tests::loopback::Reply;
use serde_json::{Value, json};

use crate::calling::{GOOD, PROVIDERS, answer, outcome};

fn chat(finish: &str, message: Value) -> Value {
    json!({"choices": [{"finish_reason": finish, "message": message}]})
}

fn message(text: &str, phase: Option<&str>) -> Value {
    json!({"type": "message", "phase": phase, "content": [{"type": "output_text", "text": text}]})
}

fn incomplete(reason: Option<&str>) -> Value {
    json!({"status": "incomplete", "incomplete_details": {"reason": reason}, "output": [message(GOOD, None)]})
}

fn claude(stop: &str) -> Value {
    json!({"stop_reason": stop, "content": [{"type": "text", "text": GOOD}]})
}

fn gemini(finish: &str) -> Value {
    json!({"candidates": [{"finishReason": finish, "content": {"parts": [{"text": GOOD}]}}]})
}

fn assert_fails_at_once(provider: &str, status: u16, body: &Value, kind: ErrorKind) {
    let (result, requests) = outcome(provider, Reply::json(status, body));
    let error = result.unwrap_err();
    assert_eq!((error.kind(), requests, error.status()), (kind, 1, Some(status)), "{provider}: {body}");
    assert_eq!(&serde_json::from_str::<Value>(error.body().unwrap()).unwrap(), body);
}

#[test]
fn a_bad_ending_fails_even_if_its_json_parses() {
    let blocked =
        json!({"status": "completed", "output": [message(GOOD, None)], "content_filters": [{"blocked": true}]});
    let cases = [
        ("chat", chat("length", json!({"content": GOOD})), CutOff),
        ("chat", chat("content_filter", json!({"content": GOOD})), Filtered),
        ("chat", chat("MAX_TOKENS", json!({"content": GOOD})), CutOff),
        ("chat", chat("refusal", json!({"content": GOOD})), Refused),
        ("chat", chat("guardrail_intervened", json!({"content": GOOD})), Filtered),
        ("chat", json!({"error": {"code": 402, "message": "Add credits"}}), OutOfQuota),
        ("chat", json!({"choices": [{"finish_reason": "error", "error": {"code": 400}}]}), BadRequest),
        ("gemini", gemini("PUP_LIMITED_DISABLED"), NotAuthorised),
        ("gemini", gemini("ESCALATION"), Filtered),
        ("chat", chat("tool_calls", json!({"content": GOOD})), CutOff),
        ("chat", chat("stop", json!({"content": GOOD, "refusal": "No."})), Refused),
        ("openai", incomplete(Some("max_output_tokens")), CutOff),
        ("openai", incomplete(Some("content_filter")), Filtered),
        ("openai", incomplete(None), CutOff),
        ("azure", blocked, Filtered),
        ("anthropic", claude("refusal"), Refused),
        ("anthropic", claude("max_tokens"), CutOff),
        ("anthropic", claude("model_context_window_exceeded"), CutOff),
        ("anthropic", claude("schema_enforcement_failed"), WrongShape),
        ("anthropic", claude("pause_turn"), CutOff),
        ("gemini", gemini("SPII"), Filtered),
        ("gemini", gemini("RECITATION"), Filtered),
        ("gemini", gemini("OTHER"), CutOff),
    ];
    for (provider, body, kind) in cases {
        assert_fails_at_once(provider, 200, &body, kind);
    }
}

#[test]
fn blank_or_unfinished_text_is_named_whatever_the_server_says() {
    let endless = format!("{{\"lines\":[{}", " ".repeat(100_000));
    for provider in PROVIDERS {
        for (text, kind) in [("", Empty), (" \n", Empty), (&endless, CutOff), (r#"{"label": "pa"#, CutOff)] {
            let (result, requests) = outcome(provider, answer(provider, text));
            assert_eq!((result.unwrap_err().kind(), requests), (kind, 1), "{provider}");
        }
    }
}

#[test]
fn an_error_that_no_retry_cures_is_named_and_sent_once() {
    let error =
        |code: Value, kind: Value, message: &str| json!({"error": {"code": code, "type": kind, "message": message}});
    let said = |message: &str| error(Value::Null, json!("invalid_request_error"), message);
    let daily = json!({"error": {"details": [{"violations": [{"quotaId": "GenerateRequestsPerDayPerProject"}]}]}});
    let cases = [
        ("openai", 401, said("Incorrect key"), NotAuthorised),
        ("azure", 403, said("No permission for this schema"), NotAuthorised),
        ("gemini", 400, said("API key not valid. Please pass a valid API key."), NotAuthorised),
        ("openai", 429, error(Value::Null, json!("insufficient_quota"), "Check your plan"), OutOfQuota),
        ("openai", 429, error(json!("project_spend_limit_exceeded"), Value::Null, ""), OutOfQuota),
        ("anthropic", 400, said("Your credit balance is too low"), OutOfQuota),
        ("anthropic", 402, error(Value::Null, json!("billing_error"), ""), OutOfQuota),
        ("gemini", 429, daily, OutOfQuota),
        ("azure", 400, error(json!("content_filter"), Value::Null, "It was filtered"), Filtered),
        ("openai", 400, said("Invalid schema for response_format 'verdict'"), SchemaRefused),
        ("gemini", 400, said("Invalid value at 'generation_config.response_json_schema'"), SchemaRefused),
        ("openai", 400, error(json!("context_length_exceeded"), Value::Null, "With the schema"), TooLarge),
        ("anthropic", 400, said("prompt is too long: 250000 tokens > 200000 maximum"), TooLarge),
        ("chat", 400, json!({"message": "This model's maximum context length is 8192 tokens"}), TooLarge),
        ("gemini", 400, said("The input token count (9) exceeds the maximum number of tokens allowed (8)."), TooLarge),
        ("openai", 429, error(json!("organization_usage_limit_exceeded"), Value::Null, ""), OutOfQuota),
        ("openai", 429, error(json!("rate_limit_exceeded"), Value::Null, "Request too large for gpt-5"), TooLarge),
        ("chat", 400, said("The decoder prompt (length 9) is longer than the maximum model length of 8."), TooLarge),
        ("anthropic", 400, said("image exceeds 5 MB maximum: 6000000 bytes > 5242880 bytes"), TooLarge),
        ("anthropic", 400, said("At least one of the image dimensions exceed max allowed size: 8000 pixels"), TooLarge),
        ("anthropic", 400, said("A maximum of 100 PDF pages may be provided."), TooLarge),
        ("chat", 500, said("image input is not supported - hint: you may need to provide the mmproj"), BadRequest),
        ("gemini", 400, said("Request contains an invalid argument."), BadRequest),
        ("openai", 404, said("No such model"), Config),
        ("openai", 400, said("Unsupported parameter"), BadRequest),
    ];
    for (provider, status, body, kind) in cases {
        assert_fails_at_once(provider, status, &body, kind);
    }
}

#[test]
fn a_failed_response_is_retried_only_if_its_code_may_pass() {
    let failed =
        |code: &str| json!({"status": "failed", "output": [], "error": {"code": code, "message": "It failed"}});
    let permanent = [
        (Filtered, "invalid_prompt bio_policy misalignment_policy_violation image_content_policy_violation"),
        (TooLarge, "image_too_large image_file_too_large"),
        (BadRequest, "invalid_image invalid_image_format invalid_base64_image invalid_image_url image_too_small"),
        (BadRequest, "image_parse_error invalid_image_mode unsupported_image_media_type empty_image_file"),
        (BadRequest, "failed_to_download_image image_file_not_found"),
        (Config, "data_residency_mismatch"),
    ];
    for (kind, codes) in permanent {
        codes.split(' ').for_each(|code| assert_fails_at_once("openai", 200, &failed(code), kind));
    }
    for (code, kind) in [("server_error", Transport), ("rate_limit_exceeded", RateLimited)] {
        let (result, requests) = outcome("openai", Reply::json(200, failed(code)));
        assert_eq!((result.unwrap_err().kind(), requests), (kind, 3), "{code}");
    }
}

#[test]
fn a_gateway_may_end_a_whole_reply_with_another_providers_word() {
    for word in ["end_turn", "stop_sequence", "STOP", "COMPLETE", "completed"] {
        let ending = |text| outcome("chat", Reply::json(200, chat(word, json!({"content": text})))).0;
        assert_eq!(ending(GOOD).unwrap().text(), GOOD, "{word}");
        assert_eq!(ending(&GOOD[..20]).unwrap_err().kind(), CutOff, "{word}");
    }
}

#[test]
fn the_envelope_is_read_leniently() {
    let (head, tail) = GOOD.split_at(9);
    let commentary =
        [json!({"type": "reasoning"}), message("Reading", Some("commentary")), message(GOOD, Some("final_answer"))];
    let thought = [json!({"text": "Hm", "thought": true}), json!({"text": head}), json!({"text": tail})];
    let cases = [
        ("chat", chat("stop", json!({"content": GOOD, "refusal": "", "new": [1]}))),
        ("chat", chat("stop", json!({"content": [{"type": "text", "text": head}, {"type": "text", "text": tail}]}))),
        ("openai", json!({"status": "completed", "error": null, "output": commentary})),
        ("openai", json!({"status": "completed", "output": [message(GOOD, None), message(GOOD, None)]})),
        ("azure", json!({"output": [message(GOOD, None)], "content_filters": [{"blocked": false}], "usage": null})),
        (
            "anthropic",
            json!({"stop_reason": "end_turn", "content": [{"type": "thinking"}, {"type": "text", "text": GOOD}]}),
        ),
        ("gemini", json!({"candidates": [{"finishReason": "STOP", "content": {"parts": thought}}]})),
    ];
    for (provider, body) in cases {
        assert_eq!(outcome(provider, Reply::json(200, &body)).0.unwrap().text(), GOOD, "{body}");
    }
}

#[test]
fn cached_and_reasoning_tokens_count_even_in_a_failure() {
    let with = |mut body: Value, key: &str, usage: Value| {
        body[key] = usage;
        body
    };
    let responses = json!({
        "input_tokens": 7, "input_tokens_details": {"cached_tokens": 4, "cache_write_tokens": 2},
        "output_tokens": 24, "output_tokens_details": {"reasoning_tokens": 16},
    });
    let completions = json!({
        "prompt_tokens": 7, "prompt_tokens_details": {"cached_tokens": 4},
        "completion_tokens": 24, "completion_tokens_details": {"reasoning_tokens": 16},
    });
    let anthropic = json!({
        "input_tokens": 1, "cache_creation_input_tokens": 2, "cache_read_input_tokens": 4,
        "output_tokens": 24, "output_tokens_details": {"thinking_tokens": 16},
    });
    let google = json!({
        "promptTokenCount": 7, "cachedContentTokenCount": 4, "candidatesTokenCount": 8, "thoughtsTokenCount": 16,
    });
    let cases = [
        ("openai", with(incomplete(Some("max_output_tokens")), "usage", responses)),
        ("chat", with(chat("length", json!({})), "usage", completions)),
        ("anthropic", with(claude("max_tokens"), "usage", anthropic)),
        ("gemini", with(gemini("MAX_TOKENS"), "usageMetadata", google)),
    ];
    for (provider, body) in cases {
        let error = outcome(provider, Reply::json(200, body)).0.unwrap_err();
        assert!(error.to_string().contains("lower the reasoning effort"), "{error}");
        let twice = error.usage() + error.usage();
        let counts = [twice.input_tokens(), twice.cached_tokens(), twice.output_tokens(), twice.reasoning_tokens()];
        assert_eq!(counts, [14, 8, 48, 32], "{provider}");
    }
}
