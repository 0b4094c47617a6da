//! The example program `to-erp`.

use std::process::Command;

use extract_tests::loopback::Reply;
use extract_tests::repo;

use crate::desk::Desk;
use crate::office::{Served, each, outcome};

#[test]
fn the_example_posts_the_invoices_of_a_folder_and_of_an_upload() {
    let sample = |name| std::fs::read_to_string(repo("examples/samples/supplier_invoice").join(name)).unwrap();
    let (text, right) = (sample("source.txt"), sample("right.json"));
    let desk = Desk::new(0, move |request| {
        Reply::responses(&right.replace("0417", if request.body.contains("0418") { "0418" } else { "0417" }))
    });
    desk.write("in/april.txt", &text);
    let mut command = Command::new(env!("CARGO_BIN_EXE_test-to-erp"));
    command.args(["openai:test", "in"]).current_dir(desk.path("")).env("NO_PROXY", "127.0.0.1");
    command.env("OPENAI_BASE_URL", format!("{}/v1", desk.server.url())).env("OPENAI_API_KEY", "test");
    let mut served = Served::start(&mut command).unwrap();
    let owner = served.owner();
    let upload = |text: String| {
        owner.send("POST /v1/types/supplier_invoice/records", text).is(202).header("location").to_owned()
    };
    let submitted = |count| {
        let records = || owner.get("/v1/records?status=submitted").json()["records"].as_array().unwrap().len();
        crate::office::eventually("the invoice is submitted", || records() == count);
    };
    submitted(1);
    assert_eq!(served.line(), "ERP: posted NL-2026-0417, 1287.99 EUR");

    let reminder = upload(format!("Reminder\n{text}"));
    assert_eq!(each(&outcome(&owner, &reminder)["findings"], "code"), ["duplicate"]);
    let next = upload(text.replace("0417", "0418"));
    submitted(2);
    assert_eq!(served.line(), "ERP: posted NL-2026-0418, 1287.99 EUR");
    owner.act("POST", &next, "/reopen", "").is(200);
    assert_eq!(served.line(), "ERP: reversed NL-2026-0418");
}
