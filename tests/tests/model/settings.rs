//! The reasoning effort that each provider is sent, and settings that a model refuses.

use extract_core::engine::model::ReasoningEffort::{self, ExtraHigh, High, Low, Max, Medium, Minimal};
use extract_core::engine::model::{Client, ClientBuilder, ErrorKind, Message};
use extract_tests::loopback::{Reply, Server};
use serde_json::{Value, json};

use crate::calling::{GOOD, KEY, answer, ask, client, request, send};

fn refusal(message: &str) -> Reply {
    Reply::json(400, json!({"error": {"type": "invalid_request_error", "message": message}}))
}

#[test]
fn each_provider_gets_the_effort_in_its_own_words() {
    let thinking = "/generationConfig/thinkingConfig";
    let cases = [
        ("openai:m", ExtraHigh, "/reasoning", json!({"effort": "xhigh"})),
        ("azure:m", ReasoningEffort::None, "/reasoning", json!({"effort": "none"})),
        ("chat:m", Minimal, "/reasoning_effort", json!("minimal")),
        ("ollama:m", ReasoningEffort::None, "/reasoning_effort", json!("none")),
        ("ollama:m", Max, "/reasoning_effort", json!("high")),
        ("anthropic:m", Minimal, "/output_config/effort", json!("low")),
        ("anthropic:m", Max, "/thinking", json!({"type": "adaptive"})),
        ("anthropic:m", ReasoningEffort::None, "/thinking", json!({"type": "disabled"})),
        ("anthropic:m", ReasoningEffort::None, "/output_config/effort", Value::Null),
        ("gemini:gemini-3-flash", Low, thinking, json!({"thinkingLevel": "LOW"})),
        ("gemini:gemini-3-flash", Max, thinking, json!({"thinkingLevel": "HIGH"})),
        ("gemini:gemini-3-flash", ReasoningEffort::None, thinking, json!({"thinkingBudget": 0})),
        ("gemini:gemini-2.5-flash", Medium, thinking, json!({"thinkingBudget": 8192})),
    ];
    for (name, effort, pointer, expected) in cases {
        let server = Server::script([answer(name.split_once(':').unwrap().0, GOOD)]);
        let builder = Client::builder(name).environment([]).base_url(server.url()).api_key(KEY);
        ask(builder.reasoning_effort(effort), "Paid").unwrap();
        assert_eq!(server.received()[0].json().pointer(pointer).unwrap_or(&Value::Null), &expected, "{name} {effort}");
    }
}

#[test]
fn a_setting_that_the_model_refuses_is_fatal_and_named() {
    type Setting = (fn(ClientBuilder) -> ClientBuilder, &'static str);
    let temperature: Setting = (|builder| builder.temperature(0.0), "temperature");
    let effort: Setting = (|builder| builder.reasoning_effort(High), "reasoning effort");
    let limit: Setting = (|builder| builder.max_output_tokens(99_000), "output tokens");
    let cases = [
        ("anthropic", temperature, "`temperature` is deprecated for this model."),
        ("chat", temperature, "AnthropicException - `temperature` is deprecated for this model."),
        ("openai", temperature, "Unsupported parameter: 'temperature' is not supported with this model."),
        ("openai", effort, "Unsupported parameter: 'reasoning.effort' is not supported with this model."),
        ("anthropic", effort, "output_config.effort: Extra inputs are not permitted"),
        ("gemini", effort, "Thinking level is not supported for this model."),
        ("ollama", effort, "\"small\" does not support thinking"),
        ("anthropic", limit, "max_tokens: 99000 > 64000, which is the maximum allowed number of output tokens"),
    ];
    for (provider, (set, named), message) in cases {
        let server = Server::script([refusal(message)]);
        let error = ask(set(client(provider, &server)), "Paid").unwrap_err();
        assert!(error.kind().is_fatal() && error.to_string().contains(named), "{message}: {error}");
        assert_eq!(server.count(), 1, "{message}");
    }
}

#[test]
fn a_setting_is_not_blamed_if_it_was_not_sent_or_is_only_mentioned() {
    let server = Server::script([refusal("`temperature` is deprecated for this model.")]);
    assert_eq!(ask(client("anthropic", &server), "Paid").unwrap_err().kind(), ErrorKind::BadRequest);
    let server = Server::script([refusal("Invalid text. It begins: Keep at room temperature")]);
    assert_eq!(ask(client("anthropic", &server).temperature(0.0), "Paid").unwrap_err().kind(), ErrorKind::BadRequest);
}

#[test]
fn the_default_temperature_is_dropped_at_its_first_refusal() {
    let server = Server::start(|request| match request.json().get("temperature") {
        Some(_) => refusal("`temperature` is deprecated for this model."),
        None => Reply::chat(GOOD),
    });
    let model = client("chat", &server).build().unwrap();
    for _ in 0..3 {
        assert_eq!(send(&model, &request(&model, Message::user("Paid"))).unwrap().text(), GOOD);
    }
    assert_eq!(server.count(), 4);
}
