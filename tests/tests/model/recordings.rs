//! Every recorded response gives its outcome.

use std::fs;
use std::path::PathBuf;

use extract_core::engine::model::{ErrorKind, Usage};
use extract_tests::data;
use extract_tests::loopback::{Reply, Server};
use serde_json::Value;

use crate::calling::{ask, client, outcome};

fn files(folder: &str) -> Vec<PathBuf> {
    fs::read_dir(data("provider-responses").join(folder)).unwrap().map(|entry| entry.unwrap().path()).collect()
}

/// Whether `text` is, whole, one of the strings in `json`.
fn holds(json: &Value, text: &str) -> bool {
    match json {
        Value::Array(items) => items.iter().any(|item| holds(item, text)),
        Value::Object(members) => members.values().any(|member| holds(member, text)),
        other => other == text,
    }
}

#[test]
fn hosted_recordings_give_their_stated_outcomes() {
    let apis = [
        ("openai-responses", "openai", 6),
        ("openai-responses", "azure", 6),
        ("openai-chat", "chat", 5),
        ("anthropic-messages", "anthropic", 8),
        ("gemini", "gemini", 7),
    ];
    for (folder, provider, count) in apis {
        assert_eq!(files(folder).len(), count, "{folder}");
        for path in files(folder) {
            let recording: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
            let (status, response) = (recording["status"].to_string().parse().unwrap(), &recording["response"]);
            let (result, requests) = outcome(provider, Reply::json(status, response));
            let found = match &result {
                Ok(reply) => {
                    assert!(holds(response, reply.text()), "{path:?}");
                    assert!(serde_json::from_str::<Value>(reply.text()).unwrap().is_object(), "{path:?}");
                    assert!(reply.usage().input_tokens() > 0 && reply.usage().output_tokens() > 0, "{path:?}");
                    assert!(!reply.body().unwrap().contains("payer"), "{path:?}");
                    "ok"
                }
                Err(error) => match error.kind() {
                    ErrorKind::Refused => "refusal",
                    ErrorKind::CutOff => "incomplete",
                    ErrorKind::SchemaRefused => "error",
                    other => other.name(),
                },
            };
            assert_eq!((found, requests), (recording["outcome"].as_str().unwrap(), 1), "{path:?}");
        }
    }
}

#[test]
fn local_recordings_give_their_outcomes() {
    use ErrorKind::{BadRequest, Config, CutOff, Empty, SchemaRefused, TooLarge};
    // Each has the limit on output tokens that it was recorded under, where that decides the outcome.
    let cases = [
        ("ollama/chat.complete.http200", None, Ok(Usage::new(37, 43))),
        ("ollama/chat.truncated.http200", None, Err(CutOff)),
        ("ollama/chat.unanchored-pattern.http500", None, Err(SchemaRefused)),
        ("ollama/chat.unknown-model.http404", None, Err(Config)),
        ("ollama/responses.complete.http200", None, Ok(Usage::new(37, 43))),
        ("ollama/responses.error-no-input.http200", None, Err(Empty)),
        ("ollama/responses.prose-prompt.http200", None, Err(CutOff)),
        ("ollama/responses.truncated.http200", None, Err(CutOff)),
        ("llama-server/chat.complete.http200", None, Ok(Usage::new(58, 43))),
        ("llama-server/chat.error-context.http400", None, Err(TooLarge)),
        ("llama-server/chat.truncated.http200", None, Err(CutOff)),
        ("llama-server/chat.unanchored-pattern.http400", None, Err(SchemaRefused)),
        ("llama-server/chat.unknown-model.http200", None, Err(CutOff)),
        ("llama-server/responses.complete.http200", None, Ok(Usage::new(58, 41))),
        ("llama-server/responses.error-no-input.http400", None, Err(BadRequest)),
        ("llama-server/responses.prose-prompt.http200", Some(25), Err(CutOff)),
        ("llama-server/responses.truncated.http200", None, Err(CutOff)),
    ];
    assert_eq!(cases.len(), files("ollama").len() + files("llama-server").len());
    for (name, limit, expected) in cases {
        let body = fs::read_to_string(data(&format!("provider-responses/{name}.json"))).unwrap();
        let server = Server::script([Reply::json(name.rsplit_once("http").unwrap().1.parse().unwrap(), body)]);
        let provider = match name.split_once('.').unwrap().0 {
            "ollama/chat" => "ollama",
            "llama-server/chat" => "chat",
            _ => "openai",
        };
        let result = ask(client(provider, &server).max_output_tokens(limit.unwrap_or(1000)), "Invoice");
        let found = result.map(|response| response.usage()).map_err(|error| error.kind());
        assert_eq!((found, server.count()), (expected, 1), "{name}");
    }
}
