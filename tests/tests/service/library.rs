//! The service within a program of its user's: nested in another router, with a context that a function gives.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};

use extract_core::engine::model::{BoxFuture, Scripted};
use extract_core::engine::store::{Sqlite, StoreErrorKind};
use extract_core::engine::{Check, CheckError, CheckFinding, DynContext, DynEngine, Subject};
use extract_core::prelude::*;
use extract_server::{Access, Service, UsersFile};
use tokio::runtime::Runtime;
use tokio::sync::Semaphore;

use crate::client::Client;
use crate::desk::wait_until;
use crate::documents::{PURCHASE, Prices};
use crate::faulty::Faulty;
use crate::office::{Office, eventually, outcome};

#[derive(Extract)]
#[extract(document = "claim", rule(within_budget: cents <= 100, waive = approver))]
struct Claim {
    cents: u32,
}

fn engine(name: &str, reply: &str) -> DynEngine {
    DynEngine::new(name, Sqlite::in_memory().unwrap()).unwrap().with_model(Scripted::new().reply(reply))
}

fn service(office: &Office, engine: DynEngine) -> Service {
    Service::new([engine], Access::users(UsersFile::new(office.desk.path("users.json"))).unwrap()).unwrap()
}

/// Serves below `/documents`, for as long as the runtime lasts.
fn nest(service: Service) -> (Runtime, Client) {
    let runtime = Runtime::new().unwrap();
    let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
    let client = Client::new(listener.local_addr().unwrap());
    runtime.spawn(axum::serve(listener, axum::Router::new().nest("/documents", service.router())).into_future());
    runtime.spawn(async move { service.work(std::future::pending()).await });
    (runtime, client)
}

fn extract(client: &Client, document: &str) -> String {
    let accepted = client.send(&format!("POST /documents/v1/types/{document}/records"), "some text").is(202);
    assert_eq!(outcome(client, accepted.header("location"))["status"], "extracted");
    accepted.header("location").to_owned()
}

#[test]
fn only_an_approver_waives_an_approvers_rule() {
    let office = Office::new();
    let (_runtime, anyone) = nest(service(&office, engine(Claim::NAME, r#"{"cents": 101}"#)));
    let [reviewer, approver] = ["reviewer", "approver"].map(|role| anyone.bearing(&office.secrets[role]));
    let (path, waiver) =
        (extract(&reviewer, "claim"), r#"{"path": "/cents", "code": "within_budget", "reason": "agreed"}"#);
    reviewer.act("POST", &path, "/waivers", waiver).problem(403, "forbidden");
    approver.act("POST", &path, "/waivers", waiver).is(200);
    reviewer.act("POST", &path, "/submit", "").is(200);
    assert_eq!(reviewer.get("/documents/openapi.json").json()["servers"][0]["url"], "/documents");
}

#[test]
fn a_function_gives_the_context_of_each_act() {
    let (office, price) = (Office::new(), Arc::new(AtomicU32::new(41)));
    let current = Arc::clone(&price);
    let prices = move || {
        let cents = current.load(SeqCst);
        DynContext::new(Prices(HashMap::from([("M8".to_owned(), cents)])), format!("at {cents}"))
    };
    let service = service(&office, engine("purchase", PURCHASE));
    assert!(service.clone().with_context("purchase", || DynContext::new(7, "")).is_err());
    let (_runtime, anyone) = nest(service.with_context("purchase", prices).unwrap());
    let reviewer = anyone.bearing(&office.secrets["reviewer"]);
    let path = extract(&reviewer, "purchase");
    reviewer.act("POST", &path, "/submit", "").problem(422, "rejected");
    price.store(40, SeqCst);
    assert_eq!(reviewer.act("POST", &path, "/submit", "").json()["context_version"], "at 40");
}

/// A check that takes a permit for each run, and counts the runs that have begun.
struct Turnstile(Arc<(Semaphore, AtomicU32)>);

impl Check for Turnstile {
    fn name(&self) -> &str {
        "turnstile"
    }

    fn run<'a>(&'a self, _: Subject<'a>) -> BoxFuture<'a, Result<Vec<CheckFinding>, CheckError>> {
        Box::pin(async {
            self.0.1.fetch_add(1, SeqCst);
            self.0.0.acquire().await?.forget();
            Ok(Vec::new())
        })
    }
}

#[test]
fn a_slow_act_holds_up_no_request_and_outlives_its_client() {
    let (office, turnstile) = (Office::new(), Arc::new((Semaphore::new(1), AtomicU32::new(0))));
    let engine = engine(Claim::NAME, r#"{"cents": 1}"#).with_check(Turnstile(Arc::clone(&turnstile)));
    let (_runtime, anyone) = nest(service(&office, engine));
    let reviewer = anyone.bearing(&office.secrets["reviewer"]);
    let path = extract(&reviewer, "claim");

    let mut connection = reviewer.connect().unwrap();
    connection.write(&reviewer.with("if-match", "*").request(&format!("POST {path}/submit"), b"")).unwrap();
    wait_until("the submit is under way", || turnstile.1.load(SeqCst) == 2);
    drop(connection);
    assert_eq!(reviewer.get(&path).json()["status"], "extracted");
    turnstile.0.add_permits(1);
    eventually("the submit is done", || reviewer.get(&path).json()["status"] == "submitted");
}

#[test]
fn an_acknowledgement_that_other_writes_crowd_out_gets_409_and_can_be_repeated() {
    let (office, (store, records)) = (Office::new(), Faulty::open());
    let engine = DynEngine::new(Claim::NAME, records).unwrap().with_model(Scripted::new().reply(r#"{"cents": 1}"#));
    let (_runtime, anyone) = nest(service(&office, engine));
    let admin = anyone.bearing(&office.secrets["admin"]);
    admin.act("POST", &extract(&admin, "claim"), "/submit", "").is(200);
    let event = admin.get("/documents/v1/outbox").json()["events"][0].take();
    let acknowledge = format!("POST /documents/v1/outbox/{}/ack", event["event"].as_str().unwrap());
    store.refuse(event["id"].as_str().unwrap(), StoreErrorKind::Conflict, 20);
    admin.send(&acknowledge, "").problem(409, "conflict");
    admin.send(&acknowledge, "").is(200);
}
