//! `deliver` and `serve --deliver-to`, against a receiver on loopback.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use extract_core::engine::source::Input;
use extract_core::engine::store::{Sqlite, StoreErrorKind};
use extract_core::engine::{Engine, Records};
use extract_server::Delivery;
use extract_tests::loopback::{Fault, Received, Reply, Server};
use hmac::{Hmac, KeyInit as _, Mac as _};
use serde_json::Value;

use crate::desk::Printed;
use crate::documents::{Bill, bill, reply};
use crate::faulty::Faulty;
use crate::office::{Latch, Office, WEBHOOK_SECRET, each, eventually, extracted};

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

/// Submits the bills from 0 to `count - 1` in this order, each with its number for an id.
async fn submit_bills(store: impl Into<Records>, count: usize) -> Records {
    let engine = Engine::<Bill>::new(store);
    for number in 0..count {
        engine.add(&number.to_string(), Input::text(bill(number)), "ada", &reply(number)).await.unwrap();
        engine.submit(&number.to_string(), 1, "ada").await.unwrap();
    }
    engine.records().clone()
}

fn number(request: &Received) -> usize {
    request.json()["id"].as_str().unwrap().parse().unwrap()
}

/// The number of the bill in each request, in ascending order.
fn numbers(receiver: &Server) -> Vec<usize> {
    let mut numbers = Vec::from_iter(receiver.received().iter().map(number));
    numbers.sort_unstable();
    numbers
}

#[tokio::test]
async fn one_delivery_sends_each_event_of_each_page_once_and_counts_them_all() {
    let records = submit_bills(Sqlite::in_memory().unwrap(), 110).await;
    let receiver = Server::start(|request| Reply::json(if number(request) < 30 { 422 } else { 200 }, ""));
    let delivered = Delivery::new(&receiver.url(), WEBHOOK_SECRET).unwrap().deliver(&records, "erp").await.unwrap();
    assert_eq!((delivered.acknowledged(), delivered.refusals().len(), delivered.pending()), (80, 30, 30));
    assert_eq!(numbers(&receiver), Vec::from_iter(0..110));
}

#[tokio::test]
async fn a_receiver_that_is_out_of_reach_ends_the_round_and_loses_no_event() {
    let records = submit_bills(Sqlite::in_memory().unwrap(), 20).await;
    // The port is this test's own, and nothing listens on it.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let delivery = Delivery::new(&format!("http://{}", socket.local_addr().unwrap()), WEBHOOK_SECRET).unwrap();
    let delivered = delivery.deliver(&records, "erp").await.unwrap();
    assert_eq!((delivered.acknowledged(), delivered.refusals().len(), delivered.pending()), (0, 8, 20));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_delivery_waits_for_the_turn_and_holds_it_only_while_it_sends() {
    let (records, latch) = (submit_bills(Sqlite::in_memory().unwrap(), 1).await, Latch::default());
    let held = latch.clone();
    let receiver = Server::start(move |_| {
        held.wait();
        Reply::json(200, "")
    });
    let (delivery, own) = (Delivery::new(&receiver.url(), WEBHOOK_SECRET).unwrap(), records.clone());
    let claim = async |holder| records.claim_delivery(holder, Duration::from_millis(500)).await.unwrap();
    assert!(claim("a process that dies").await);
    let delivering = tokio::spawn(async move { delivery.deliver(&own, "erp").await });
    eventually("the event is on its way", || receiver.count() == 1 || delivering.is_finished());
    assert!(!claim("another").await);
    latch.open();
    assert_eq!(delivering.await.unwrap().unwrap().acknowledged(), 1);
    assert!(claim("another").await);
}

#[tokio::test]
async fn events_that_are_told_to_wait_are_not_sent_again_and_hide_none_on_a_later_page() {
    let office = Office::new();
    submit_bills(Sqlite::open(office.desk.path("records.db")).unwrap(), 101).await;
    let receiver = Server::start(|request| match number(request) {
        100 => Reply::json(503, ""),
        _ => Reply::json(429, "").header("retry-after", "3600"),
    });
    let _served = office.serve(&format!("--deliver-to {}", receiver.url()));
    let tries = || numbers(&receiver).iter().filter(|number| **number == 100).count();
    eventually("the last event is tried three times", || tries() >= 3);
    assert_eq!(numbers(&receiver)[..101], Vec::from_iter(0..=100));
}

#[tokio::test]
async fn an_event_that_cannot_be_acknowledged_stays_pending_and_is_not_overtaken() {
    let (store, records) = Faulty::open();
    let engine = Engine::<Bill>::new(submit_bills(records.clone(), 1).await);
    engine.reopen("0", 2, "ada").await.unwrap();
    let receiver = Server::script([Reply::json(200, "")]);
    let delivery = Delivery::new(&receiver.url(), WEBHOOK_SECRET).unwrap();
    store.refuse("0", StoreErrorKind::Unavailable, 1);
    assert!(delivery.deliver(&records, "erp").await.is_err());
    store.refuse("0", StoreErrorKind::Conflict, 20);
    assert_eq!(delivery.deliver(&records, "erp").await.unwrap().acknowledged(), 0);
    assert_eq!(delivery.deliver(&records, "erp").await.unwrap().acknowledged(), 2);
    let events = Value::from_iter(receiver.received().iter().map(Received::json));
    assert_eq!(each(&events, "type"), ["submitted", "submitted", "submitted", "withdrawn"]);
}

#[tokio::test]
async fn events_for_a_receiver_on_this_machine_go_through_no_proxy() {
    let office = Office::new();
    submit_bills(Sqlite::open(office.desk.path("records.db")).unwrap(), 1).await;
    let [receiver, proxy] = [(); 2].map(|()| Server::script([Reply::json(200, "")]));
    let mut command = office.command(&format!("deliver --to {}", receiver.url()));
    command.env_remove("NO_PROXY").env_remove("no_proxy").env("HTTP_PROXY", proxy.url()).env("http_proxy", proxy.url());
    Printed::of(command.spawn().unwrap(), 0);
    assert_eq!((receiver.count(), proxy.count()), (1, 0));
}

#[tokio::test]
async fn a_delivery_that_loses_its_turn_breaks_off() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("records.db");
    let records = submit_bills(Sqlite::open(&path).unwrap(), 1).await;
    let receiver = Server::start(move |_| {
        rusqlite::Connection::open(&path).unwrap().execute("UPDATE leases SET holder = 'another'", []).unwrap();
        Reply::fault(Fault::Stall)
    });
    let error = Delivery::new(&receiver.url(), WEBHOOK_SECRET).unwrap().deliver(&records, "erp").await.unwrap_err();
    assert!(error.to_string().contains("another process has taken over"), "{error}");
}
