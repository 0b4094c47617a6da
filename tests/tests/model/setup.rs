//! Keys and URLs, from code and from each provider's variables.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use extract_core::engine::model::{BoxFuture, Client, ErrorKind, Message, ModelError, Scripted, TokenSource};
use extract_tests::loopback::{Reply, Server};

use crate::calling::{GOOD, answer, ask, client, request, send};

#[test]
fn each_provider_reads_its_usual_variables() {
    let cases = [
        ("openai", "OPENAI_BASE_URL", "OPENAI_API_KEY", "authorization", "Bearer k"),
        ("chat", "OPENAI_BASE_URL", "OPENAI_API_KEY", "authorization", "Bearer k"),
        ("azure", "AZURE_OPENAI_ENDPOINT", "AZURE_OPENAI_API_KEY", "api-key", "k"),
        ("azure", "AZURE_OPENAI_ENDPOINT", "AZURE_OPENAI_AD_TOKEN", "authorization", "Bearer k"),
        ("anthropic", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY", "x-api-key", "k"),
        ("anthropic", "ANTHROPIC_BASE_URL", "ANTHROPIC_AUTH_TOKEN", "authorization", "Bearer k"),
        ("gemini", "GOOGLE_GEMINI_BASE_URL", "GEMINI_API_KEY", "x-goog-api-key", "k"),
        ("gemini", "GOOGLE_GEMINI_BASE_URL", "GOOGLE_API_KEY", "x-goog-api-key", "k"),
        ("ollama", "OLLAMA_HOST", "OLLAMA_API_KEY", "authorization", "Bearer k"),
    ];
    for (provider, url, key, header, value) in cases {
        let server = Server::script([answer(provider, GOOD)]);
        let builder = || Client::builder(format!("{provider}:m")).environment([(url, &*server.url()), (key, "k\r\n")]);
        // The call below names the server itself, so that a fault here cannot send it to a default URL.
        assert!(builder().build().unwrap().url().starts_with(&server.url()), "{url}");
        ask(builder().base_url(server.url()), "Paid").unwrap();
        assert_eq!(server.received()[0].header(header), Some(value), "{key}");
    }
}

#[test]
fn a_base_url_may_be_written_in_any_usual_way() {
    let cases = [
        ("openai:m", "http://127.0.0.1:9/v1/", "http://127.0.0.1:9/v1/responses"),
        ("azure:m", "http://127.0.0.1:9/", "http://127.0.0.1:9/openai/v1/responses"),
        ("azure:m", "http://127.0.0.1:9/openai", "http://127.0.0.1:9/openai/v1/responses"),
        ("azure:m", "http://127.0.0.1:9/openai/v1/?x=1", "http://127.0.0.1:9/openai/v1/responses?x=1"),
        ("anthropic:m", "http://127.0.0.1:9/proxy/v1", "http://127.0.0.1:9/proxy/v1/messages"),
        ("gemini:models/m", "http://127.0.0.1:9/v1beta", "http://127.0.0.1:9/v1beta/models/m:generateContent"),
        ("gemini:../m?x", "http://127.0.0.1:9", "http://127.0.0.1:9/v1beta/models/..%2Fm%3Fx:generateContent"),
        ("ollama:qwen3:4b", "localhost", "http://localhost:11434/v1/chat/completions"),
        ("ollama:m", "0.0.0.0:9", "http://127.0.0.1:9/v1/chat/completions"),
        ("ollama:m", ":80", "http://127.0.0.1/v1/chat/completions"),
        ("ollama:m", "http://[::1]:9/v1", "http://[::1]:9/v1/chat/completions"),
    ];
    for (name, base, url) in cases {
        assert_eq!(Client::builder(name).environment([]).api_key("k").base_url(base).build().unwrap().url(), url);
    }
}

#[test]
fn what_is_missing_is_named_before_anything_is_sent() {
    let cases: [(_, &[_], _); 8] = [
        ("gpt-5", &[], "PROVIDER:MODEL"),
        ("openai:", &[], "PROVIDER:MODEL"),
        ("mistral:large", &[], "openai, azure, anthropic, gemini, ollama, chat"),
        ("openai:m", &[("OPENAI_API_KEY", " ")], "set OPENAI_API_KEY"),
        ("openai:m", &[("OPENAI_API_KEY", "a\nb")], "line break"),
        ("azure:m", &[("AZURE_OPENAI_API_KEY", "k")], "set AZURE_OPENAI_ENDPOINT"),
        ("chat:m", &[("OPENAI_API_KEY", "k")], "give a base URL"),
        ("chat:m", &[("OPENAI_BASE_URL", "localhost:8080")], "http://"),
    ];
    for (name, variables, advice) in cases {
        let error = Client::builder(name).environment(variables.iter().copied()).build().unwrap_err();
        assert!(error.kind() == ErrorKind::Config && error.to_string().contains(advice), "{name}: {error}");
    }
}

#[test]
fn a_local_server_needs_no_key_and_gets_no_other_providers() {
    let server = Server::script([Reply::chat(GOOD)]);
    ask(Client::builder("ollama:m").environment([("OPENAI_API_KEY", "k")]).base_url(server.url()), "Paid").unwrap();
    assert_eq!(server.received()[0].header("authorization"), None);
}

#[test]
fn every_attempt_gets_a_fresh_token() {
    struct Counting(AtomicUsize);
    impl TokenSource for Counting {
        fn token(&self) -> BoxFuture<'_, Result<String, ModelError>> {
            Box::pin(async { Ok(format!("token-{}", self.0.fetch_add(1, SeqCst))) })
        }
    }
    let server = Server::script([Reply::json(500, "{}"), Reply::responses(GOOD)]);
    ask(client("azure", &server).token_source(Counting(AtomicUsize::new(0))), "Paid").unwrap();
    let received = server.received();
    let headers: Vec<_> = received.iter().map(|sent| (sent.header("authorization"), sent.header("api-key"))).collect();
    assert_eq!(headers, [(Some("Bearer token-0"), None), (Some("Bearer token-1"), None)]);
}

#[test]
fn a_script_answers_in_order_and_keeps_the_requests() {
    let model = Scripted::new().fail(ErrorKind::Refused).reply(GOOD);
    let request = request(&model, Message::user("Paid"));
    assert_eq!(send(&model, &request).unwrap_err().kind(), ErrorKind::Refused);
    assert_eq!(send(&model, &request).unwrap().text(), GOOD);
    assert!(send(&model, &request).unwrap_err().to_string().contains("script has ended"));
    assert_eq!(model.requests().iter().map(|request| request.messages()[0].text()).collect::<Vec<_>>(), ["Paid"; 3]);
}
