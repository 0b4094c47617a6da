//! What each provider is sent.

use extract_core::engine::model::{Message, Model};
use extract_core::engine::source::Input;
use extract_core::prelude::*;
use extract_tests::loopback::{Received, Server};
use serde_json::{Value, json};

use crate::calling::{GOOD, KEY, PROVIDERS, Verdict, answer, client, request, send};
use crate::pdf_writer::{SCAN, pdf};

fn sent(provider: &str, first: Message, later: &[Message]) -> Received {
    let server = Server::script([answer(provider, GOOD)]);
    let model = client(provider, &server).build().unwrap();
    let request = later.iter().cloned().fold(request(&model, first), |request, turn| request.with_message(turn));
    let verdict = Verdict::parse(send(&model, &request).unwrap().text()).unwrap();
    assert_eq!((verdict.reasoning.as_str(), verdict.label.as_str()), ("printed", "paid"));
    server.received().remove(0)
}

#[test]
fn each_call_is_locked_to_the_schema_in_its_providers_dialect() {
    let text = "\"Paid\" \\ in full\n€5";
    let schema = |dialect| Verdict::schema(dialect).unwrap().to_value();
    let user = json!({"role": "user", "content": text});
    let responses = json!({
        "model": "small", "instructions": "Read it.", "input": [user], "store": false,
        "text": {"format": {"type": "json_schema", "name": "verdict", "strict": true, "schema": schema(Dialect::OpenAi)}},
    });
    let anthropic = json!({
        "model": "small", "max_tokens": 16384, "system": "Read it.", "messages": [user],
        "output_config": {"format": {"type": "json_schema", "schema": schema(Dialect::Anthropic)}},
    });
    let gemini = json!({
        "systemInstruction": {"parts": [{"text": "Read it."}]}, "contents": [{"role": "user", "parts": [{"text": text}]}],
        "generationConfig": {"responseMimeType": "application/json", "responseJsonSchema": schema(Dialect::Gemini)},
    });
    let format = json!({"name": "verdict", "strict": true, "schema": schema(Dialect::LlamaCpp)});
    let chat = json!({
        "model": "small", "messages": [{"role": "system", "content": "Read it."}, user], "temperature": 0,
        "response_format": {"type": "json_schema", "json_schema": format},
    });
    let mut ollama = chat.clone();
    ollama["max_tokens"] = json!(4096);
    let bearer = format!("Bearer {KEY}");
    let cases = [
        ("openai", "/v1/responses", "authorization", bearer.as_str(), &responses),
        ("azure", "/openai/v1/responses", "api-key", KEY, &responses),
        ("anthropic", "/v1/messages", "x-api-key", KEY, &anthropic),
        ("gemini", "/v1beta/models/small:generateContent", "x-goog-api-key", KEY, &gemini),
        ("ollama", "/v1/chat/completions", "authorization", &bearer, &ollama),
        ("chat", "/v1/chat/completions", "authorization", &bearer, &chat),
    ];
    for (provider, path, header, key, body) in cases {
        let sent = sent(provider, Message::user(text), &[]);
        assert_eq!((sent.path.as_str(), sent.header(header), &sent.json()), (path, Some(key), body), "{provider}");
        assert_eq!(sent.header("content-type"), Some("application/json"));
        assert_eq!(sent.header("anthropic-version").is_some(), provider == "anthropic");
        assert!(sent.body.find("\"reasoning\"").unwrap() < sent.body.find("\"label\"").unwrap(), "{provider}");
    }
}

#[test]
fn images_and_scans_go_in_each_providers_own_part() {
    let image = Input::from_bytes(*b"\x89PNG\r\n").unwrap().message(true).unwrap();
    let cases = [
        (
            "openai",
            "/input/0/content/0",
            json!({"type": "input_image", "image_url": "data:image/png;base64,iVBORw0K", "detail": "auto"}),
        ),
        (
            "chat",
            "/messages/1/content/0",
            json!({"type": "image_url", "image_url": {"url": "data:image/png;base64,iVBORw0K"}}),
        ),
        (
            "anthropic",
            "/messages/0/content/0",
            json!({"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "iVBORw0K"}}),
        ),
        ("gemini", "/contents/0/parts/0", json!({"inlineData": {"mimeType": "image/png", "data": "iVBORw0K"}})),
    ];
    for (provider, pointer, part) in cases {
        assert_eq!(sent(provider, image.clone(), &[]).json().pointer(pointer), Some(&part), "{provider}");
    }
    let scan = Input::from_bytes(pdf(&[SCAN])).unwrap().message(true).unwrap();
    let cases = [
        ("openai", "/input/0/content/0/file_data", "data:application/pdf;base64,JVBERi0"),
        ("chat", "/messages/1/content/0/file/file_data", "data:application/pdf;base64,JVBERi0"),
        ("anthropic", "/messages/0/content/0/type", "document"),
        ("gemini", "/contents/0/parts/0/inlineData/mimeType", "application/pdf"),
    ];
    for (provider, pointer, start) in cases {
        let body = sent(provider, scan.clone(), &[]).json();
        assert!(body.pointer(pointer).and_then(Value::as_str).unwrap().starts_with(start), "{provider}");
    }
}

#[test]
fn only_hosted_providers_take_files_unless_told() {
    let server = Server::script([]);
    let takes = PROVIDERS.map(|provider| client(provider, &server).build().unwrap().takes_files());
    assert_eq!(takes, [true, true, true, true, false, false]);
    assert!(client("chat", &server).takes_files(true).build().unwrap().takes_files());
}

#[test]
fn later_turns_keep_their_roles_but_are_one_message_for_ollama() {
    let later = [Message::assistant("{}"), Message::user("Again")];
    let body = |provider| sent(provider, Message::user("Paid"), &later).json();
    assert_eq!(body("openai")["input"][1], json!({"role": "assistant", "content": "{}"}));
    assert_eq!(body("gemini")["contents"][1], json!({"role": "model", "parts": [{"text": "{}"}]}));
    assert_eq!(body("ollama")["messages"][1]["content"], "Paid\n\nYour earlier reply:\n{}\n\nAgain");
    assert_eq!(body("ollama")["messages"][2], Value::Null);
}
