//! Ollama answers a prompt that it has cut as if it were whole.

use extract_core::engine::model::ErrorKind::{self, CutOff, TooLarge};
use extract_tests::loopback::{Reply, Server};
use serde_json::json;

use crate::calling::{GOOD, ask, client};

/// An Ollama that reports this context, or hides it, and these counts of tokens.
fn ollama(context: Option<u64>, read: u64, written: u64, finish: &'static str) -> Server {
    Server::start(move |request| match (request.path.as_str(), context) {
        ("/api/ps", Some(context)) => {
            let other = json!({"name": "other:latest", "context_length": 300});
            Reply::json(200, json!({"models": [other, {"name": "small:latest", "context_length": context}]}))
        }
        ("/v1/chat/completions", _) => {
            let choice = json!({"finish_reason": finish, "message": {"content": GOOD}});
            let usage = json!({"prompt_tokens": read, "completion_tokens": written});
            Reply::json(200, json!({"system_fingerprint": "fp_ollama", "choices": [choice], "usage": usage}))
        }
        _ => Reply::html(404, "not found"),
    })
}

#[test]
fn an_answer_counts_only_if_the_model_saw_the_whole_prompt() {
    let cases: [(_, _, _, _, _, Option<ErrorKind>); 12] = [
        (Some(4096), 1500, 3000, 500, "stop", None),
        (Some(4096), 1500, 4096, 50, "stop", Some(TooLarge)),
        (Some(4096), 1500, 4095, 1, "length", Some(TooLarge)),
        (Some(4096), 1500, 2050, 50, "stop", Some(TooLarge)),
        (Some(4096), 1500, 4000, 200, "stop", Some(TooLarge)),
        (Some(4096), 100, 300, 4096, "length", Some(CutOff)),
        (Some(512), 400, 512, 50, "stop", Some(TooLarge)),
        (Some(32_768), 5000, 9000, 50, "stop", None),
        (None, 1500, 4096, 50, "stop", Some(TooLarge)),
        (None, 1500, 2051, 50, "stop", Some(TooLarge)),
        (None, 9000, 3000, 50, "stop", Some(TooLarge)),
        (None, 5000, 9000, 50, "stop", None),
    ];
    for (context, words, read, written, finish, expected) in cases {
        for provider in ["ollama", "chat"] {
            let result = ask(client(provider, &ollama(context, read, written, finish)), &"word ".repeat(words));
            assert_eq!(result.err().map(|error| error.kind()), expected, "{provider}: {context:?}, {read} read");
        }
    }
}

#[test]
fn a_prompt_that_cannot_fit_is_never_sent() {
    for document in ["word ".repeat(5000), "12.50,".repeat(2500), "不锈钢螺栓".repeat(3000)] {
        let server = ollama(Some(4096), 4096, 50, "stop");
        let error = ask(client("ollama", &server), &document).unwrap_err();
        assert!(error.kind() == TooLarge && error.to_string().contains("OLLAMA_CONTEXT_LENGTH"), "{error}");
        assert_eq!(server.received().iter().map(|request| request.path.as_str()).collect::<Vec<_>>(), ["/api/ps"]);
    }
}
