//! The llama.cpp dialect on a real server. Start one with `.ci/ollama`, and run this with `--ignored`.

use std::io::{Read, Write};
use std::net::TcpStream;

use extract_core::__private::schema::schema;
use extract_core::Dialect;
use serde_json::Value;

use crate::types::CASES;

/// A server that cannot read a schema fails, or drops the whole grammar and answers the prompt in prose.
#[test]
#[ignore = "needs the server of .ci/ollama"]
fn ollama_takes_each_schema_and_decodes_under_it() {
    let port = std::env::var("EXTRACT_OLLAMA_PORT").map_or(11434, |port| port.parse().unwrap());
    for case in CASES {
        let schema = schema(case.root, Dialect::LlamaCpp).unwrap();
        let settings = r#""model":"smollm2-360m","stream":false,"options":{"num_predict":12,"temperature":0}"#;
        let body = format!(r#"{{{settings},"prompt":"Say hello.","format":{schema}}}"#);
        let (mut stream, mut response) = (TcpStream::connect(("127.0.0.1", port)).unwrap(), String::new());
        write!(
            stream,
            "POST /api/generate HTTP/1.0\r\nhost: localhost\r\ncontent-length: {}\r\n\r\n{body}",
            body.len()
        )
        .unwrap();
        stream.read_to_string(&mut response).unwrap();
        let reply: Value = serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap();
        let text: String = reply["response"].as_str().unwrap_or_default().split_whitespace().collect();
        let start = format!("{{{}:", schema.to_value()["required"][0]);
        assert!(text.starts_with(&start), "{}: {response}", case.root.name);
    }
}
