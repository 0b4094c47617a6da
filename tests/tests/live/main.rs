//! A real model behind Ollama, which `.ci/live-model` starts. The model is small and often wrong, so these tests hold
//! only what the grammar and the engine guarantee.
#![cfg(all(feature = "engine", feature = "data"))]
#![allow(clippy::unwrap_used, clippy::expect_used, reason = "a test's set-up fails by panicking")]

use std::process::Command;

use extract_core::__private::{Options, documents, schema::schema};
use extract_core::engine::model::{Client, ErrorKind, Message, Model, ModelError, Request, Response};
use extract_core::prelude::*;
use extract_examples::receipt::Receipt;
use extract_tests::data;
use serde_json::{Value, json};

const MODEL: &str = "smollm2-360m";
/// Faults that the grammar rules out. It does not keep ranges of decimals, or days of the month.
const RULED_OUT: [&str; 7] = ["invalid_json", "type", "missing_key", "unknown_key", "duplicate_key", "enum", "variant"];

fn url() -> String {
    std::env::var("EXTRACT_LIVE_URL").expect("these tests are run by .ci/live-model")
}

fn call(model: &str, max_output_tokens: u32, request: &Request) -> Result<Response, ModelError> {
    let client = Client::builder(format!("ollama:{model}")).environment([]).base_url(url());
    let client = client.max_output_tokens(max_output_tokens).build().unwrap();
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(client.call(request))
}

fn receipt_request(text: &str) -> Request {
    Request::new(Receipt::NAME, Receipt::schema(Dialect::LlamaCpp).unwrap(), "", Message::user(text))
}

fn json_lines(arguments: &[&str]) -> Vec<Value> {
    let output = Command::new(env!("CARGO_BIN_EXE_test-xtask")).args(arguments).arg("--json").output().unwrap();
    let (stdout, stderr) = (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
    println!("{stdout}{stderr}");
    assert!(matches!(output.status.code(), Some(0 | 1)), "{stderr}");
    stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
#[ignore = "needs the model that .ci/live-model starts"]
fn each_example_schema_binds_the_live_grammar() {
    // The prompt names no key and asks for no JSON, so whatever shape the reply has comes from the grammar.
    let prompt = "Acme Ltd sold 2 bolts at 4.50 EUR each to Bo Inc on 2025-03-14. Describe the sale.";
    let mut finished = 0;
    for document in documents() {
        let (name, schema) = (document.root.name, schema(document.root, Dialect::LlamaCpp).unwrap());
        match call(MODEL, 400, &Request::new(name, schema.clone(), "", Message::user(prompt))) {
            Ok(response) => {
                let report = document.run(response.text(), &Options::default()).report;
                let mut codes = report.findings().iter().map(|finding| finding.code());
                assert_eq!(codes.find(|code| RULED_OUT.contains(code)), None, "{name}: {}", response.text());
                println!("{name}: in shape, in {} tokens", response.usage().output_tokens());
                finished += 1;
            }
            Err(error) => {
                assert_eq!(error.kind(), ErrorKind::CutOff, "{name}: {error}");
                let body: Value = serde_json::from_str(error.body().unwrap()).unwrap();
                let text = body["choices"][0]["message"]["content"].as_str().unwrap();
                let first_key = schema.as_str().split_once("\"properties\":{").unwrap().1.split(':').next().unwrap();
                assert!(text.split_whitespace().collect::<String>().starts_with(&format!("{{{first_key}:")), "{text}");
                println!("{name}: began in shape, and was cut off at the limit");
            }
        }
    }
    assert!(finished > 0);
}

#[test]
#[ignore = "needs the model that .ci/live-model starts"]
fn pdfs_go_through_run_and_are_paid_for_once() {
    let folder = tempfile::tempdir().unwrap();
    let (store, url, model) = (folder.path().join("live.db"), url(), format!("ollama:{MODEL}"));
    let pdfs = ["invoice2data/SammyMaystoneLinesTest", "invoice2data/AzureInterior", "azure-samples/invoice_2"];
    let pdfs = pdfs.map(|name| data(&format!("pdf-invoices/{name}.pdf")));
    let store = ["--store", store.to_str().unwrap()];
    let mut run = vec!["run", "receipt", "--model", &model, "--base-url", &url, "--max-output-tokens", "200"];
    run.extend(store.into_iter().chain(["--concurrency", "1"]));

    let lines = json_lines(&[&run[..], &pdfs.each_ref().map(|pdf| pdf.to_str().unwrap())].concat());
    assert_eq!(lines.len(), pdfs.len());
    let (failed, extracted): (Vec<_>, Vec<_>) = lines.iter().partition(|line| line["outcome"] == "failed");
    for line in failed {
        assert!(["cut_off", "wrong_shape"].iter().any(|code| line["error"]["code"] == *code), "{line}");
    }
    let records = json_lines(&[&["records"][..], &store].concat());
    assert!(!extracted.is_empty() && records.len() == extracted.len());
    for record in records {
        assert_eq!(record["status"], "extracted");
        Receipt::parse(record["value"].to_string()).unwrap();
    }

    run.extend(extracted.iter().map(|line| line["input"].as_str().unwrap()));
    let outcomes: Vec<_> = json_lines(&run).iter().map(|line| line["outcome"].clone()).collect();
    assert_eq!(outcomes, vec!["skipped"; extracted.len()]);
}

#[test]
#[ignore = "needs the model that .ci/live-model starts"]
fn a_prompt_that_ollama_cuts_is_an_error() {
    // A small context shows the same cut as the default one, in an eighth of the time.
    let small = json!({"model": "small-context", "from": MODEL, "parameters": {"num_ctx": 512}, "stream": false});
    let mut create = Command::new("curl");
    create.args(["--silent", "--fail", "--noproxy", "*", "--data", &small.to_string(), &(url() + "/api/create")]);
    assert!(create.output().unwrap().status.success());
    for (rows, detail) in
        [(80, "cut the prompt to fit its context of 512"), (2000, "tokens for Ollama's context of 512")]
    {
        let error = call("small-context", 8, &receipt_request(&"Steel bolt 4.50\n".repeat(rows))).unwrap_err();
        assert!(error.kind() == ErrorKind::TooLarge && error.to_string().contains(detail), "{error}");
    }
    assert_eq!(call("small-context", 4, &receipt_request("Steel bolt 4.50")).unwrap_err().kind(), ErrorKind::CutOff);
    assert_eq!(call("absent", 4, &receipt_request("Steel bolt 4.50")).unwrap_err().kind(), ErrorKind::Config);
}

/// Runs `command` on a file with these pages, and gives its lines.
fn run_on(pages: &[&str], command: &str) -> Vec<Value> {
    let folder = tempfile::tempdir().unwrap();
    let (file, store) = (folder.path().join("file.txt"), folder.path().join("live.db"));
    std::fs::write(&file, pages.join("\u{c}")).unwrap();
    let options = format!("{command} --model ollama:{MODEL} --base-url {} --temperature 0 --concurrency 1", url());
    let paths = [file.to_str().unwrap(), "--store", store.to_str().unwrap(), "--max-output-tokens", "600"];
    json_lines(&Vec::from_iter(options.split(' ').chain(paths)))
}

#[test]
#[ignore = "needs the model that .ci/live-model starts"]
fn a_split_covers_each_page_once_or_fails_the_file() {
    let receipts = [
        "Corner Cafe\nReceipt\n3 April 2025\nCoffee 4.00\nTotal 4.00",
        "Quay Books\nReceipt\n9 May 2025\nAtlas 31.50\nTotal 31.50",
        "Hill Garage\nReceipt\n2 June 2025\nDiesel 60.20\nTotal 60.20",
    ];
    let lines = run_on(&receipts, "run receipt --split");
    if lines[0]["document"] == "_inbox" {
        return assert_eq!((lines.len(), &lines[0]["outcome"]), (1, &json!("failed")));
    }
    let ranges =
        lines.iter().map(|line| line["id"].as_str().unwrap().split_once('#').map_or("1-3", |(_, pages)| pages));
    let ranges = ranges.map(|pages| pages.split_once('-').unwrap());
    let mut pages =
        Vec::from_iter(ranges.flat_map(|(first, last)| first.parse::<u32>().unwrap()..=last.parse().unwrap()));
    pages.sort_unstable();
    assert_eq!(pages, [1, 2, 3]);
}

#[test]
#[ignore = "needs the model that .ci/live-model starts"]
fn a_long_list_is_read_rightly_or_stopped() {
    let pages = [
        "Statement in EUR\nIBAN DE89370400440532013000\nFrom 1 March 2026 to 31 March 2026\nOpening balance 100.00\n\n\
         Date          Text      Amount   Balance\n2026-03-02    Salary    900.00   1000.00\n\
         2026-03-05    Rent     -400.00    600.00",
        "2026-03-11    Grocer    -45.10    554.90\n2026-03-14    Refund     20.00    574.90",
        "2026-03-20    Phone     -30.00    544.90\n2026-03-28    Fuel      -60.40    484.50\n\nClosing balance 484.50",
    ];
    let line = run_on(&pages, "run bank_statement --part-pages 1").remove(0);
    let rows = line["value"]["transactions"].as_array().map(Vec::len);
    assert!(
        line["outcome"] != "clean" || (rows, &line["value"]["closing_balance"]) == (Some(6), &json!(484.5)),
        "{line}"
    );
}
