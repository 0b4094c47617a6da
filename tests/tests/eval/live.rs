//! Replies from a model, which is a server on this machine.

use extract_tests::loopback::{Reply, Server};
use serde_json::json;

use crate::folder::{Folder, headline, reply};

fn good() -> Reply {
    Reply::chat(&reply("2025-04-03", 9.0).to_string())
}

fn args(server: &Server, more: &str) -> String {
    format!("receipt set.jsonl --model chat:small --base-url {} --retries 0 {more}", server.url())
}

#[test]
fn a_run_that_was_stopped_goes_on_from_what_it_saved() {
    let folder = Folder::with_set(&["a", "b", "c"]);
    let server = Server::script([good(), Reply::json(500, json!({})), Reply::json(401, json!({}))]);
    assert_eq!(folder.eval(&args(&server, "--save first.jsonl")).0, 2);
    let first = folder.figures("receipt set.jsonl --replies first.jsonl");
    assert_eq!((headline(&first), &first["stopped_by"]["no reply (transport)"]["wrong"]), ([0, 1, 1, 0], &json!(1)));

    let server = Server::start(|_| good());
    assert_eq!(headline(&folder.figures(&args(&server, "--replies first.jsonl --concurrency 2"))), [0, 3, 0, 0]);
    assert_eq!(server.count(), 2);
}

#[test]
fn the_model_sees_the_source_and_narrowed_dates_but_no_label() {
    let (folder, server) = (Folder::with_set(&["a"]), Server::start(|_| good()));
    folder.figures(&args(&server, "--dates dmy"));
    folder.figures(&args(&server, "--dates dmy --narrow"));
    let sent: Vec<String> = server.received().iter().map(|request| request.json().to_string()).collect();
    assert!(sent[0].contains("Cash 10.00") && !sent[0].contains("2025-04-03"));
    assert!(sent[1].contains("2025-04-03") && !sent[1].contains("2025-03-04"));
}

#[test]
fn a_server_that_is_down_is_no_good_result() {
    let (folder, server) = (Folder::with_set(&["a", "b"]), Server::start(|_| Reply::json(503, json!({}))));
    assert_eq!(folder.eval(&args(&server, "--max-wrong 0")).0, 2);
}

#[tokio::test]
async fn a_model_is_asked_inside_a_projects_own_runtime() {
    let (folder, server) = (Folder::with_set(&["a"]), Server::start(|_| good()));
    let set = folder.0.path().join("set.jsonl");
    let args =
        ["xtask", "eval", "receipt", set.to_str().unwrap(), "--model", "chat:small", "--base-url", &server.url()];
    let status = extract_xtask::Xtask::new().context::<extract_examples::Catalog>().run_from(args);
    assert_eq!((status, server.count()), (std::process::ExitCode::SUCCESS, 1));
}
