//! Ollama answers a prompt that it has cut as if it were whole.

use extract_core::engine::model::ErrorKind::{self, CutOff, TooLarge};
use extract_core::engine::model::{Client, ReasoningEffort, Usage};
use extract_core::engine::source::Input;
use extract_tests::loopback::{Reply, Server};
use serde_json::json;

use crate::calling::{GOOD, ask, client, request, send};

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

#[test]
fn a_cut_is_seen_whatever_the_model_keeps_from_the_start() {
    // The model's parameters, or none if a proxy hides them; the tokens read; and whether a cut leaves that many.
    let cases = [
        (Some(""), 2050, true),
        (Some(""), 2051, true),
        (Some(""), 2060, false),
        (Some("stop \"<eot>\"\nnum_keep                       24"), 2060, true),
        (Some("num_keep 1000"), 2549, true),
        (Some("num_keep 1000"), 2050, false),
        (Some("num_keep 0"), 2048, true),
        (None, 2060, true),
        (None, 2549, false),
    ];
    for (parameters, read, is_cut) in cases {
        let server = Server::start(move |request| match (request.path.as_str(), parameters) {
            ("/api/ps", _) => Reply::json(200, json!({"models": [{"name": "small", "context_length": 4096}]})),
            ("/api/show", Some(parameters)) => Reply::json(200, json!({"details": {}, "parameters": parameters})),
            ("/api/show", None) => Reply::json(404, json!({"error": "not found"})),
            _ => {
                let choice = json!({"finish_reason": "stop", "message": {"content": GOOD}});
                Reply::json(200, json!({"choices": [choice], "usage": {"prompt_tokens": read}}))
            }
        });
        let result = ask(client("ollama", &server), &"word ".repeat(1500));
        assert_eq!(result.err().map(|error| error.kind()), is_cut.then_some(TooLarge), "{parameters:?}, {read}");
    }
}

#[test]
fn an_answer_does_not_count_if_the_image_may_have_been_dropped() {
    let image = Input::from_bytes(*b"\x89PNG\r\n").unwrap().message(true).unwrap();
    let cases = [
        (Some(4096), 3328, false),
        (Some(4096), 3329, true),
        (Some(8192), 3329, false),
        (None, 3329, true),
        (Some(512), 90, true),
    ];
    for (context, read, is_refused) in cases {
        for provider in ["ollama", "chat"] {
            let server = ollama(context, read, 20, "stop");
            let model = client(provider, &server).build().unwrap();
            let error = send(&model, &request(&model, image.clone())).err();
            assert_eq!(error.is_some(), is_refused, "{provider}: {context:?}, {read}");
            assert!(error.is_none_or(|error| error.kind() == TooLarge && error.to_string().contains("the image")));
        }
    }
}

#[test]
fn a_model_that_reasons_past_the_limit_is_asked_again_without() {
    let thinker = |told_not_to: Reply| {
        Server::start(move |request| {
            let choice = json!({"finish_reason": "length", "message": {"content": "", "reasoning": "Let me see"}});
            let usage = json!({"prompt_tokens": 100, "completion_tokens": 64});
            match request.json()["reasoning_effort"].as_str() {
                Some("none") => told_not_to.clone(),
                _ => Reply::json(200, json!({"choices": [choice], "usage": usage})),
            }
        })
    };
    let server = thinker(Reply::chat(GOOD));
    let response = ask(client("ollama", &server), "Paid").unwrap();
    assert_eq!((response.text(), response.usage(), server.count()), (GOOD, Usage::new(200, 84), 2));

    let chosen = ask(client("ollama", &server).reasoning_effort(ReasoningEffort::High), "Paid").unwrap_err();
    assert_eq!((chosen.kind(), server.count()), (CutOff, 3));

    let older = thinker(Reply::json(400, json!({"error": {"message": "invalid think value: \"none\""}})));
    assert_eq!(ask(client("ollama", &older), "Paid").unwrap_err().kind(), CutOff);
}

#[test]
fn a_model_on_the_cloud_comes_with_a_warning() {
    let server = Server::script([]);
    for (model, is_cloud) in
        [("gpt-oss:120b-cloud", true), ("glm-5:cloud", true), ("cloud", false), ("qwen3:4b", false)]
    {
        let client = Client::builder(format!("ollama:{model}")).environment([]).base_url(server.url()).build().unwrap();
        assert_eq!(client.warning().is_some(), is_cloud, "{model}");
    }
}
