//! Faults of HTTP: what is retried, how often, and after how long.

use std::error::Error as _;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};

use extract_core::engine::model::{ErrorKind, Message};
use extract_tests::loopback::{Fault, Reply, Server};
use serde_json::json;

use crate::calling::{GOOD, PROVIDERS, answer, ask, client, outcome, request, send};

fn passing_faults() -> Vec<(Reply, ErrorKind, &'static str)> {
    vec![
        (Reply::json(429, "{}"), ErrorKind::RateLimited, "HTTP 429"),
        (Reply::json(500, r#"{"error": {"message": "oops"}}"#), ErrorKind::Transport, "HTTP 500"),
        (
            Reply::json(429, r#"{"error": "Quota exceeded: input token count per minute"}"#),
            ErrorKind::RateLimited,
            "429",
        ),
        (Reply::json(529, "{}"), ErrorKind::Transport, "HTTP 529"),
        (Reply::json(408, "{}"), ErrorKind::Transport, "HTTP 408"),
        (Reply::html(502, "<h1>Bad gateway</h1>"), ErrorKind::Transport, "HTTP 502, not JSON"),
        (Reply::html(200, "<h1>Sign in</h1>"), ErrorKind::Transport, "HTTP 200, not JSON"),
        (Reply::json(200, r#"{"choices": null}"#), ErrorKind::Transport, "no reply"),
        (Reply::json(200, r#"{"status": "failed", "output": [], "error": {}}"#), ErrorKind::Transport, "no reply"),
        (Reply::fault(Fault::Drop), ErrorKind::Transport, "connection was lost"),
        (Reply::fault(Fault::DropInBody), ErrorKind::Transport, "connection was lost"),
    ]
}

#[test]
fn a_passing_fault_is_retried() {
    for provider in PROVIDERS {
        for (fault, _, what) in passing_faults() {
            let server = Server::script([fault, answer(provider, GOOD)]);
            assert_eq!(ask(client(provider, &server), "Paid").unwrap().text(), GOOD, "{provider}: {what}");
            let received = server.received();
            assert_eq!((received.len(), &received[0].body), (2, &received[1].body));
        }
    }
}

#[test]
fn a_lasting_fault_is_named_after_three_attempts() {
    for (fault, kind, what) in passing_faults() {
        let (result, requests) = outcome("chat", fault);
        let error = result.unwrap_err();
        assert_eq!((error.kind(), requests), (kind, 3), "{what}");
        assert!(error.to_string().contains(what) && error.to_string().contains("3 attempts"), "{error}");
    }
}

#[test]
fn a_stall_or_a_trickle_ends_at_the_timeout_and_is_retried() {
    for fault in [Fault::Stall, Fault::Trickle] {
        let server = Server::script([Reply::fault(fault)]);
        let error = ask(client("openai", &server).timeout(Duration::from_millis(200)).retries(1), "Paid").unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Transport);
        assert!(error.to_string().contains("timed out after 200ms, 2 attempts"), "{error}");
    }
}

#[test]
fn an_endless_body_is_dropped_at_the_limit() {
    let (result, requests) = outcome("openai", Reply::fault(Fault::Flood));
    let error = result.unwrap_err();
    assert_eq!((error.kind(), requests), (ErrorKind::Transport, 1));
    assert!(error.to_string().contains("larger than 32 MiB"), "{error}");
}

#[test]
fn the_wait_that_a_server_asks_for_is_kept() {
    let limited = || Reply::json(429, "{}");
    let replies = [
        limited().header("retry-after", "0.3"),
        limited().header("retry-after-ms", "300").header("retry-after", "3600"),
        Reply::json(429, json!({"error": {"details": [{"retryDelay": "0.3s"}]}})),
    ];
    for reply in replies {
        let (server, start) = (Server::script([reply, Reply::chat(GOOD)]), Instant::now());
        ask(client("chat", &server), "Paid").unwrap();
        assert!(start.elapsed() >= Duration::from_millis(300));
    }
}

#[test]
fn headers_decide_whether_to_try_again() {
    let cases = [
        (429, "retry-after", "121", 1),
        (429, "retry-after", "Fri, 01 Jan 2100 00:00:00 GMT", 1),
        (429, "retry-after", "Sat, 01 Jan 2000 00:00:00 GMT", 3),
        (429, "retry-after", "-1", 3),
        (429, "retry-after", "NaN", 3),
        (500, "x-should-retry", "false", 1),
        (400, "x-should-retry", "true", 3),
    ];
    for (status, name, value, requests) in cases {
        assert_eq!(outcome("openai", Reply::json(status, "{}").header(name, value)).1, requests, "{name}: {value}");
    }
}

#[test]
fn a_long_wait_ends_the_call_at_once_and_is_handed_on() {
    let limited = || Reply::json(429, "{}");
    let cases = [
        (limited().header("retry-after", "3600"), Some(3600), 1),
        (limited().header("retry-after-ms", "3600000"), Some(3600), 1),
        (limited().header("retry-after", "3600").header("x-should-retry", "false"), Some(3600), 1),
        (Reply::html(503, "Down for maintenance").header("retry-after", "121"), Some(121), 1),
        (Reply::json(429, json!({"error": {"details": [{"retryDelay": "900s"}]}})), Some(900), 1),
        (limited().header("retry-after", "0"), None, 3),
        (Reply::json(400, "{}").header("retry-after", "3600"), None, 1),
    ];
    for (reply, seconds, expected_requests) in cases {
        let (result, requests) = outcome("openai", reply);
        let error = result.unwrap_err();
        assert_eq!((error.retry_after(), requests), (seconds.map(Duration::from_secs), expected_requests), "{error}");
    }
}

#[test]
fn a_lost_connection_has_a_cause_without_the_url() {
    let server = Server::script([Reply::fault(Fault::Drop)]);
    let url = format!("{}/SECRET/v1?key=SECRET", server.url());
    let error = ask(client("chat", &server).base_url(url), "Paid").unwrap_err();
    let causes: Vec<_> = std::iter::successors(error.source(), |&cause| cause.source()).collect();
    assert!(!causes.is_empty());
    for cause in causes {
        assert!(!format!("{cause} {cause:?}").contains("SECRET"), "{cause:?}");
    }
}

#[test]
fn each_429_is_reported_though_the_call_succeeds() {
    let server = Server::script([Reply::json(429, "{}"), Reply::json(429, "{}"), Reply::chat(GOOD)]);
    let (model, throttles) = (client("chat", &server).build().unwrap(), Arc::new(AtomicUsize::new(0)));
    let counter = Arc::clone(&throttles);
    let request = request(&model, Message::user("Paid")).on_throttle(move || _ = counter.fetch_add(1, SeqCst));
    send(&model, &request).unwrap();
    assert_eq!(throttles.load(SeqCst), 2);
}

#[test]
fn a_redirect_takes_neither_key_nor_document_elsewhere() {
    let elsewhere = Server::script([Reply::chat(GOOD)]);
    let (result, _) = outcome("anthropic", Reply::json(307, "").header("location", &elsewhere.url()));
    assert_eq!((result.unwrap_err().kind(), elsewhere.count()), (ErrorKind::Config, 0));
}
