//! A marker in the document, the reply and the key reaches no log and no error, and no key reaches the audit trail.

use std::fmt::Write as _;
use std::fs;

use extract_core::engine::model::Scripted;
use extract_core::engine::source::{Input, InputFile};
use extract_tests::loopback::{Fault, Reply, Server};
use serde_json::json;
use tracing_subscriber::fmt::format::FmtSpan;

use crate::calling::{GOOD, KEY, PROVIDERS, answer, client, outcome, request, send};
use crate::pdf_writer::{pdf, text_at};

const MARKER: &str = "MARKER";

fn marked_replies(provider: &str) -> Vec<Reply> {
    let said = format!("REPLY-{MARKER} {KEY}");
    let error = json!({"error": {"message": said, "code": said, "type": said, "param": said}});
    let ending = json!({
        "status": "incomplete", "incomplete_details": {"reason": said}, "stop_reason": said,
        "choices": [{"finish_reason": said, "message": {"refusal": said}}], "promptFeedback": {"blockReason": said},
    });
    let mut replies = vec![answer(provider, &said), answer(provider, &format!("{{\"{said}")), Reply::json(200, ending)];
    replies.extend([200, 400, 401, 429, 500].map(|status| Reply::json(status, &error).header("retry-after", &said)));
    replies.extend([Reply::html(502, &said), Reply::fault(Fault::Drop)]);
    replies
}

#[test]
fn no_marker_is_logged_or_shown() {
    let log = tempfile::NamedTempFile::new().unwrap();
    let subscriber = tracing_subscriber::fmt().with_max_level(tracing::Level::TRACE).with_span_events(FmtSpan::FULL);
    // Set for the whole process, as a thread's own subscriber can miss events while other tests run.
    tracing::subscriber::set_global_default(subscriber.with_writer(log.reopen().unwrap()).finish()).unwrap();
    let file = InputFile::from_bytes(pdf(&[&text_at(72, 700, &format!("DOCUMENT-{MARKER}"))]));
    let input = file.decode().unwrap();
    let mut shown = format!("{file:?} {input:?} {:?}", Scripted::new().reply(MARKER));
    for bytes in [format!("%PDF-1.7 {MARKER}"), format!("{MARKER}\0")] {
        let error = Input::from_bytes(bytes).unwrap_err();
        write!(shown, "{error} {error:?}").unwrap();
    }
    for provider in PROVIDERS {
        for reply in marked_replies(provider) {
            let server = Server::script([reply]);
            let builder = client(provider, &server).base_url(format!("{}/v1?key={KEY}", server.url()));
            write!(shown, "{builder:?}").unwrap();
            let model = builder.build().unwrap();
            let request = request(&model, input.message(false).unwrap());
            let result = send(&model, &request);
            assert!(server.received()[0].body.contains("DOCUMENT-MARKER"));
            write!(shown, "{model:?} {request:?} {result:?}").unwrap();
            let body = result.as_ref().map_or_else(|error| error.body(), |response| response.body());
            assert!(!body.unwrap_or_default().contains(KEY), "{provider}: {body:?}");
            shown.extend(result.err().map(|error| error.to_string()));
        }
    }
    let log = fs::read_to_string(log.path()).unwrap();
    for expected in ["model_call", "outcome=\"not_authorised\"", "input_tokens=100", "retrying", "decoded"] {
        assert!(log.contains(expected), "{expected}");
    }
    assert_eq!(log.lines().find(|line| line.contains(MARKER)), None);
    assert!(!shown.contains(MARKER), "{shown}");
}

#[test]
fn the_kept_response_is_whole_but_for_the_callers_identity() {
    let output = json!([{"type": "message", "content": [{"type": "output_text", "text": GOOD}]}]);
    let body = format!(
        r#"{{"z":1.50,"user":"u","safety_identifier":"s","prompt_cache_key":"p","metadata":{{}},"billing":{{}},"output":{output}}}"#
    );
    let response = outcome("openai", Reply::json(200, body)).0.unwrap();
    assert_eq!(response.body().unwrap(), format!(r#"{{"z":1.50,"output":{output}}}"#));
    let error = outcome("openai", Reply::json(401, r#"{"error":"sk-ab***cd is not of org-Xy12, é"}"#)).0.unwrap_err();
    assert_eq!(error.body().unwrap(), r#"{"error":"[removed] is not of [removed], é"}"#);
}
