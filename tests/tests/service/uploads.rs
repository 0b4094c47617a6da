//! From an upload to its outcome, whatever the client and the provider do.

use extract_tests::loopback::Reply;

use crate::desk::{read_bill, wait_until};
use crate::documents::{bill, number_in};
use crate::office::{Latch, MISREAD, Office, UPLOAD, each, eventually, extracted, outcome, sample_pdf, upload};

#[test]
fn an_upload_is_safe_before_the_202_and_is_paid_for_once() {
    let office = Office::new();
    let mut without_model = office.serve_bare("");
    let accepted = without_model.owner().send(&format!("{UPLOAD}?name=M%C3%A4rz.txt"), bill(1)).is(202);
    without_model.kill();
    assert_eq!(accepted.json()["status"], "queued");
    assert!(office.log().contains("without --model, uploads stay queued"));

    let served = office.serve("");
    let (client, path) = (office.user(&served, "client"), accepted.header("location"));
    let record = outcome(&client, path);
    assert_eq!((&record["name"], &record["value"]["number"]), (&"März.txt".into(), &"B1X".into()));
    assert_eq!(client.send(UPLOAD, bill(1)).is(202).json(), record);
    assert_eq!(client.get(&format!("{path}/file")).text(), bill(1));
    assert_eq!(office.desk.server.count(), 1);

    let mut shown = office.desk.xtask(0, &format!("show {} --json", office.desk.id())).lines().remove(0);
    let trail = shown.as_object_mut().unwrap().remove("trail").unwrap();
    assert_eq!((shown, trail), (record, client.get(&format!("{path}/trail")).json()["trail"].take()));
}

#[test]
fn a_slow_document_holds_up_no_other() {
    let latch = Latch::default();
    let held = latch.clone();
    let office = Office::with_model(move |request| {
        if number_in(&request.body) == 1 {
            held.wait();
        }
        read_bill(request)
    });
    let served = office.serve("--concurrency 2");
    let client = office.user(&served, "client");
    let slow = upload(&client, 1);
    wait_until("the model is asked", || office.desk.server.count() == 1);
    (2..5).for_each(|number| drop(extracted(&client, number)));
    assert_eq!(client.get(&slow).json()["status"], "queued");
    latch.open();
    assert_eq!(outcome(&client, &slow)["status"], "extracted");
    assert_eq!(office.desk.server.count(), 4);
}

#[test]
fn an_upload_outlasts_an_outage_and_an_unreadable_one_leaves_the_queue() {
    let office = Office::with_model(|request| match request.index {
        0 => Reply::json(500, "{}"),
        1 => Reply::json(401, "{}"),
        _ => read_bill(request),
    });
    let served = office.serve("");
    let client = office.user(&served, "client");
    let path = extracted(&client, 1);
    let trail = client.get(&format!("{path}/trail")).json();
    assert_eq!(each(&trail["trail"], "action"), ["enqueue", "extract_failed", "extract_failed", "extract"]);

    let damaged = client.send(&format!("{UPLOAD}?name=a.pdf"), "%PDF-1.7 SECRET").is(202);
    let record = outcome(&client, damaged.header("location"));
    assert_eq!((&record["status"], &record["failure"]), (&"failed".into(), &"unreadable".into()));
    eventually("it is logged", || office.log().contains("failed[unreadable] bill"));
    assert!(!office.log().contains("SECRET") && !office.log().contains("B1X"), "{}", office.log());
}

#[test]
fn records_are_listed_by_type_status_findings_and_words_a_page_at_a_time() {
    let office = Office::new();
    let served = office.serve("");
    let admin = office.user(&served, "admin");
    let [submitted, _, rejected, _] = [1, 2, MISREAD, MISREAD + 1].map(|number| extracted(&admin, number));
    admin.act("POST", &submitted, "/submit", "").is(200);
    admin.act("POST", &rejected, "/reject", r#"{"reason": "junk"}"#).is(200);
    for (query, expected) in [
        ("type=bill&status=submitted", &["1.txt"][..]),
        ("flagged=true", &["900001.txt"]),
        ("flagged=true&status=rejected", &[]),
        ("q=b2x+bolts&type=&after=", &["2.txt"]),
        ("type=payment", &[]),
    ] {
        assert_eq!(each(&admin.get(&format!("/v1/records?{query}")).json()["records"], "name"), expected, "{query}");
    }

    // Without its context, no server extracts this type.
    (0..120).for_each(|number| drop(admin.send("POST /v1/types/purchase/records", bill(number)).is(202)));
    let first = admin.get("/v1/records?status=queued").json();
    let last = admin.get(&format!("/v1/records?status=queued&after={}", first["next"].as_str().unwrap())).json();
    let ids = [&first, &last].into_iter().flat_map(|page| each(&page["records"], "id"));
    assert_eq!((ids.collect::<std::collections::BTreeSet<_>>().len(), last["next"].is_null()), (120, true));
}

#[test]
fn the_metrics_give_the_queue_the_outcomes_the_tokens_and_the_outbox() {
    let office = Office::new();
    let served = office.serve("--submit");
    let client = office.user(&served, "client");
    [1, 2, MISREAD].into_iter().for_each(|number| drop(upload(&client, number)));
    client.send("POST /v1/types/purchase/records?name=SECRET.txt", "SECRET").is(202);
    let expected = [
        "extract_queued_uploads 1",
        "extract_records{status=\"submitted\"} 2",
        "extract_flagged_records 1",
        "extract_pending_events 2",
        "extract_extractions_total{type=\"bill\",outcome=\"clean\"} 2",
        "extract_extractions_total{type=\"bill\",outcome=\"flagged\"} 1",
        "extract_tokens_total{type=\"bill\",kind=\"input\"} 300",
        "extract_tokens_total{type=\"bill\",kind=\"output\"} 60",
        "extract_http_responses_total{status=\"202\"} 4",
    ];
    eventually("the metrics are complete, and the oldest event has an age", || {
        let text = client.get("/metrics").is(200).text();
        assert!(!text.contains("SECRET") && !text.contains("B1X"));
        let age = text.lines().find_map(|line| line.strip_prefix("extract_oldest_pending_event_seconds ")).unwrap();
        age != "0" && expected.iter().all(|line| text.lines().any(|own| own == *line))
    });
}

#[test]
fn a_mail_is_unpacked_and_a_text_is_read_in_its_charset() {
    let office = Office::new();
    let served = office.serve("");
    let client = office.user(&served, "client");
    let attachment = "Content-Type: text/plain\nContent-Disposition: attachment; filename=bill.txt";
    let mail = format!("Content-Type: multipart/mixed; boundary=b\n\n--b\n{attachment}\n\n{}\n--b--\n", bill(1));
    let accepted = client.with("content-type", "message/rfc822").send(UPLOAD, mail).is(202);
    let record = outcome(&client, accepted.header("location"));
    assert_eq!(record["status"], "unpacked");
    let part = outcome(&client, &format!("/v1/types/bill/records/{}", record["parts"][0].as_str().unwrap()));
    assert_eq!((&part["name"], &part["value"]["number"]), (&"upload.eml/bill.txt".into(), &"B1X".into()));

    let latin = client.with("content-type", "text/plain; charset=ISO-8859-1");
    let accepted = latin.send(UPLOAD, [bill(2).as_bytes(), b"M\xe4rz"].concat()).is(202);
    assert_eq!(outcome(&client, accepted.header("location"))["status"], "extracted");
    assert!(office.desk.server.received()[1].body.contains("März"));
}

#[test]
fn a_page_is_an_image_if_the_file_has_it() {
    let office = Office::new();
    let served = office.serve_bare("");
    let client = served.owner();
    let pdf = client.send(UPLOAD, sample_pdf()).is(202).header("location").to_owned();
    let page = client.get(&format!("{pdf}/pages/1")).is(200);
    assert!(page.header("content-type") == "image/jpeg" && page.bytes.starts_with(b"\xff\xd8"));
    for missing in [format!("{pdf}/pages/0"), format!("{pdf}/pages/2"), format!("{}/pages/1", upload(&client, 1))] {
        client.get(&missing).problem(404, "not_found");
    }
    let damaged = client.send(UPLOAD, "%PDF-1.7").is(202);
    client.get(&format!("{}/pages/1", damaged.header("location"))).problem(422, "unreadable");
}
