//! `deliver` and `serve --deliver-to`, against a receiver on loopback.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use extract_tests::loopback::{Fault, Received, Reply, Server};
use hmac::{Hmac, KeyInit as _, Mac as _};
use serde_json::Value;

use crate::desk::Printed;
use crate::office::{Office, WEBHOOK_SECRET, each, eventually, extracted};

fn deliver(office: &Office, receiver: &Server, status: i32) -> Printed {
    let line = format!("deliver --to {}/hook?key=SECRET", receiver.url());
    Printed::of(office.command(&line).spawn().unwrap(), status)
}

fn pending(office: &Office) -> Vec<Value> {
    office.desk.xtask(0, "outbox --json").lines()
}

fn is_signed(request: &Received) -> bool {
    let [id, time, signature] =
        ["id", "timestamp", "signature"].map(|name| request.header(&format!("webhook-{name}")).unwrap());
    let key = STANDARD.decode(&WEBHOOK_SECRET["whsec_".len()..]).unwrap();
    let mac = Hmac::<sha2::Sha256>::new_from_slice(&key).unwrap().chain_update(format!("{id}.{time}.{}", request.body));
    let is_recent = (jiff::Timestamp::now().as_second() - time.parse::<i64>().unwrap()).abs() < 300;
    is_recent
        && request.json()["event"] == id
        && signature == format!("v1,{}", STANDARD.encode(mac.finalize().into_bytes()))
}

/// Bill 1 is submitted, reopened and submitted again, and bill 2 is submitted. It gives the id of bill 1.
fn hand_on(office: &Office) -> String {
    let served = office.serve("");
    let admin = office.user(&served, "admin");
    let [first, second] = [1, 2].map(|number| extracted(&admin, number));
    for (path, act) in [(&first, "/submit"), (&first, "/reopen"), (&first, "/submit"), (&second, "/submit")] {
        admin.act("POST", path, act, "").is(200);
    }
    first.rsplit('/').next().unwrap().to_owned()
}

#[test]
fn a_refused_event_holds_up_only_its_own_record() {
    let office = Office::new();
    let (id, events) = (hand_on(&office), pending(&office));
    let picky = Server::start(|request| Reply::json(if request.body.contains("B1X") { 422 } else { 204 }, ""));
    let printed = deliver(&office, &picky, 1);
    printed.says("1 event delivered, 3 pending").says("the receiver answered 422");
    assert!(!printed.err.contains("SECRET") && !printed.err.contains("B1X"));
    assert_eq!(picky.count(), 2);

    let willing = Server::script([Reply::json(200, "{}")]);
    deliver(&office, &willing, 0).says("3 events delivered, 0 pending");
    deliver(&office, &willing, 0).says("0 events delivered");
    assert!(willing.received().iter().all(is_signed));
    let expected = Vec::from_iter(events.into_iter().filter(|event| event["id"] == id));
    assert_eq!(Vec::from_iter(willing.received().iter().map(Received::json)), expected);
}

#[test]
fn only_a_2xx_of_the_receiver_itself_acknowledges() {
    let office = Office::new();
    hand_on(&office);
    let elsewhere = Server::script([Reply::json(200, "{}")]);
    for reply in
        [Reply::json(307, "").header("location", &elsewhere.url()), Reply::fault(Fault::Drop), Reply::json(500, "")]
    {
        deliver(&office, &Server::script([reply]), 1).says("0 events delivered, 4 pending");
    }
    assert_eq!(elsewhere.count(), 0);

    let command = || office.command(&format!("deliver --to {}", elsewhere.url()));
    Printed::of(command().env_remove("EXTRACT_WEBHOOK_SECRET").spawn().unwrap(), 2).says("EXTRACT_WEBHOOK_SECRET");
    let printed = Printed::of(command().env("EXTRACT_WEBHOOK_SECRET", "SHORT").spawn().unwrap(), 2);
    assert!(printed.err.contains("whsec_") && !printed.err.contains("SHORT"));
}

#[test]
fn a_server_tries_again_and_the_next_one_goes_on_where_it_died() {
    let office = Office::new();
    let (id, is_up) = (hand_on(&office), Arc::new(AtomicBool::new(false)));
    let state = Arc::clone(&is_up);
    let receiver = Server::start(move |_| Reply::json(if state.load(SeqCst) { 200 } else { 503 }, ""));
    let options = format!("--deliver-to {}", receiver.url());

    let mut first = office.serve(&options);
    eventually("each record is tried twice", || receiver.count() >= 4);
    first.kill();
    assert_eq!(pending(&office).len(), 4);
    is_up.store(true, SeqCst);
    let second = office.serve(&options);
    let admin = office.user(&second, "admin");
    admin.act("POST", &extracted(&admin, 3), "/submit", "").is(200);
    eventually("all is delivered", || admin.get("/v1/outbox").json()["events"] == serde_json::json!([]));

    let mut events = Vec::from_iter(receiver.received().iter().map(Received::json).filter(|event| event["id"] == id));
    events.dedup();
    assert_eq!(each(&events.into(), "type"), ["submitted", "withdrawn", "submitted"]);
    assert!(office.log().contains("the receiver answered 503"));
}
