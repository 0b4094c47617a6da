//! Document data and keys stay out of logs and errors, and erased data out of the store's files.

use std::fmt::Write as _;
use std::sync::Mutex;

use extract_core::engine::model::Client;
use extract_core::engine::source::Input;
use extract_core::engine::store::Sqlite;
use extract_core::engine::{Engine, Job};
use extract_tests::loopback::{Received, Reply};
use serde_json::json;
use tracing_subscriber::fmt::format::FmtSpan;

use crate::desk::{Desk, Printed};
use crate::documents::{Bill, bill, number_in, reply};

const KEY: &str = "sk-SECRET-key-0123456789";
const CASES: usize = 7;

fn marked(number: usize) -> String {
    bill(number) + "SECRET-document"
}

/// Each way for a marker to come back. The last stops a batch.
fn leak(request: &Received) -> Reply {
    let refusal = json!({"type": "message", "content": [{"type": "refusal", "refusal": "SECRET-refusal"}]});
    match number_in(&request.body) {
        0 => Reply::responses(&reply(0).replace("B0X", "SECRET-value")),
        1 => Reply::responses(&reply(1).replace("9.50", r#""SECRET-type""#).replace("note", "SECRET-key")),
        2 => Reply::responses("SECRET-prose"),
        3 => Reply::json(200, json!({"status": "completed", "output": [refusal]})),
        4 => Reply::json(400, json!({"error": {"message": "Cannot take SECRET-document"}})),
        5 => Reply::html(500, "<p>SECRET-page"),
        _ => Reply::json(401, json!({"error": {"message": format!("Incorrect API key {KEY}")}})),
    }
}

#[tokio::test]
async fn a_marker_in_the_document_the_reply_or_the_key_is_in_no_log_and_no_error() {
    let desk = Desk::new(0, leak);
    let log = Mutex::new(std::fs::File::create(desk.path("log")).unwrap());
    let subscriber = tracing_subscriber::fmt().with_max_level(tracing::Level::TRACE).with_span_events(FmtSpan::CLOSE);
    // Global, so that it also hears the threads that do blocking work.
    tracing::subscriber::set_global_default(subscriber.with_writer(log).finish()).unwrap();
    let model = Client::builder("openai:test").environment([]).base_url(desk.server.url()).api_key(KEY).retries(0);
    let engine = Engine::<Bill>::new(Sqlite::open(desk.path("records.db")).unwrap());
    let engine = engine.with_model(model.build().unwrap()).with_reasks(1);

    let mut said = format!("{engine:?}");
    let jobs = (0..CASES).map(|n| Job::new(n.to_string(), move || async move { Ok(Input::text(marked(n))) }));
    let batch = engine.batch("robot").with_concurrency(1);
    let summary = batch.run(jobs, |job, outcome| write!(said, "{job:?}{outcome:?}").unwrap()).await.unwrap();
    assert_eq!((summary.flagged(), summary.failed()), (1, CASES as u64 - 1));
    write!(said, "{summary}{summary:?}").unwrap();
    for refused in [
        engine.amend("0", 1, "ada", "/total", r#""SECRET-amended""#).await.map(drop),
        engine.amend("0", 1, "ada", "/SECRET-pointer", "1").await.map(drop),
        engine.amend("0", 1, "ada", "/total", "SECRET-bare").await.map(drop),
        engine.submit("0", 1, "ada").await.map(drop),
    ] {
        write!(said, "{0}{0:?}", refused.unwrap_err()).unwrap();
    }
    let record = engine.waive("0", 1, "ada", "/number", "not_in_source", "SECRET-reason").await.unwrap();
    write!(said, "{record:?}{:?}", record.waivers()).unwrap();
    for number in 0..CASES {
        for entry in engine.records().trail(&engine.key(&number.to_string())).await.unwrap() {
            write!(said, "{entry:?}{:?}", entry.call().map(|call| (call, call.messages(), call.answers()))).unwrap();
        }
    }

    let log = std::fs::read_to_string(desk.path("log")).unwrap();
    assert!(log.contains("input_tokens=100") && log.contains("not_in_source") && log.contains("refused"), "{log}");
    assert!(!log.contains("SECRET") && !said.contains("SECRET"), "{said}");
    assert!(desk.stores("records.db", "SECRET-refusal") && !desk.stores("records.db", KEY));
}

#[test]
fn run_prints_no_marker_and_stores_no_key() {
    let desk = Desk::new(0, leak);
    (0..CASES).for_each(|number| desk.write(&format!("in/{number}.txt"), marked(number)));
    let mut command = desk.command("run bill in --model openai:test --retries 0 --concurrency 1");
    let printed = Printed::of(command.env("OPENAI_API_KEY", KEY).spawn().unwrap(), 2);
    printed.says("1 flagged, 6 failed");
    assert!(!printed.out.contains("SECRET") && !printed.err.contains("SECRET"), "{}{}", printed.out, printed.err);
    assert!(desk.stores("records.db", "SECRET-document") && !desk.stores("records.db", KEY));
}

#[test]
fn erased_bytes_are_gone_from_the_files_while_another_process_has_them_open() {
    let desk = Desk::new(0, |request| match number_in(&request.body) {
        0 => Reply::chat("MARK0Z"),
        number => Reply::chat(&reply(number).replace("null", &format!(r#""MARK{number}Z""#))),
    });
    for number in 0..60 {
        desk.write(&format!("in/MARK{number}Z.txt"), bill(number) + &format!("MARK{number}Z ").repeat(number * number));
    }
    let _held_open = Sqlite::open(desk.path("records.db")).unwrap();
    let lines = desk.xtask(1, "run bill in --json").lines();
    let id = |number: usize| {
        let line = lines.iter().find(|line| line["input"].as_str().unwrap().contains(&format!("MARK{number}Z")));
        line.unwrap()["id"].as_str().unwrap()
    };
    desk.xtask(0, &format!("amend {} /number \"MARK2Z\"", id(2)));
    desk.xtask(0, &format!("submit {}", id(4)));
    desk.xtask(0, &format!("erase {}", (0..60).step_by(2).map(id).collect::<Vec<_>>().join(" ")));
    // Closing a file drops a process's locks on it, so the store is read only now.
    for number in 0..60 {
        assert_eq!(desk.stores("records.db", &format!("MARK{number}Z")), number % 2 == 1, "{number}");
    }
    desk.xtask(0, &format!("show {}", id(2))).says("erased").says("amend by").says("erase by");
    desk.xtask(0, "run bill in").says("30 already done, 30 erased");
}
