//! The recipes of docs/recipes.md, run against servers on loopback.

#![cfg(feature = "recipes")]

mod call;
mod handler;

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::sync::mpsc;

use async_openai::Client;
use async_openai::config::OpenAIConfig;
use axum::routing::post;
use axum::{Json, Router};
use extract_core::prelude::*;
use extract_examples::invoice::Invoice;
use serde_json::{Value, json};

const RIGHT: &str = concat!(
    r#"{"invoice_date":"2026-04-13","due_date":"2026-05-13","currency":"EUR","incoterm":null,"#,
    r#""lines":[{"quantity":2,"unit_price":9.95,"amount":19.90}],"#,
    r#""subtotal":19.90,"vat_rate":null,"vat_amount":null,"total_amount":19.90}"#
);

fn wrong() -> String {
    RIGHT.replace(r#""total_amount":19.90"#, r#""total_amount":91.90"#)
}

async fn serve(routes: Router) -> SocketAddr {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    tokio::spawn(axum::serve(listener, routes).into_future());
    address
}

/// What the recipe makes of a reply with this status and answer, and the request that it sent.
async fn call(status: &str, answer: Value) -> (Result<String, String>, String) {
    let message = |phase: &str, part: Value| json!({"type": "message", "id": "m", "role": "assistant", "status": "completed", "phase": phase, "content": [part]});
    let output = [message("commentary", text("Reading.")), message("final_answer", answer)];
    let reply =
        json!({"id": "r", "object": "response", "created_at": 1, "model": "m", "status": status, "output": output});
    let (sender, requests) = mpsc::channel();
    let respond = move |body: String| async move {
        sender.send(body).unwrap();
        Json(reply)
    };
    let address = serve(Router::new().route("/v1/responses", post(respond))).await;
    let client =
        Client::with_config(OpenAIConfig::new().with_api_base(format!("http://{address}/v1")).with_api_key("k"));
    let result = call::read_invoice(&client, "m", "An invoice.").await;
    (
        result.map(|invoice| serde_json::to_string(&invoice).unwrap()).map_err(|it| it.to_string()),
        requests.try_recv().unwrap(),
    )
}

fn text(text: &str) -> Value {
    json!({"type": "output_text", "text": text, "annotations": []})
}

#[tokio::test]
async fn the_call_sends_the_schema_in_order_and_accepts_a_right_reply_alone() {
    let (result, request) = call("completed", text(RIGHT)).await;
    assert_eq!(result.as_deref(), Ok(RIGHT));
    assert!(request.contains(Invoice::schema(Dialect::OpenAi).unwrap().as_str()), "{request}");

    assert!(call("completed", text(&wrong())).await.0.unwrap_err().contains("/total_amount"));
    assert_eq!(call("incomplete", text(RIGHT)).await.0.unwrap_err(), "the model did not finish");
    let refusal = json!({"type": "refusal", "refusal": "No."});
    assert_eq!(call("completed", refusal).await.0.unwrap_err(), "the model gave no answer");
}

#[tokio::test(flavor = "multi_thread")]
async fn the_handler_answers_with_the_wire_form_or_the_findings() {
    let address = serve(handler::routes()).await;
    let post = |body: &str| {
        let (mut stream, mut response) = (TcpStream::connect(address).unwrap(), String::new());
        let head = "POST /invoices HTTP/1.1\r\nhost: localhost\r\nconnection: close";
        write!(stream, "{head}\r\ncontent-length: {}\r\n\r\n{body}", body.len()).unwrap();
        stream.read_to_string(&mut response).unwrap();
        response
    };
    let (right, wrong) = (post(RIGHT), post(&wrong()));
    assert!(right.starts_with("HTTP/1.1 201") && right.ends_with(RIGHT), "{right}");
    assert!(wrong.starts_with("HTTP/1.1 422") && wrong.contains(r#""code":"total_adds_up""#), "{wrong}");
}

#[test]
fn the_page_shows_these_recipes() {
    let page = include_str!("../../../docs/recipes.md").replace('\r', "");
    for recipe in [include_str!("call.rs"), include_str!("handler.rs")] {
        let code: String = recipe.lines().skip(2).map(|line| format!("{line}\n")).collect();
        assert!(page.contains(&format!("```rust\n{code}```")), "docs/recipes.md lacks:\n{code}");
    }
}
