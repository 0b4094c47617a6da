//! A server's life: signals, deaths, and a context that changes.
#![cfg(unix)]

use crate::desk::{read_bill, wait_until};
use crate::documents::{PURCHASE, bill};
use crate::office::{Latch, Office, UPLOAD, each, eventually, extracted, outcome, upload};

/// An office whose model holds back its first reply.
fn slow_office() -> (Office, Latch) {
    let latch = Latch::default();
    let held = latch.clone();
    let office = Office::with_model(move |request| {
        if request.index == 0 {
            held.wait();
        }
        read_bill(request)
    });
    (office, latch)
}

#[test]
fn sigterm_finishes_what_is_under_way_and_starts_nothing() {
    let (office, latch) = slow_office();
    let mut served = office.serve("--concurrency 1");
    let client = office.user(&served, "client");
    upload(&client, 1);
    wait_until("the model is asked", || office.desk.server.count() == 1);
    let mut connection = client.connect().unwrap();
    let head = client.head(UPLOAD, &format!("expect: 100-continue\r\ncontent-length: {}", bill(2).len()));
    // An interim answer has no length. It shows that the server is reading the request.
    connection.exchange(head.as_bytes()).unwrap_err();

    served.terminate();
    eventually("it takes no more connections", || client.connect().is_err());
    connection.exchange(bill(2).as_bytes()).unwrap().is(202);
    drop(connection);
    latch.open();
    assert_eq!(served.exit_status(), Some(0));
    let mut statuses = each(&office.desk.records().into(), "status");
    statuses.sort();
    assert_eq!((statuses, office.desk.server.count()), (vec!["extracted".into(), "queued".into()], 1));
}

#[test]
fn a_second_signal_gives_up_and_another_server_takes_over() {
    let (office, latch) = slow_office();
    let mut first = office.serve("--lease 1");
    let path = upload(&office.user(&first, "client"), 1);
    wait_until("the model is asked", || office.desk.server.count() == 1);
    let second = office.serve("");
    first.terminate();
    eventually("it has begun to close", || office.log().contains("a second signal gives it up"));
    first.terminate();
    assert_eq!(first.exit_status(), Some(2));
    assert_eq!(outcome(&office.user(&second, "client"), &path)["status"], "extracted");
    latch.open();
}

#[test]
fn a_clean_upload_that_was_left_open_is_submitted_by_the_next_server() {
    let office = Office::new();
    let first = office.serve("");
    let reviewer = office.user(&first, "reviewer");
    let [left, touched] = [1, 2].map(|number| extracted(&reviewer, number));
    reviewer.act("PATCH", &touched, "", r#"[{"op": "replace", "path": "/note", "value": "wait"}]"#).is(200);
    office.desk.write("in/3.txt", bill(3));
    office.desk.xtask(0, "run bill in");

    let mut second = office.serve("--submit");
    eventually("it is submitted", || reviewer.get(&left).json()["status"] == "submitted");
    second.terminate();
    assert_eq!(second.exit_status(), Some(0));
    assert_eq!(each(&reviewer.get("/v1/records?status=submitted").json()["records"], "name"), ["1.txt"]);
    assert_eq!(office.desk.server.count(), 3);
}

#[test]
fn the_context_follows_its_file_and_outlasts_a_broken_one() {
    let office = Office::new();
    office.desk.write("prices.json", r#"{"M8": 40}"#);
    let served = office.serve_bare("--context prices.json");
    let is_accepted = || served.owner().send("POST /v1/types/purchase/validate", PURCHASE).json()["accepted"] == true;
    assert!(is_accepted());

    office.desk.write("prices.json", r#"{"M8": "SECRET"}"#);
    eventually("the file is refused", || office.log().contains("the last context stays in use"));
    assert!(is_accepted() && !office.log().contains("SECRET"));
    office.desk.write("prices.json", r#"{"M8": 41}"#);
    eventually("the new price holds", || !is_accepted());
}
