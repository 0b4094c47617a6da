//! A document type, and calls with it to a server on loopback.

use std::time::Duration;

use extract_core::engine::model::{Client, ClientBuilder, Message, Model, ModelError, Request, Response};
use extract_core::prelude::*;
use extract_tests::loopback::{Reply, Server};

pub const PROVIDERS: [&str; 6] = ["openai", "azure", "anthropic", "gemini", "ollama", "chat"];
pub const KEY: &str = "KEY-MARKER-0451";
pub const GOOD: &str = r#"{"reasoning":"printed","label":"paid"}"#;

/// Its fields are not in alphabetical order.
#[derive(Debug, Extract)]
#[extract(document = "verdict")]
pub struct Verdict {
    pub reasoning: String,
    pub label: String,
}

/// It reads none of the process's variables, and hardly waits between attempts.
pub fn client(provider: &str, server: &Server) -> ClientBuilder {
    let version = if matches!(provider, "openai" | "chat") { "/v1" } else { "" };
    let builder = Client::builder(format!("{provider}:small")).environment([]).base_url(server.url() + version);
    builder.api_key(KEY).backoff(Duration::from_millis(1))
}

pub fn request(model: &impl Model, message: Message) -> Request {
    Request::new(Verdict::NAME, Verdict::schema(model.dialect()).unwrap(), "Read it.", message)
}

pub fn send(model: &impl Model, request: &Request) -> Result<Response, ModelError> {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(model.call(request))
}

pub fn ask(client: ClientBuilder, document: &str) -> Result<Response, ModelError> {
    let model = client.build().unwrap();
    send(&model, &request(&model, Message::user(document)))
}

/// The outcome of a call that always gets `reply`, and how many requests it took.
pub fn outcome(provider: &str, reply: Reply) -> (Result<Response, ModelError>, usize) {
    let server = Server::script([reply]);
    (ask(client(provider, &server), "Paid in full"), server.count())
}

/// A good answer in the provider's format.
pub fn answer(provider: &str, text: &str) -> Reply {
    let body = match provider {
        "openai" | "azure" => return Reply::responses(text),
        "anthropic" => serde_json::json!({"stop_reason": "end_turn", "content": [{"type": "text", "text": text}]}),
        "gemini" => {
            serde_json::json!({"candidates": [{"finishReason": "STOP", "content": {"parts": [{"text": text}]}}]})
        }
        _ => return Reply::chat(text),
    };
    Reply::json(200, body)
}
