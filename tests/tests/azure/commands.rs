//! The commands, on an index and a Cosmos DB store.

use extract_tests::loopback::{Reply, Server};
use serde_json::{Value, json};

use crate::account::{self, Account, Container};
use crate::desk::{CHUNKS, Desk, REPLY, layout, model, receipt};
use crate::index::{self, chunk};

fn actions(shown: &Value) -> Vec<&str> {
    shown["trail"].as_array().unwrap().iter().map(|entry| entry["action"].as_str().unwrap()).collect()
}

#[test]
fn azure_takes_chunks_through_a_model_and_the_gates_to_a_submitted_record() {
    let container = Container::new(4);
    let (id, store) = (format!("{}o'neil", container.prefix), format!("--store {}", container.url));
    let (index, model) = (index::serve(receipt(&id)), model());
    let desk = Desk::new(container.variables()).with_keys(&model);
    desk.write(&format!("layouts/{id}.layout.json"), &layout(&CHUNKS));
    let run = format!("run receipt {id} --search {} --layouts layouts --model azure:gpt {store}", index::url(&index));

    let line = desk.json(0, &run).remove(0);
    assert_eq!([&line["outcome"], &line["id"], &line["warnings"]], [&json!("clean"), &json!(id), &json!([])]);
    let call = model.received().remove(0);
    assert_eq!((call.path.as_str(), call.header("api-key")), ("/openai/v1/responses", Some("the-model-key")));
    assert!(call.body.contains(json!(CHUNKS.join("\n\n")).to_string().trim_matches('"')));

    let shown = desk.json(0, &format!("show {id} /date {store}")).remove(0);
    let region = &shown["locations"][0]["places"][0]["regions"][0];
    assert_eq!(json!([region["page"], region["left"], region["right"], region["top"]]).to_string(), "[2,0.25,0.5,0.0]");
    assert_eq!(shown["trail"][0]["call"]["answers"][0]["reply"], REPLY);

    assert_eq!(desk.json(0, &format!("submit {id} {store}"))[0]["status"], "submitted");
    assert_eq!(desk.json(0, &run)[0]["outcome"], "skipped");
    assert_eq!((model.count(), index.count()), (1, 1));
    assert_eq!(actions(&desk.json(0, &format!("show {id} {store}"))[0]), ["extract", "submit"]);
}

#[test]
fn azure_store_serves_every_record_command() {
    let (account, index) = (Account::start(), index::serve(receipt("a")));
    let model = Server::script([Reply::responses(&REPLY.replace("23.80", "28.30").replace("03-14", "03-15"))]);
    let desk = Desk::new(Vec::new()).with("AZURE_COSMOS_KEY", account::KEY).with_keys(&model);
    let on_store = |status, line: &str| desk.json(status, &format!("{line} --store {}", account.url()));

    assert_eq!(
        on_store(0, &format!("run receipt a --search {} --model azure:gpt", index::url(&index)))[0]["outcome"],
        "flagged"
    );
    assert_eq!(on_store(0, "records --flagged")[0]["findings"][0]["code"], "not_in_source");
    assert_eq!(on_store(1, "submit a")[0]["status"], "extracted");
    on_store(0, "amend a /total 23.80");
    on_store(0, "waive a /date not_in_source --reason smudged");
    on_store(0, "recheck");
    assert_eq!(on_store(0, "submit a")[0]["status"], "submitted");
    assert!(desk.run(&format!("records --json --store {}", account.url())).out.contains(r#""total":23.80"#));
    assert_eq!(on_store(0, "reopen a")[0]["status"], "extracted");
    assert_eq!(on_store(0, "erase a")[0]["status"], "erased");
    let expected = ["extract", "submit_blocked", "amend", "waive", "submit", "reopen", "erase"];
    assert_eq!(actions(&on_store(0, "show a")[0]), expected);
    let left = json!(account.items()).to_string();
    assert!(["Harbour", "Quay", "smudged"].iter().all(|data| !left.contains(data)), "{left}");
}

#[test]
fn azure_store_takes_a_copy_of_a_sqlite_store_and_gives_it_back() {
    let (account, index, model) =
        (Account::start(), index::serve(["a", "b"].into_iter().flat_map(receipt).collect()), model());
    let (desk, cosmos) =
        (Desk::new(Vec::new()).with("AZURE_COSMOS_KEY", account::KEY).with_keys(&model), account.url());
    desk.json(0, &format!("run receipt a b --search {} --model azure:gpt", index::url(&index)));
    desk.json(0, "amend a /total 23.800");
    let copy = |from: &str, to: &str| desk.run(&format!("copy {from} {to}")).out;
    assert_eq!(copy("records.db", &cosmos), "2 copied, 0 updated, 0 already there, 0 in conflict\n");
    desk.json(0, "erase b");
    assert_eq!(copy("records.db", &cosmos), "0 copied, 1 updated, 1 already there, 0 in conflict\n");
    assert_eq!(copy(&cosmos, "back.db"), "2 copied, 0 updated, 0 already there, 0 in conflict\n");
    for what in ["a --json", "a /date", "b --json"] {
        let [original, copied, back] =
            ["records.db", &cosmos, "back.db"].map(|store| desk.run(&format!("show {what} --store {store}")));
        assert_eq!((original.status, &original.out, &original.out), (0, &copied.out, &back.out));
    }
    let of_b = account.items_of("record").into_iter().find(|record| record["documentId"] == "b").unwrap();
    assert!(account.items().iter().all(|item| item["partition"] != of_b["partition"]
        || !extract_tests::store_files::text_holds(&item.to_string(), "Harbour")));
}

#[test]
fn azure_run_fails_a_broken_document_alone_and_stops_for_a_broken_service() {
    let chunks = [receipt("a"), receipt("b c"), vec![chunk("gap", 0, ""), chunk("gap", 2, "")]].concat();
    let (index, model) = (index::serve(chunks), model());
    let desk = Desk::new(Vec::new()).with_keys(&model);
    desk.write("ids.txt", "\u{feff}a\r\n\r\ngap\r\nb c \r\nnone\r\na\r\n");
    let run = |url: &str| format!("run receipt --ids ids.txt --search {url} --model azure:gpt --concurrency 1");

    desk.refuses(&run(&format!("{}/indexes/other", index.url())), "there is no index other");
    assert_eq!((index.count(), model.count()), (1, 0));
    desk.refuses(&format!("{} --layouts missing", run(&index::url(&index))), "there is no folder missing");
    desk.refuses(&format!("{} --pages 1", run(&index::url(&index))), "cannot be used with");

    let lines = desk.json(1, &run(&index::url(&index)));
    let outcomes: Vec<_> = lines.iter().map(|line| [&line["id"], &line["outcome"]]).collect();
    assert_eq!(json!(outcomes), json!([["a", "clean"], ["gap", "failed"], ["b c", "clean"], ["none", "failed"]]));
    assert_eq!(model.count(), 2);
}
